// The model's best point, or its trade-offs between several goals.

import { facts, h, table } from "./dom.js";
import { estimate, estimatesOf, setting, settingsOf, titleOf } from "./format.js";
import { moleculesOf } from "./molecules.js";

export const bestPoint = (study, { parameters, predicted }) => [
  h("div.settings", facts(settingsOf(study, parameters, moleculesOf(study)))),
  h("div.expected", h("h3", "Expected"), facts(estimatesOf(study, predicted))),
];

/** `lead(index)` gives the first cell of a row, which stands under the `heading`. */
export function tradeOffs(study, points, heading, lead) {
  const row = ({ parameters, predicted }, index) => [
    lead(index),
    ...study.outcomes.map(({ name }) => h("strong", estimate(predicted[name]))),
    ...study.parameters.map((parameter) => setting(parameter, parameters[parameter.name])),
  ];
  const headings = [heading, ...[...study.outcomes, ...study.parameters].map(titleOf)];
  return table(headings, points.map(row));
}
