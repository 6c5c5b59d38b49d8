// The table of trials, newest first, a page at a time.

import { get, idsWith, newestTrials, pathOf } from "./api.js";
import { badge, button, card, empty, h, menu, notify, refill, table } from "./dom.js";
import { count, moment, result, setting, titleOf } from "./format.js";
import { openTrial } from "./result.js";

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
  const standing = ({ id, status }) => {
    if (progress.best.includes(id)) return badge("best");
    const infeasible = progress.feasible[progress.ids.lastIndexOf(id)] === false;
    return status === "completed" && infeasible
      ? badge("not feasible", "abandoned")
      : badge(status);
  };
  const row = (trial) => [
    button(trial.id, () => openTrial(study, trial.id), {
      class: "link",
      "aria-label": `Open trial ${trial.id}`,
    }),
    standing(trial),
    ...study.outcomes.map((outcome) => h("strong", result(outcome, trial))),
    ...study.parameters.map((parameter) => setting(parameter, trial.parameters[parameter.name])),
    h("span.hint", trial.source),
    h("span.hint", moment(trial.completed_at ?? trial.created_at)),
  ];
  const variables = [...study.outcomes, ...study.parameters].map(titleOf);
  return table(["Trial", "Status", ...variables, "Source", "When"], trials.map(row));
}
