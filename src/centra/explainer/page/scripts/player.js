// The position in a recording, and the ways to move through it.

export class Player extends EventTarget {
  /** A hook that may hold a forward move short of its target; "predict first" sets it. */
  gate = (target) => target;

  load(recording, position = 0) {
    const { steps, halves } = recording;
    const last = steps.length - 1;
    const ends = steps.flatMap((step, i) => (step.events.round ? [i] : []));
    const start = halves.find((half) => half.kind === "start").step;
    this.recording = recording;
    this.stops = {
      line: steps.map((_, i) => i),
      half: [...halves.map((half) => half.step), last],
      round: [0, start, ...ends.slice(0, -1), last],
    };
    this.position = position;
    this.dispatchEvent(new Event("load"));
    this.jump(position);
  }

  get step() {
    return this.recording.steps[this.position];
  }

  get view() {
    return this.recording.views[this.step.view];
  }

  get atEnd() {
    return this.position === this.recording.steps.length - 1;
  }

  /** The half-steps that are complete. */
  get done() {
    return this.recording.halves.filter((half) => half.step <= this.position);
  }

  /** The half-step that is under way or comes next, if any. */
  get upcoming() {
    return this.recording.halves.find((half) => half.step > this.position);
  }

  viewAt(half) {
    return this.recording.views[this.recording.steps[half.step].view];
  }

  jump(position, glide = false) {
    this.position = position;
    this.dispatchEvent(new CustomEvent("step", { detail: { glide } }));
  }

  advanceTo(target) {
    const allowed = this.gate(target);
    this.jump(allowed, true);
    if (allowed !== target) this.dispatchEvent(new Event("held"));
  }

  move(unit, direction) {
    const stops = this.stops[unit];
    if (direction < 0) this.jump(stops.findLast((stop) => stop < this.position) ?? 0, true);
    else this.advanceTo(stops.find((stop) => stop > this.position) ?? this.position);
  }
}
