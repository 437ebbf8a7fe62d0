// Where two starts end, side by side.
import { byId, html } from "dom";
import { Picture } from "picture";

export function setUpComparison(player) {
  const sides = ["own", "rival"].map((side) => ({
    picture: new Picture(byId(`${side}-picture`), { named: false }),
    caption: byId(`${side}-caption`),
  }));
  const show = () => {
    const { outcomes } = player.recording;
    const pair = [outcomes[0], outcomes[byId("rival").value]];
    pair.forEach(({ view, initial, n_rounds }, i) => {
      sides[i].picture.show({ ...view, trails: [initial] });
      sides[i].caption.textContent = sides[i].picture.element.ariaLabel =
        `${i ? "Second" : "First"} start: inertia ${view.cost} after ${n_rounds} rounds`;
    });
    byId("verdict").textContent = pair[1].verdict;
  };
  byId("rival").onchange = show;
  player.addEventListener("load", () => {
    const options = player.recording.outcomes.map(({ title }, value) => html("option", { value }, title));
    byId("rival").replaceChildren(...options.slice(1));
    for (const { picture } of sides) picture.load(player.recording);
    show();
  });
}
