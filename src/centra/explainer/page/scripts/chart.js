// Inertia after each half-step.
import { byId, svg } from "dom";
import { polyline } from "geometry";
import { ticks, tickText } from "numbers";

const PADDING = { left: 48, right: 10, top: 18, bottom: 22 };
const VALUE_WIDTH = 58; // pixels that a written value needs
const MARK = { assign: "M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0", move: "M-5,0L0,-5L5,0L0,5Z" };

export function setUpChart(player) {
  const draw = () => player.recording && drawChart(byId("chart"), player);
  player.addEventListener("step", draw);
  new ResizeObserver(draw).observe(byId("chart").parentElement);
}

function drawChart(chart, player) {
  const { width, height } = chart.parentElement.getBoundingClientRect();
  const halves = player.recording.halves.filter((half) => half.round);
  const views = halves.map((half) => player.viewAt(half));
  const done = halves.filter((half) => half.step <= player.position).length;
  const highest = views[0].inertia || 1;
  const base = height - PADDING.bottom;
  const gap = (width - PADDING.left - PADDING.right) / halves.length;
  const y = (value) => base - (value / highest) * (base - PADDING.top);
  const pixels = views.map((view, i) => [PADDING.left + gap * (i + 0.5), y(view.inertia)]);
  const nodes = [
    ...ticks(0, highest, 4).flatMap((value) => gridLine(value, y(value), width)),
    svg("path", { class: "curve future", d: polyline(pixels) }),
    svg("path", { class: "curve", d: polyline(pixels.slice(0, done)) }),
  ];
  halves.forEach(({ kind, round }, i) => {
    const [x, level] = pixels[i];
    const transform = `translate(${x},${level}) scale(${Math.min(1, gap / 12)})`;
    nodes.push(svg("path", { class: `dot ${kind} ${i < done ? "" : "future"}`, d: MARK[kind], transform }));
    if (i === done - 1 || (i < done && gap > VALUE_WIDTH)) {
      nodes.push(svg("text", { class: "value", x: x + 6, y: level - 12 }, views[i].cost));
    }
    if (kind === "assign" && (round - 1) % Math.ceil(VALUE_WIDTH / (2 * gap)) === 0) {
      nodes.push(svg("text", { x: x + gap / 2, y: base + 14 }, `round ${round}`));
    }
  });
  chart.replaceChildren(...nodes);
  chart.ariaLabel = `Inertia by half-step, from ${views[0].cost} down to ${views.at(-1).cost}`;
}

function gridLine(value, y, width) {
  return [
    svg("path", { class: value ? "grid" : "axis", d: `M${PADDING.left},${y}H${width - PADDING.right}` }),
    svg("text", { class: "end", x: PADDING.left - 6, y }, tickText(value)),
  ];
}
