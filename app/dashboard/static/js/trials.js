// The table of trials, newest first, a page at a time.

import { get, idsWith, newestTrials, pathOf } from "./api.js";
import {
  column,
  ifAny,
  labelColumns,
  originColumns,
  outcomeColumns,
  settingColumns,
  tableOf,
} from "./columns.js";
import { button, card, empty, h, menu, notify, refill } from "./dom.js";
import { count, moment } from "./format.js";
import { batchLink } from "./batches.js";
import { repeatButton } from "./repeat.js";
import { openButton } from "./result.js";
import { standingOf } from "./standing.js";

const PAGE = 20;
const FILTERS = ["all", "best", "pending", "queued", "completed", "failed", "abandoned"];

export function trialsPanel() {
  let study, progress;
  let [page, latest] = [0, 0];
  const turn = (to) => {
    page = to;
    show().catch((failure) => notify("The trials could not be read", [failure.message]));
  };
  const filter = menu("Show", () => turn(0));
  filter.offer(FILTERS);
  const newer = button("‹", () => turn(page - 1), { "aria-label": "Previous page" });
  const older = button("›", () => turn(page + 1), { "aria-label": "Next page" });
  const place = h("span.hint");
  const body = h("div.scroll");

  async function show() {
    const [kind, request] = [filter.value(), ++latest];
    const ids = { all: progress.ids, best: progress.best }[kind] ?? idsWith(progress, kind);
    const last = Math.max(Math.ceil(ids.length / PAGE) - 1, 0);
    page = Math.min(Math.max(page, 0), last);
    const skipped = page * PAGE;
    const rest = ids.slice(0, ids.length - skipped);
    const trials =
      kind === "best"
        ? (await get(pathOf(study, "best"))).trials.slice(skipped, skipped + PAGE)
        : await newestTrials(study, rest, PAGE, kind === "all" ? null : kind);
    if (request !== latest) return;
    [newer.disabled, older.disabled] = [page === 0, page === last];
    const range = `${count(skipped + 1)}–${count(skipped + trials.length)} of ${count(ids.length)}`;
    place.textContent = trials.length ? range : "";
    const none = kind === "all" ? "No trial yet." : `No trial is ${kind}.`;
    refill(body, trials.length ? trialTable(study, progress, trials) : empty(none));
  }

  return {
    element: card("Trials", h("div.actions", filter.element, place, newer, older), body),
    update(...news) {
      [study, progress] = news;
      return show();
    },
  };
}

function trialTable(study, progress, trials) {
  const columns = [
    column("Trial", (trial) => openButton(study, progress, trial)),
    column("Status", (trial) => standingOf(progress, trial)),
    ...labelColumns(study),
    ...outcomeColumns(study),
    ...settingColumns(study.parameters),
    ...ifAny(trials, "Batch", "batch", ({ batch }) => batchLink(study, batch, batch)),
    ...ifAny(trials, "Well", "well"),
    ...originColumns(trials),
    column("When", (trial) => h("span.hint", moment(trial.completed_at ?? trial.created_at))),
    column("Again", (trial) => repeatButton(study, trial)),
  ];
  return tableOf(columns, trials);
}
