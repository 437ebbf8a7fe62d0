// Draws points, centres, trails, lines and cells into an <svg>.
import { svg } from "dom";
import { between, polyline, Scale } from "geometry";
import { hue, outline } from "marks";
import { percent, ticks, tickText } from "numbers";

const GLIDE_MS = 380;
const LONGEST_NAME = 14;
const FEW_POINTS = 16; // up to this many get large marks
const CROSS = "M-9,-9L9,9M-9,9L9,-9";
const LINE_LIFT = 56; // on a number line the centres float this far above it, clear of the points
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Picture {
  constructor(element, { named = true } = {}) {
    this.element = element;
    this.named = named;
    this.layers = Object.fromEntries(["axes", "under", "points", "centers"].map((name) => [name, svg("g")]));
    element.classList.toggle("small", !named);
    new ResizeObserver(() => this.recording && this.#rebuild()).observe(element.parentElement);
  }

  /** With `scale`, the picture holds still instead of fitting itself to the new points. */
  load(recording, scale = null) {
    this.recording = recording;
    this.points = recording.scene.points;
    this.state = null;
    this.#rebuild(scale);
  }

  /** Show {labels, centers, trails, chances, point, center, hideCells}; with `glide`, centres travel there. */
  show(state, glide = false) {
    const from = this.drawnCenters;
    const travels = this.state?.centers.length === state.centers.length && `${from}` !== `${state.centers}`;
    this.state = state;
    cancelAnimationFrame(this.animation);
    this.#drawPoints();
    if (!glide || !travels || stillness.matches) return this.#drawCenters(state.centers);
    const began = performance.now();
    const frame = () => {
      const share = 1 - Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 3;
      this.#drawCenters(
        share < 1 ? from.map((old, j) => between(old, state.centers[j], share)) : state.centers,
      );
      if (share < 1) this.animation = requestAnimationFrame(frame);
    };
    frame();
  }

  #rebuild(scale = null) {
    const { width, height } = this.element.parentElement.getBoundingClientRect();
    const { layout, scene } = this.recording;
    this.scale = scale ?? new Scale(layout, width, height, scene.axes.length > 0);
    this.crowded = layout.name_sides.length === 0;
    this.element.classList.toggle("crowded", this.crowded);
    const { axes, under, centers, points } = this.layers;
    // A point stays visible on top of the cross that starts on it, but a crowd would bury the cross.
    this.element.replaceChildren(
      axes,
      under,
      ...(this.points.length > FEW_POINTS ? [points, centers] : [centers, points]),
    );
    this.layers.axes.replaceChildren(...this.#axes(scene.axes, height));
    this.layers.points.replaceChildren(...scene.names.map((name, i) => this.#pointNode(name, i)));
    if (this.state) this.show(this.state);
  }

  #axes([xTitle, yTitle], height) {
    const { scale } = this;
    const { left, right, top, bottom, flat, origin } = scale;
    const [low, high] = [scale.toData([left, bottom]), scale.toData([right, top])];
    const base = flat ? origin[1] : bottom;
    const nodes = [svg("path", { class: "axis", d: `M${left},${flat ? base : top}V${base}H${right}` })];
    for (const value of ticks(low[0], high[0], (right - left) / 56)) {
      const [x] = scale.toPixel([value, 0]);
      nodes.push(
        svg(
          "path",
          flat ? { class: "axis", d: `M${x},${base - 5}v10` } : { class: "grid", d: `M${x},${top}V${base}` },
        ),
      );
      nodes.push(svg("text", { x, y: base + (flat ? 42 : 13) }, tickText(value)));
    }
    for (const value of flat ? [] : ticks(low[1], high[1], (bottom - top) / 52)) {
      const [, y] = scale.toPixel([0, value]);
      nodes.push(svg("path", { class: "grid", d: `M${left},${y}H${right}` }));
      nodes.push(svg("text", { class: "end", x: left - 6, y }, tickText(value)));
    }
    if (xTitle) nodes.push(svg("text", { x: origin[0], y: height - 8 }, xTitle));
    if (yTitle) nodes.push(svg("text", { transform: `translate(8,${origin[1]}) rotate(-90)` }, yTitle));
    return nodes;
  }

  #pointNode(name, i) {
    const size = this.crowded ? 0.55 : !this.named ? 0.7 : this.points.length > FEW_POINTS ? 0.8 : 1;
    const node = svg(
      "g",
      { "data-point": i },
      svg("path", { transform: `scale(${size})` }),
      svg("title", {}, name),
    );
    if (this.crowded || !this.named) return node;
    const [dx, dy] = this.scale.flat
      ? [0, i % 2 && this.points.length > 12 ? 1 : -1.3]
      : this.recording.layout.name_sides[i];
    const place = { x: dx * 10, y: -dy * 15, class: dx > 0 ? "start" : dx < 0 ? "end" : "" };
    node.append(svg("circle", { class: "grip", r: 11 }), svg("text", place));
    return node;
  }

  #drawPoints() {
    const { labels, chances } = this.state;
    this.pixels = this.points.map((point) => this.scale.toPixel(point));
    [...this.layers.points.children].forEach((node, i) => {
      const label = labels[i];
      node.setAttribute("class", label === null ? "point unassigned" : "point");
      node.setAttribute("style", label === null ? "" : hue(label));
      node.setAttribute("transform", `translate(${this.pixels[i]})`);
      node.firstChild.setAttribute("d", outline(label));
      if (node.lastChild.tagName !== "text") return;
      const name = this.recording.scene.names[i];
      const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
      // A point that was drawn has no chance left, and the sentence calls it by name.
      node.lastChild.textContent = chances?.[i] ? percent(chances[i]) : short;
    });
  }

  #centerPixel(center, j) {
    const [x, y] = this.scale.toPixel(center);
    return this.scale.flat ? [x, y - LINE_LIFT - (j % 2) * 26] : [x, y];
  }

  #drawCenters(centers) {
    this.drawnCenters = centers;
    const spots = centers.map((center, j) => this.#centerPixel(center, j));
    this.layers.under.replaceChildren(...this.#cells(centers), ...this.#lines(spots), ...this.#focus(spots));
    // Nodes are kept, because a touch ends when the node that it began on is removed.
    const layer = this.layers.centers;
    if (layer.children.length !== spots.length) layer.replaceChildren(...spots.map((_, j) => centerNode(j)));
    spots.forEach((spot, j) => {
      layer.children[j].setAttribute("transform", `translate(${spot})`);
      const covered = spots.slice(0, j).filter((other) => `${other}` === `${spot}`).length;
      layer.children[j].lastChild.setAttribute("x", 18 + 11 * covered);
    });
    if (this.crowded) return;
    this.pixels.forEach(([x, y], i) => {
      const onCross = spots.some((spot) => Math.hypot(spot[0] - x, spot[1] - y) < 8);
      this.layers.points.children[i].classList.toggle("on-cross", onCross);
    });
  }

  #cells(centers) {
    if (this.recording.projected || this.state.hideCells || this.state.chances) return [];
    const { left, right, top, bottom } = this.scale;
    const onEdge = (a, b) =>
      [left, right].some((x) => a[0] === x && b[0] === x) ||
      [top, bottom].some((y) => a[1] === y && b[1] === y);
    return centers.flatMap((center, j) => {
      if (centers.slice(0, j).some((other) => `${other}` === `${center}`)) return [];
      const polygon = this.scale.cell(center, centers);
      const sides = polygon.map((corner, i) => [corner, polygon[(i + 1) % polygon.length]]);
      // Two cells share each border; drawing it from the same end keeps its dashes in step.
      const borders = sides
        .filter((side) => !onEdge(...side))
        .map((side) => polyline(side.sort((a, b) => a[1] - b[1] || a[0] - b[0])));
      return [
        svg("path", { class: "cell", style: hue(j), d: polyline(polygon) }),
        svg("path", { class: "border", d: borders.join("") }),
      ];
    });
  }

  #lines(spots) {
    const { labels, trails = [] } = this.state;
    return spots.flatMap((spot, j) => {
      const spokes = this.pixels.filter((_, i) => labels[i] === j).map((pixel) => polyline([pixel, spot]));
      const past = trails.map((centers) => this.#centerPixel(centers[j], j));
      return [
        svg("path", { class: "spokes", style: hue(j), d: spokes.join("") }),
        svg("path", { class: "trail", style: hue(j), d: polyline([...past, spot]) }),
        ...past.map(([cx, cy]) => svg("circle", { class: "footprint", style: hue(j), cx, cy, r: 3 })),
      ];
    });
  }

  #focus(spots) {
    const { point, center, chances } = this.state;
    const disc = (kind, [cx, cy], r) => svg("circle", { class: kind, cx, cy, r });
    const nodes = (chances ?? []).map((chance, i) =>
      disc("chance", this.pixels[i], 5 + 48 * Math.sqrt(chance)),
    );
    const ends = [this.pixels[point], spots[center]].filter(Boolean);
    if (ends.length === 2) nodes.push(svg("path", { class: "probe", d: polyline(ends) }));
    return [...nodes, ...ends.map((end) => disc("ring", end, 14))];
  }
}

function centerNode(j) {
  return svg(
    "g",
    { class: "center", style: hue(j), "data-center": j },
    svg("circle", { class: "grip", r: 13 }),
    svg("path", { class: "halo", d: CROSS }),
    svg("path", { d: CROSS }),
    svg("text", { y: 1 }, `${j}`),
  );
}
