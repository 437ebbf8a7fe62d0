// Joins the page's parts, and switches between examples.
import { setUpChart } from "chart";
import { Checkpoints } from "checkpoints";
import { setUpComparison } from "comparison";
import { all, byId, html, pageData } from "dom";
import { Editing } from "editing";
import { setUpInspector, showClusters } from "inspector";
import { Picture } from "picture";
import { Player } from "player";
import { Prediction } from "prediction";
import { recall, remember } from "storage";
import { setUpTransport } from "transport";

const player = new Player();
const picture = new Picture(byId("picture"));
const editKey = `edit:${pageData.id}`;
const editOption = html("option", { value: "edit" }, "Your edit");
let edited = null;

function draw(overrides = {}, glide = false) {
  const { view, step, done, recording } = player;
  const visited = done
    .filter(({ kind }) => kind === "start" || kind === "move")
    .map((half) => player.viewAt(half).centers);
  const state = {
    ...view,
    point: step.point,
    center: step.center,
    trails: visited.filter((centers) => `${centers}` !== `${view.centers}`),
    hideCells: prediction.enabled && player.upcoming?.kind === "assign", // they would give the answer away
    ...overrides,
  };
  picture.show(state, glide);
  picture.element.ariaLabel = `${recording.summary}. The tables list each point's cluster and each centre.`;
  showClusters(recording, state);
}

function introduce(recording) {
  document.body.classList.toggle("replay", !recording.script);
  byId("teaches").textContent = recording.scene.teaches;
  foldIntroduction(true);
  byId("picture-note").textContent = [
    "✕ centre · dotted: trail",
    !recording.projected && "dashed: border",
    recording.layout.stretched && "the axes have different units",
    recording.script && "drag to edit",
  ]
    .filter(Boolean)
    .join(" · ");
  picture.load(recording);
}

/** The notes on a user's table can be long enough to push the picture off a phone's screen. */
function foldIntroduction(folded) {
  const text = byId("teaches");
  text.classList.toggle("folded", folded);
  byId("unfold").hidden = folded && text.scrollHeight <= text.clientHeight;
  byId("unfold").textContent = folded ? "More" : "Less";
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function showExample() {
  const id = byId("example").value;
  if (id === "edit") return edited ? player.load(edited) : editing.run(recall(editKey));
  const recording = await unpack(pageData.examples.find((example) => example.id === id).packed);
  if (byId("example").value === id) player.load(recording);
}

player.addEventListener("load", () => introduce(player.recording));
player.addEventListener("step", ({ detail }) => draw({}, detail.glide));
const prediction = new Prediction(player, picture, draw);
const editing = new Editing(player, picture, (request, recording) => {
  edited = recording;
  remember(editKey, request);
  if (!editOption.isConnected) byId("example").append(editOption);
});
for (const setUp of [setUpTransport, setUpInspector, setUpChart, setUpComparison]) setUp(player);
new Checkpoints();

// Plain #links would leave the page when it is shown in a notebook's frame.
for (const button of all("[data-jump]")) {
  button.onclick = () => {
    byId(button.dataset.jump).scrollIntoView();
    byId(button.dataset.jump).focus();
  };
}
byId("example").append(...pageData.examples.map(({ id, title }) => html("option", { value: id }, title)));
if (recall(editKey)) byId("example").append(editOption);
byId("example").value = pageData.opening;
byId("unfold").onclick = () => foldIntroduction(!byId("teaches").classList.contains("folded"));
addEventListener("resize", () => foldIntroduction(byId("teaches").classList.contains("folded")));
byId("example").onchange = showExample;
showExample();
