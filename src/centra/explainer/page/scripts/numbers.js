// Round values for axes, and numbers as people read them.

export const tidy = (value) => Number(value.toPrecision(14));

/** About `count` round values between `low` and `high`. */
export function ticks(low, high, count) {
  const rough = (high - low) / Math.max(count, 2);
  if (!(rough > 0)) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.75);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => tidy((first + i) * step));
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 12 });

export function tickText(value) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential();
  return (size >= 1e4 ? compact.format(value) : `${value}`).replace("-", "−");
}

export const percent = (chance) => `${(100 * chance).toFixed(chance > 0 && chance < 0.1 ? 1 : 0)}%`;
