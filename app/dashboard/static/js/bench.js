// Asking for the next experiments, and those that wait for a result.

import { idsWith, newestTrials, pathOf, post } from "./api.js";
import { button, card, empty, facts, h, notify, refill } from "./dom.js";
import { contextFields, numberField } from "./fields.js";
import { count, counted, estimatesOf, reasonText, sentence, settingsOf } from "./format.js";
import { announceChange, form } from "./forms.js";
import { openTrial } from "./result.js";

const MOST_PENDING = 12;

export function benchPanel() {
  let study;
  const howMany = numberField("How many", { required: true, inputmode: "numeric" }).set(1);
  const context = contextFields(howMany.element);
  const pending = h("div.pending-trials");

  async function suggest(key) {
    const request = { count: howMany.read(), context: context.read() };
    const { trials, warnings, stop } = await post(pathOf(study, "suggest"), request, key);
    const advice = [...warnings, ...(stop ? [stop.detail] : [])].map(sentence);
    notify(`Suggested ${counted(trials.length, "experiment")}`, advice);
    pending.scrollTop = 0;
    announceChange();
  }

  async function update(latest, progress) {
    context.define((study = latest));
    const ids = idsWith(progress, "pending");
    const trials = await newestTrials(study, ids, MOST_PENDING, "pending");
    const older = ids.length - MOST_PENDING;
    refill(
      pending,
      trials.map((trial) => pendingTrial(study, trial)),
      !trials.length && empty("No experiment is waiting for a result."),
      older > 0 && h("p.hint", `${count(older)} more are in the table of trials.`),
    );
  }

  const asking = form("Get a suggestion", suggest, context.elements);
  asking.classList.add("inline");
  return { element: card("Next experiment", null, asking, pending), update };
}

function pendingTrial(study, trial) {
  const expected = estimatesOf(study, trial.predicted).map((pair) => h("span", pair.join(" ")));
  return h(
    "article",
    h(
      "header",
      h("h3", `Trial ${trial.id}`, trial.worker && h("small", ` · ${trial.worker}`)),
      button("Enter result", () => openTrial(study, trial.id), {
        "aria-label": `Enter result of trial ${trial.id}`,
      }),
    ),
    facts(settingsOf(study, trial.parameters)),
    expected.length > 0 && h("p.hint.badges", "Expected:", expected),
    trial.reason && h("p.hint", reasonText(trial.reason)),
  );
}
