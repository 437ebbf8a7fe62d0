// The three exercises: drafts, running, feedback and the count of those passed.
import { setUpCodeEditor } from "code_editor";
import { all, byId, html, pageData, report } from "dom";
import { LOADING, Python } from "python";
import { recall, remember } from "storage";

const RUN_SECONDS = 6;

export class Checkpoints {
  #python = new Python(); // not the stepper's, so that a learner's code cannot change the listing
  #names = pageData.starters.map(([name]) => name);
  #drafts = Object.fromEntries(
    pageData.starters.map(([name, starter]) => [name, recall(`code:${name}`) ?? starter]),
  );
  #passed = new Set(this.#names.filter((name) => recall(`passed:${name}`)));
  #setCode = setUpCodeEditor(byId("code"), byId("gutter"), () => this.#run(true));
  #busy = false;

  constructor() {
    for (const tab of all("[data-checkpoint]")) tab.onclick = () => this.#choose(tab.dataset.checkpoint);
    byId("code").addEventListener("input", ({ target }) => {
      this.#drafts[this.name] = target.value;
      remember(`code:${this.name}`, target.value);
    });
    byId("check").onclick = () => this.#run(true);
    byId("run").onclick = () => this.#run(false);
    byId("stop").onclick = () => (this.#python.stop("Stopped."), byId("run").focus());
    this.#python.onPrint = (text) => {
      byId("printed").hidden = false;
      byId("printed").append(text);
    };
    this.#choose(this.#names.find((name) => !this.#passed.has(name)) ?? this.#names[0]);
    this.#count();
  }

  #choose(name) {
    this.name = name;
    for (const tab of all("[data-checkpoint]")) tab.ariaPressed = tab.dataset.checkpoint === name;
    for (const task of all("[data-task]")) task.hidden = task.dataset.task !== name;
    this.#setCode(this.#drafts[name]);
    if (!this.#busy) this.#clear();
  }

  #clear() {
    report(byId("feedback"), "");
    byId("printed").replaceChildren();
    byId("printed").hidden = true;
  }

  #count() {
    const [passed, total] = [this.#passed.size, this.#names.length];
    byId("passed").textContent = `${passed} of ${total} checkpoints passed`;
    byId("passed-badge").textContent = `${passed}/${total}`;
    all("[data-checkpoint]").forEach((tab, i) => {
      const done = tab.classList.toggle("passed", this.#passed.has(tab.dataset.checkpoint));
      tab.firstChild.textContent = done ? "✓" : i + 1;
    });
  }

  #setBusy(busy) {
    this.#busy = byId("check").ariaDisabled = byId("run").ariaDisabled = busy;
    byId("stop").hidden = true;
  }

  async #run(check) {
    if (this.#busy) return;
    const { name } = this;
    const feedback = byId("feedback");
    this.#setBusy(true);
    this.#clear();
    report(feedback, "", LOADING);
    try {
      const { ok, message } = await this.#python.ask(
        { checkpoint: name, code: this.#drafts[name], check },
        RUN_SECONDS,
        () => {
          report(feedback, "", "Running…");
          byId("stop").hidden = false;
        },
      );
      const [headline, ...details] = message.split("\n");
      report(feedback, ok ? "good" : "bad", headline, ...details.map((line) => html("code", {}, line)));
      if (ok && check) {
        this.#passed.add(name);
        remember(`passed:${name}`, true);
        this.#count();
      }
    } catch (error) {
      report(feedback, "bad", error.message);
    } finally {
      this.#setBusy(false);
    }
  }
}
