// How far each value of a category moves an outcome, the most helpful first.

import { button, h } from "./dom.js";
import { count, estimate, interval, setting, titleOf } from "./format.js";
import { molecule } from "./molecules.js";

const AT_A_TIME = 12;

export function effectsOf(study, outcome, levels) {
  const parameters = study.parameters.filter(({ name }) => levels[name]);
  if (!parameters.length) return null;
  const hint =
    `How far each choice moves ${titleOf(outcome)} from the average of all, with its 95 % ` +
    "interval. Where a bar crosses the line, even the direction is uncertain.";
  const lists = parameters.map((each) => listing(study, outcome, each, levels[each.name]));
  return [h("p.hint", hint), h("div.effects", lists)];
}

function listing(study, outcome, parameter, effects) {
  const direction = outcome.goal === "minimize" ? 1 : -1;
  const left = Object.entries(effects).sort(([, a], [, b]) => direction * (a.mean - b.mean));
  const reach = left.reduce((most, [, e]) => Math.max(most, ...e.interval.map(Math.abs)), 0) || 1;
  const row = ([value, effect]) =>
    h(
      "li",
      h(
        "span",
        parameter.type === "bool" ? setting(parameter, value === "true") : value,
        molecule(study, parameter, value),
      ),
      bar(effect, reach),
      h("span", (effect.mean > 0 ? "+" : "") + estimate(effect)),
    );
  const list = h("ol");
  const more = button("", extend, { class: "link" });
  function extend() {
    list.append(...left.splice(0, AT_A_TIME).map(row));
    more.hidden = !left.length;
    more.textContent = `Show more (${count(left.length)} left)`;
  }
  extend();
  return h("div", h("h3", parameter.name), list, more);
}

function bar(effect, reach) {
  const element = h("span.interval", { role: "img", "aria-label": interval(effect) });
  const [low, high] = effect.interval;
  for (const [name, value] of Object.entries({ low, high, mean: effect.mean })) {
    element.style.setProperty(`--${name}`, `${50 + (50 * value) / reach}%`);
  }
  return element;
}
