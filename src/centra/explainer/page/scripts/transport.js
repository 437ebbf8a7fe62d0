// The sentence, the stepping buttons and keys, playing, and the timeline.
import { all, byId, svg } from "dom";

const PAUSE_MS = { line: 700, half: 1600, round: 2000 }; // at speed 1
const MARK_HEIGHT = { label: 9, move: 16, round: 24 };
const TIMELINE_WIDTH = 1000;

export function setUpTransport(player) {
  const pause = setUpPlaying(player);
  const byHand = (action) => (event) => {
    pause();
    action(event);
  };
  for (const button of all("[data-unit]")) {
    button.onclick = byHand(() => player.move(button.dataset.unit, Number(button.dataset.direction)));
  }
  for (const kind of ["assign", "move"]) {
    byId(kind).onclick = byHand(
      () => nextAction(player)?.kind === kind && player.advanceTo(nextAction(player).step),
    );
  }
  for (const button of all("[data-event]")) {
    button.onclick = byHand(() => {
      const stops = stepsWith(player.recording, button.dataset.event);
      player.jump(stops.find((stop) => stop > player.position) ?? stops[0] ?? player.position, true);
    });
  }
  byId("scrubber").oninput = byHand((event) => player.jump(event.target.valueAsNumber));
  addEventListener("keydown", (event) =>
    onKey(
      event,
      byHand((move) => player.move(...move)),
    ),
  );
  player.addEventListener("load", () => drawTimeline(player.recording));
  player.addEventListener("step", () => showPosition(player));
}

const nextAction = (player) =>
  player.recording.halves.find((half) => half.round && half.step > player.position);
const stepsWith = ({ steps }, event) => steps.flatMap((step, i) => (step.events[event] ? [i] : []));

function onKey(event, move) {
  if (event.altKey || event.metaKey || event.target.matches("textarea, [type=number], #write *")) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction) move([event.ctrlKey ? "round" : event.shiftKey ? "half" : "line", direction]);
  else if (event.key === " " && !event.target.matches("button, select, [type=checkbox]"))
    byId("play").click();
  else return;
  event.preventDefault();
}

/** Returns the function that pauses. */
function setUpPlaying(player) {
  let timer = null;
  const setTimer = (value) => {
    clearTimeout(timer);
    timer = value;
    byId("play").textContent = timer === null ? "Play" : "Pause";
    byId("say").setAttribute("aria-live", timer === null ? "polite" : "off");
  };
  const pause = () => setTimer(null);
  const tick = () => {
    const unit = byId("play-unit").value;
    setTimer(setTimeout(tick, PAUSE_MS[unit] / byId("speed").value));
    player.move(unit, 1);
    if (player.atEnd) pause();
  };
  byId("play").onclick = () => {
    if (timer !== null) return pause();
    if (player.atEnd) player.jump(0);
    tick();
  };
  player.addEventListener("held", pause);
  player.addEventListener("load", () => {
    pause();
    const [byLine] = byId("play-unit").options;
    byLine.disabled = !player.recording.script;
    if (byLine.disabled && byLine.selected) byId("play-unit").value = "half";
  });
  return pause;
}

function drawTimeline(recording) {
  const last = recording.steps.length - 1;
  const marks = ["round", "move", "label"].map((event) => {
    const strokes = stepsWith(recording, event).map(
      (i) => `M${(TIMELINE_WIDTH * i) / last},24v-${MARK_HEIGHT[event]}`,
    );
    return svg("path", { class: event, d: strokes.join("") });
  });
  byId("marks").replaceChildren(svg("rect", { height: 24 }), ...marks);
  byId("scrubber").max = last;
}

function showPosition(player) {
  const { position, recording } = player;
  const { steps } = recording;
  byId("say").textContent = player.step.say;
  byId("phase").textContent = phase(player);
  byId("position").textContent = `step ${position + 1} of ${steps.length}`;
  byId("scrubber").value = position;
  byId("scrubber").setAttribute("aria-valuetext", byId("position").textContent);
  byId("marks").firstChild.setAttribute("width", (TIMELINE_WIDTH * position) / (steps.length - 1));
  for (const kind of ["assign", "move"])
    byId(kind).setAttribute("aria-disabled", nextAction(player)?.kind !== kind);
  for (const button of all("[data-event]")) {
    const count = (some) => some.reduce((sum, step) => sum + (step.events[button.dataset.event] ?? 0), 0);
    button.firstChild.textContent = `${count(steps.slice(0, position + 1))}/${count(steps)}`;
  }
}

function phase(player) {
  if (player.atEnd) return "Finished";
  const latest = player.done.at(-1);
  const half = player.step.stack.length > 1 ? player.upcoming : latest;
  if (half.round)
    return `Round ${half.round} · ${player.step.events.round && half.step < player.position ? "done" : half.kind}`;
  return half.kind === "draw" ? "Drawing the start" : "Start";
}
