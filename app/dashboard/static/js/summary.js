// The study at a glance: its best result, and its trials counted.

import { get, pathOf } from "./api.js";
import { button, fill, h } from "./dom.js";
import { count, counted, goalsOf, MISSING, number, result, sentence, withUnit } from "./format.js";
import { openTrial } from "./result.js";

const tile = (label, value, note) => h("div.tile", h("span", label), h("strong", value), note);

export function summaryPanel() {
  const element = h("section.tiles", { "aria-label": "Summary" });

  async function update(study, progress) {
    const { completed, pending, queued, failed, abandoned } = study.counts;
    const feasible = progress.feasible.filter(Boolean).length;
    const { max_trials: budget, max_cost: funds } = study.stop;
    fill(
      element,
      await bestTile(study, progress),
      tile("Results", count(completed), h("small", `${count(feasible)} feasible`)),
      tile("Pending", count(pending), h("small", `${count(queued)} queued`)),
      tile("Failed", count(failed), h("small", `${count(abandoned)} abandoned`)),
      budget && tile("Budget used", count(progress.spent), h("small", `of ${count(budget)}`)),
      study.cost && tile("Cost so far", number(study.spent_cost), funds && h("small", `of ${funds}`)),
      study.convergence && h("p.advice", `Converged. ${sentence(study.convergence.detail)}`),
      study.warnings.length > 0 &&
        h("p.advice.scroll.short", study.warnings.map(sentence).join("\n")),
    );
  }

  return { element, update };
}

async function bestTile(study, progress) {
  const [goal, ...others] = goalsOf(study);
  const label = others.length ? "Pareto front" : `Best ${goal.name}`;
  const link = (text, id) => button(text, () => openTrial(study, id), { class: "link" });
  const [id] = progress.best;
  if (!id) {
    const closest = study.counts.completed && (await get(pathOf(study, "best"))).closest;
    const note = closest && link(`None qualifies; closest is trial ${closest.id}`, closest.id);
    return tile(label, MISSING, note || h("small", "no result yet"));
  }
  if (others.length) {
    return tile(label, counted(progress.best.length, "trial"), h("small", "unbeaten in all goals"));
  }
  const best = await get(pathOf(study, "trials", id));
  return tile(label, withUnit(result(goal, best), goal), link(`Trial ${id}`, id));
}
