// "Predict first": before each assignment, the learner picks every point's centre.
import { byId, html } from "dom";
import { badge } from "marks";

export class Prediction {
  /** `draw(overrides)` shows the player's step with some of its parts replaced. */
  constructor(player, picture, draw) {
    Object.assign(this, { player, picture, draw });
    player.gate = (target) => (this.enabled ? Math.min(target, this.#barrier()) : target);
    player.addEventListener("held", () => this.#begin());
    player.addEventListener("step", () => this.#close());
    byId("predict").onchange = () => {
      player.jump(this.enabled && player.upcoming?.kind === "assign" ? this.#barrier() : player.position);
      if (this.enabled && player.upcoming?.kind === "assign") this.#begin();
    };
    byId("quiz-skip").onclick = () => this.#finish("");
    picture.element.addEventListener("click", ({ target }) => {
      const center = target.closest("[data-center]");
      if (center && this.quiz) this.#answer(Number(center.dataset.center));
    });
    addEventListener("keydown", ({ key, target }) => {
      const typing = target.matches("textarea, select, [type=number]");
      if (this.quiz && !typing && /^\d$/.test(key)) byId("quiz-choices").children[key]?.click();
    });
  }

  get enabled() {
    return byId("predict").checked && Boolean(this.player.recording.script);
  }

  /** The last step before the next assignment starts to show. */
  #barrier() {
    const { recording, position } = this.player;
    const next = recording.halves.findIndex((half) => half.kind === "assign" && half.step > position);
    if (next < 0) return Infinity;
    const { steps, halves } = recording;
    return steps.findIndex((step, i) => i > halves[next - 1].step && step.stack.length > 1) - 1;
  }

  #begin() {
    const half = this.player.upcoming;
    const { labels, centers } = this.player.viewAt(half);
    this.quiz = { half, labels, asked: 0, right: 0 };
    const choices = centers.map((_, j) =>
      html("button", { "aria-label": `Centre ${j}` }, "Centre ", badge(j)),
    );
    choices.forEach((choice, j) => (choice.onclick = () => this.#answer(j)));
    byId("quiz-choices").replaceChildren(...choices);
    byId("quiz").hidden = false;
    this.picture.element.classList.add("asking");
    choices[0].focus({ preventScroll: true });
    byId("phase").textContent = `Round ${half.round} · predict`;
    this.#ask("Pick each point's centre: press a button or its number, or click the cross.");
  }

  #ask(remark) {
    const { labels, asked } = this.quiz;
    const { scene, places } = this.player.recording;
    byId("quiz-question").textContent =
      `Which centre will ${scene.names[asked]}, at ${places[asked]}, join? (${asked + 1}\u00a0of\u00a0${labels.length})`;
    byId("say").textContent = remark;
    this.draw({
      labels: labels.map((label, i) => (i < asked ? label : null)),
      point: asked,
      center: null,
      cost: "–",
    });
  }

  #answer(center) {
    const { quiz } = this;
    const right = center === quiz.labels[quiz.asked];
    const remark = `${right ? "✓ Right:" : "✗ Not quite:"} ${quiz.half.reasons[quiz.asked]}`;
    quiz.right += right;
    quiz.asked += 1;
    if (quiz.asked < quiz.labels.length) this.#ask(remark);
    else this.#finish(remark);
  }

  #finish(remark) {
    const { half, asked, right } = this.quiz;
    this.player.jump(half.step);
    if (asked)
      byId("say").textContent = `${remark || this.player.step.say} You predicted ${right} of ${asked}.`;
    byId("move").focus({ preventScroll: true });
  }

  #close() {
    this.quiz = null;
    byId("quiz").hidden = true;
    this.picture.element.classList.remove("asking");
  }
}
