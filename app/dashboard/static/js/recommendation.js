// The model's best point, or its trade-offs between several goals.

import { column, settingColumns } from "./columns.js";
import { facts, h } from "./dom.js";
import { estimate, estimatesOf, isBinary, percent, settingsOf, titleOf } from "./format.js";
import { moleculesOf } from "./molecules.js";

export function bestPoint(study, { parameters, predicted }) {
  const having = (context) => ({
    parameters: study.parameters.filter((p) => p.context === context),
  });
  const conditions = settingsOf(having(true), parameters);
  return [
    h("div.settings", facts(settingsOf(having(false), parameters, moleculesOf(study)))),
    conditions.length > 0 &&
      h("div", h("p.hint", "For these conditions, which are not set:"), facts(conditions)),
    h("div.expected", h("h3", "Expected"), facts(estimatesOf(study, predicted))),
  ];
}

const brief = (outcome, predicted) =>
  predicted && isBinary(outcome) ? `${percent(predicted.mean)} pass` : estimate(predicted);

export const tradeOffColumns = (study) => [
  ...study.outcomes.map((each) =>
    column(titleOf(each), ({ predicted }) => h("strong", brief(each, predicted[each.name]))),
  ),
  ...settingColumns(study.parameters),
];
