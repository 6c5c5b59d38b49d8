// The study at a glance: its aims, its best result, and its trials counted.

import { button, h } from "./dom.js";
import {
  MISSING,
  count,
  counted,
  goalText,
  goalsOf,
  listed,
  number,
  result,
  ruleText,
  withUnit,
} from "./format.js";
import { plainWords } from "./plain.js";

const tile = (label, value, note) => h("div.tile", h("span", label), h("strong", value), note);

/** One badge for all the parameters that have this `field`. */
function amountsOf(study, field, label) {
  const amounts = study.parameters
    .filter((each) => each[field])
    .map((each) => `${each.name} ${withUnit(each[field], each)}`);
  return amounts.length > 0 && h("span.badge", `${label}: ${listed(amounts, ", ")}`);
}

export const aimsOf = (study) => [
  goalsOf(study).map((goal) => h("span.badge.goal", goalText(goal))),
  study.constraints.map((rule) => h("span.badge", ruleText(rule))),
  study.safe?.constraints.map((rule) => h("span.badge.pending", `Safety: ${ruleText(rule)}`)),
  amountsOf(study, "max_move", "Largest move"),
  amountsOf(study, "input_noise", "Scatter in production"),
];

/** `best` is as the service gives it, but may lack a Pareto front. `onTrial` is optional. */
export function tilesOf(study, progress, best, onTrial) {
  const { completed, pending, queued, failed, abandoned } = study.counts;
  const feasible = progress.feasible.filter(Boolean).length;
  const { max_trials: budget, max_cost: funds } = study.stop;
  return [
    bestTile(study, progress, best, onTrial),
    tile("Results", count(completed), h("small", `${count(feasible)} within limits`)),
    tile("Pending", count(pending), h("small", `${count(queued)} queued`)),
    tile("Failed", count(failed), h("small", `${count(abandoned)} abandoned`)),
    budget && tile("Budget used", count(progress.spent), h("small", `of ${count(budget)}`)),
    study.cost && tile("Cost so far", number(study.spent_cost), funds && h("small", `of ${funds}`)),
    study.convergence && h("p.advice", `Converged. ${plainWords(study.convergence.detail)}`),
    study.warnings.length > 0 &&
      h("p.advice.scroll.short", study.warnings.map((each) => plainWords(each)).join("\n")),
  ];
}

function bestTile(study, progress, { trials: [first] = [], closest }, onTrial) {
  const [goal, ...others] = goalsOf(study);
  const label = others.length ? "Pareto front" : `Best ${goal.name}`;
  const link = (text, { id }) =>
    onTrial ? button(text, () => onTrial(id), { class: "link" }) : h("small", text);
  if (others.length && progress.best.length) {
    return tile(label, counted(progress.best.length, "trial"), h("small", "unbeaten in all goals"));
  }
  if (first)
    return tile(label, withUnit(result(goal, first), goal), link(`Trial ${first.id}`, first));
  const note = closest && link(`None qualifies; closest is trial ${closest.id}`, closest);
  return tile(label, MISSING, note || h("small", "no result yet"));
}
