// The columns of a table of trials. Each is {title, cell(trial)}.

import { h, table } from "./dom.js";
import { MISSING, labelOf, originOf, reasonFor, result, setting, titleOf } from "./format.js";

export const column = (title, cell) => ({ title, cell });

/** The column, in a list, if any of the trials has something for it. */
export const ifAny = (trials, title, field, cell = (trial) => trial[field]) =>
  trials.some((trial) => trial[field] != null)
    ? [column(title, (trial) => (trial[field] == null ? MISSING : cell(trial)))]
    : [];

export const outcomeColumns = (study) =>
  study.outcomes.map((each) => column(titleOf(each), (trial) => h("strong", result(each, trial))));

export const settingColumns = (parameters) =>
  parameters.map((each) => column(titleOf(each), (t) => setting(each, t.parameters[each.name])));

export const labelColumns = (study) =>
  (study.candidate_labels ?? []).map((key) => column(key, (trial) => labelOf(trial, key)));

export const originColumns = (trials) => [
  column("Why", (trial) => h("span.hint", { title: reasonFor(trial) }, originOf(trial))),
  ...ifAny(trials, "Run by", "worker"),
  ...ifAny(trials, "Entered by", "by"),
];

export const tableOf = (columns, trials) =>
  table(
    columns.map(({ title }) => title),
    trials.map((trial) => columns.map(({ cell }) => cell(trial))),
  );

// A column takes its longest text, up to a length at which that wraps, and a margin.
const [LONGEST, MARGIN] = [28, 3];

/** In letters. A column may ask for at `least` so many. */
export function widthOf({ title, cell, least = 0 }, trials) {
  const length = (content) => String(content.textContent ?? content).length;
  const words = title.split(/\s/).map(length);
  const cells = trials.map((trial) => length(cell(trial)));
  return Math.min(Math.max(least, title.length / 3, ...words, ...cells), LONGEST) + MARGIN;
}

/**
 * Tables that each fit so many `letters` across a page, and together have all the columns. Every
 * one begins with the `leading` columns, so that its rows can be told apart.
 */
export function tablesAcross(letters, leading, columns, trials) {
  const widths = new Map([...leading, ...columns].map((each) => [each, widthOf(each, trials)]));
  const total = (some) => some.reduce((sum, each) => sum + widths.get(each), 0);
  const groups = [];
  for (const each of columns) {
    if (!groups.length || total([...groups.at(-1), each]) > letters) groups.push([...leading]);
    groups.at(-1).push(each);
  }
  return groups.map((group) => {
    const element = tableOf(group, trials);
    for (const [index, heading] of [...element.rows[0].cells].entries()) {
      heading.style.width = `${(100 * widths.get(group[index])) / total(group)}%`;
    }
    return h("div.scroll.paper", element);
  });
}
