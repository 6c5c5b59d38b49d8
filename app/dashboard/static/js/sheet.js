// The bench sheet of a batch, laid out for A4.

import { column, ifAny, labelColumns, settingColumns, tablesAcross } from "./columns.js";
import { facts, h } from "./dom.js";
import { entryOf } from "./entries.js";
import { counted, measuredOf, moment, noteOf, settingsOf, titleOf } from "./format.js";
import { varying } from "./plate.js";
import { orderAdvice, warningFor } from "./standing.js";

// How many letters of the sheet's type fit across the page.
const LETTERS_ACROSS = 104;

/** What all trials of a batch have in common. */
export function commonSettings(study, trials) {
  const differing = new Set(varying(study, trials));
  const parameters = study.parameters.filter((each) => !differing.has(each));
  const pairs = settingsOf({ parameters }, trials[0].parameters);
  const title = trials.length > 1 ? "The same for all" : "Settings";
  return pairs.length > 0 && h("div.common", h("h3", title), facts(pairs));
}

/** `map` is the plate map, if there is one. */
export function benchSheet(study, progress, batch, trials, map) {
  const remark = (trial) =>
    [
      warningFor(progress, trial),
      ["failed", "abandoned"].includes(trial.status) && trial.status,
      noteOf(trial),
    ]
      .filter(Boolean)
      .join(". ");
  const leading = [column("Trial", ({ id }) => id), ...ifAny(trials, "Well", "well")];
  const columns = [
    ...labelColumns(study),
    ...settingColumns(varying(study, trials)),
    // Wide enough to be written in.
    ...measuredOf(study).map((o) => ({ ...column(titleOf(o), (t) => entryOf(o, t)), least: 8 })),
    { ...column("Note", remark), least: 14 },
  ];
  const { issued_at, worker } = trials[0];
  const about = [
    counted(trials.length, "trial"),
    issued_at && `suggested ${moment(issued_at)}`,
    worker,
  ];
  return h(
    "div.sheet",
    h("h1", `${study.title ?? study.name}: batch ${batch}`),
    h("p", about.filter(Boolean).join(" · ")),
    orderAdvice(study, trials),
    commonSettings(study, trials),
    map && h("div.map", map),
    tablesAcross(LETTERS_ACROSS, leading, columns, trials),
  );
}
