// Asks for the slices and the map around the recommended point, and for no more than is shown.

import { pathOf, post } from "./api.js";
import { contourPanel } from "./contour.js";
import { button, card, h, menu } from "./dom.js";
import { counted } from "./format.js";
import { slicesPanel } from "./slices.js";

const AT_A_TIME = 10;
const MOST_IN_A_REQUEST = 20;

/** `onChange` is called when the reader asks for something else to be shown. */
export function responsePanels(tools, onChange) {
  let [wanted, anchor, known] = [AT_A_TIME, null, new Map()];
  const slices = slicesPanel();
  const more = button("", () => {
    wanted += AT_A_TIME;
    onChange();
  });
  more.hidden = true;
  const [across, up, colour] = ["Across", "Up", "Colour"].map((label) => menu(label, onChange));
  colour.offer(["prediction", "uncertainty"]);
  const contour = contourPanel(h("div.actions", across.element, up.element, colour.element));

  async function sliced(study, point, all) {
    if (point !== anchor) [anchor, known] = [point, new Map()];
    const missing = all.filter((along) => !known.has(JSON.stringify(along)));
    while (missing.length) {
      const request = { point: point.parameters, along: missing.splice(0, MOST_IN_A_REQUEST) };
      const answer = await post(pathOf(study, "slices"), request);
      for (const slice of answer.slices) known.set(JSON.stringify(slice.along), slice);
    }
    return all.map((along) => known.get(JSON.stringify(along)));
  }

  async function show(study, outcome, point, insight) {
    const names = (point?.predicted[outcome.name] ? study.parameters : [])
      .map(({ name }) => name)
      .filter((name) => point.parameters[name] != null);
    const share = (name) => insight?.importance[name] ?? 0;
    const ranked = names.toSorted((a, b) => share(b) - share(a));
    across.offer(names, ranked[0]);
    const isOther = (name) => name !== across.value();
    up.offer(names.filter(isOther), ranked.find(isOther));
    const singles = ranked.slice(0, wanted).map((name) => [name]);
    const pair = names.length > 1 ? [[across.value(), up.value()]] : [];
    const found = await sliced(study, point, [...singles, ...pair]);
    more.hidden = ranked.length <= wanted;
    more.textContent = `Show more (${counted(ranked.length - wanted, "setting")} left)`;
    await slices.show(study, outcome, point, found.slice(0, singles.length));
    const doubt = colour.value() === "uncertainty";
    await contour.show(study, outcome, point, found[singles.length], doubt);
  }

  const element = [card("What each setting does", tools, slices.element, more), contour.element];
  return { element, show };
}
