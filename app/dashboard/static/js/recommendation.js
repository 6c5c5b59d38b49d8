// The model's best point, or its trade-offs between several goals.

import { column, settingColumns } from "./columns.js";
import { facts, h } from "./dom.js";
import { estimate, estimatesOf, settingsOf, titleOf } from "./format.js";
import { moleculesOf } from "./molecules.js";

export const bestPoint = (study, { parameters, predicted }) => [
  h("div.settings", facts(settingsOf(study, parameters, moleculesOf(study)))),
  h("div.expected", h("h3", "Expected"), facts(estimatesOf(study, predicted))),
];

export const tradeOffColumns = (study) => [
  ...study.outcomes.map((each) =>
    column(titleOf(each), ({ predicted }) => h("strong", estimate(predicted[each.name]))),
  ),
  ...settingColumns(study.parameters),
];
