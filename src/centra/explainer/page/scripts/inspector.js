// The listing's current line, the call stack, the variables, and the tables of centres, points and rounds.
import { byId, html, reveal } from "dom";
import { badge } from "marks";
import { percent } from "numbers";

const LISTED_POINTS = 200; // a longer table would slow each step, and nobody reads it

export function setUpInspector(player) {
  player.addEventListener("load", () => {
    const { script, rounds, summary } = player.recording;
    byId("download").href = `data:text/x-python;charset=utf-8,${encodeURIComponent(script ?? "")}`;
    byId("summary").textContent = summary;
    byId("rounds").replaceChildren(...rounds.map((cells) => row(cells)));
  });
  player.addEventListener("step", () => {
    showCode(player.step);
    showRound(player);
  });
}

function row(cells, current = false) {
  return html("tr", current ? { class: "current" } : {}, ...cells.map((cell) => html("td", {}, cell)));
}

function fillTable(table, headings, rows) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  table.replaceChildren(html("thead", {}, head), html("tbody", {}, ...rows));
}

function showCode({ stack, variables }) {
  const listing = byId("listing");
  const lines = stack.map(([, line]) => listing.children[line - 1]);
  for (const line of listing.children) {
    line.className = lines.slice(0, -1).includes(line) ? "caller" : "";
    line.ariaCurrent = line === lines.at(-1) ? "step" : null;
  }
  reveal(listing, lines.at(-1));
  byId("stack").replaceChildren(...stack.map(([name, line]) => html("li", {}, `${name}:${line}`)));
  const entries = variables.flatMap(([name, value, changed]) => {
    const look = changed ? { class: "changed" } : {};
    return [html("dt", look, name), html("dd", look, value)];
  });
  byId("variables").replaceChildren(...entries);
  reveal(byId("variables"), byId("variables").querySelector("dd.changed"));
}

/** Fill the tables from what the picture shows, which during a prediction is not yet a recorded step. */
export function showClusters(recording, { labels, places, cost, chances, sizes, point, center }) {
  const { scene } = recording;
  const size = (j) => `${sizes?.[j] ?? labels.filter((label) => label === j).length}`;
  const cluster = (i) => (chances ? percent(chances[i]) : labels[i] === null ? "–" : badge(labels[i]));
  const centers = places.map((place, j) => row([badge(j), place, size(j)], j === center));
  const points = scene.names
    .slice(0, LISTED_POINTS)
    .map((name, i) => row([name, recording.places[i], cluster(i)], i === point));
  const unlisted = scene.names.length - points.length;
  if (unlisted) points.push(row(["…", `${unlisted} more`, ""]));
  byId("cost").textContent = cost;
  fillTable(byId("centers"), ["Centre", "Position", "Points"], centers);
  fillTable(byId("points"), ["Point", "Position", chances ? "Chance" : "Cluster"], points);
  reveal(byId("cluster-tables"), points[point] ?? centers[center ?? 0]);
}

function showRound(player) {
  const { round } = player.done.at(-1);
  [...byId("rounds").children].forEach((line, i) => {
    line.className = i + 1 === round ? "current" : i + 1 > round ? "future" : "";
  });
}
