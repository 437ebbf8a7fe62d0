// A cluster's colour and shape.
import { html, pageData, svg } from "dom";

const { shapes, styles } = pageData.marks;

export const hue = (label) => `--hue: var(--c${styles[label].color})`;
export const outline = (label) => shapes[label === null ? 0 : styles[label].shape];

/** The cluster's mark and number, for tables and buttons. */
export function badge(label) {
  const mark = svg("path", { d: outline(label) });
  const glyph = svg(
    "svg",
    { class: "glyph", viewBox: "-8 -8 16 16", style: hue(label), "aria-hidden": true },
    mark,
  );
  return html("span", {}, glyph, `${label}`);
}
