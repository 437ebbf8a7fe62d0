// Changing the points and the start. Python reruns the listing; nothing here clusters.
import { byId, report } from "dom";
import { setUpDragging } from "dragging";
import { LOADING, Python } from "python";

const TRACE_SECONDS = 60;
const FIELDS = ["points", "k", "method", "seed", "centers"];

const pointLines = (points, names) =>
  points.map((point, i) => `${names[i] ? `${names[i]}: ` : ""}${point.join(", ")}`).join("\n");

export class Editing {
  #python = new Python();
  #queue = Promise.resolve();

  /** `onEdited(request, recording)` hears of each edit that ran. */
  constructor(player, picture, onEdited) {
    Object.assign(this, { player, picture, onEdited });
    player.addEventListener("load", () => this.#fillForm());
    byId("edit").onclick = () => this.#open(byId("edit-form").hidden);
    byId("edit-close").onclick = () => (this.#open(false), byId("edit").focus());
    byId("edit-method").onchange = () => this.#enableFields();
    byId("edit-k").oninput = () => {
      if (byId("edit-method").value === "given") byId("edit-method").value = "k-means++";
      this.#enableFields();
    };
    byId("edit-centers").oninput = ({ target }) => {
      byId("edit-method").value = "given";
      byId("edit-k").value = target.value.split("\n").filter((line) => line.trim()).length;
      this.#enableFields();
    };
    byId("edit-form").onsubmit = (event) => {
      event.preventDefault();
      const typed = Object.fromEntries(FIELDS.map((name) => [name, byId(`edit-${name}`).value]));
      this.run({ ...this.#request(), ...typed, k: Number(typed.k), seed: Number(typed.seed) });
    };
    setUpDragging(picture, (change) => this.#dragged(change));
  }

  /** Rerun the listing, and show the half-step numbered `half`. A drag passes its `scale`, to keep it. */
  run(request, half = 0, scale = null) {
    const { player, picture } = this;
    const status = byId("edit-status");
    const example = byId("example").value;
    if (!this.#python.loaded) report(status, "", LOADING);
    picture.element.classList.remove("editable");
    this.#queue = this.#queue.then(async () => {
      try {
        const recording = await this.#python.ask(request, TRACE_SECONDS);
        if (recording.error) throw new Error(`Cannot run this: ${recording.error}.`);
        this.onEdited(request, recording);
        if (![example, "edit"].includes(byId("example").value)) return; // the learner has moved on
        if (scale) recording.layout.stretched = player.recording.layout.stretched;
        byId("example").value = "edit";
        player.load(recording, recording.halves[half]?.step ?? recording.steps.length - 1);
        if (scale) this.#redraw(scale);
      } catch (error) {
        this.#redraw(picture.scale);
        report(status, "bad", error.message);
      } finally {
        picture.element.classList.toggle("editable", Boolean(player.recording.script));
      }
    });
  }

  #redraw(scale) {
    this.picture.load(this.player.recording, scale);
    this.player.jump(this.player.position);
  }

  #request() {
    const { points, names, start, axes } = this.player.recording.scene;
    return {
      points: pointLines(points, names),
      k: start.centers.length,
      method: start.method,
      seed: start.seed,
      centers: pointLines(start.centers, []),
      earlier_start: start.centers,
      axes,
    };
  }

  /** A moved point keeps the start and the place in the run; moved centres become a new start. */
  #dragged({ points, centers }) {
    const { recording, done, atEnd } = this.player;
    const { names, start } = recording.scene;
    const request = { ...this.#request(), method: "given" };
    if (points) request.points = pointLines(points, names);
    if (centers) request.centers = pointLines([...centers, ...start.centers.slice(centers.length)], []);
    const half = centers ? 0 : atEnd ? Infinity : done.filter((each) => each.round).length;
    this.run(request, half, this.picture.scale);
  }

  #fillForm() {
    const request = this.#request();
    const traced = Boolean(this.player.recording.script);
    for (const name of FIELDS) byId(`edit-${name}`).value = request[name];
    this.picture.element.classList.toggle("editable", traced);
    if (!traced) this.#open(false);
    this.#enableFields();
    report(byId("edit-status"), "");
  }

  #enableFields() {
    byId("edit-seed").disabled = ["given", "first"].includes(byId("edit-method").value);
  }

  #open(open) {
    byId("edit-form").hidden = !open;
    byId("code-card").hidden = open;
    byId("edit").ariaExpanded = open;
    this.picture.element.classList.toggle("adding", open);
  }
}
