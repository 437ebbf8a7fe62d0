// From the data's coordinates to pixels: scales and the outlines of cells.
import { tidy } from "numbers";

const PADDING = { left: 44, right: 8, top: 6, bottom: 22, title: 16 };
const BAND = { above: 130, below: 66 }; // the strip that a number line's cells cover

export class Scale {
  /** Fit the layout's box into a picture, with the same unit on both axes unless the layout is stretched. */
  constructor({ box, stretched }, width, height, titled) {
    this.flat = box.length === 1;
    const title = titled ? PADDING.title : 0;
    this.left = this.flat ? PADDING.right : PADDING.left + title;
    this.right = width - PADDING.right;
    this.top = PADDING.top;
    this.bottom = height - PADDING.bottom - title;
    const sides = [this.right - this.left, this.bottom - this.top];
    const fits = box.map(([low, high], axis) => Math.max(sides[axis], 1) / (high - low || 1));
    this.units = stretched ? fits : fits.map(() => Math.min(...fits));
    this.middle = box.map(([low, high]) => (low + high) / 2);
    this.origin = [(this.left + this.right) / 2, (this.top + this.bottom) / 2];
    if (this.flat) {
      this.origin[1] += (BAND.above - BAND.below) / 2;
      this.top = Math.max(this.top, this.origin[1] - BAND.above);
      this.bottom = Math.min(this.bottom, this.origin[1] + BAND.below);
    }
  }

  toPixel([x, y]) {
    const up = this.flat ? 0 : (y - this.middle[1]) * this.units[1];
    return [this.origin[0] + (x - this.middle[0]) * this.units[0], this.origin[1] - up];
  }

  toData([x, y]) {
    const offsets = [x - this.origin[0], this.origin[1] - y];
    return this.middle.map((middle, axis) => middle + offsets[axis] / this.units[axis]);
  }

  /** The point under a pixel, kept inside the picture and rounded to the digits that a hand can mean. */
  snap([x, y]) {
    const inside = [
      Math.min(Math.max(x, this.left), this.right),
      Math.min(Math.max(y, this.top), this.bottom),
    ];
    return this.toData(inside).map((value, axis) => {
      const step = 10 ** Math.floor(Math.log10(8 / this.units[axis]));
      return tidy(Math.round(value / step) * step);
    });
  }

  corners() {
    const { left, right, top, bottom } = this;
    return [
      [left, bottom],
      [right, bottom],
      [right, top],
      [left, top],
    ];
  }

  /** In pixels, the part of the picture that is nearer to `center` than to any of `centers`. */
  cell(center, centers) {
    return centers.reduce((polygon, other) => {
      const lead = (pixel) =>
        this.toData(pixel).reduce(
          (sum, x, i) => sum + (x - (center[i] + other[i]) / 2) * (center[i] - other[i]),
          0,
        );
      return clip(polygon, lead);
    }, this.corners());
  }
}

/** The part of a convex polygon where the linear function `side` is not negative. */
function clip(polygon, side) {
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [side(from), side(to)];
    const crossing = a >= 0 === b >= 0 ? [] : [between(from, to, a / (a - b))];
    return a >= 0 ? [from, ...crossing] : crossing;
  });
}

export const between = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);
export const polyline = (pixels) => pixels.map((pixel, i) => `${i ? "L" : "M"}${pixel}`).join("");
