// Asking for the next experiments, and those that wait for a result.

import { idsWith, newestTrials, pathOf, post } from "./api.js";
import { batchLink, waitingBatches } from "./batches.js";
import { button, card, empty, facts, h, notify, refill } from "./dom.js";
import { contextFields, numberField } from "./fields.js";
import { count, counted, estimatesOf, labelOf, reasonFor, settingsOf } from "./format.js";
import { announceChange, form } from "./forms.js";
import { moleculesOf } from "./molecules.js";
import { suggestionOptions, wholeNumber } from "./options.js";
import { plainWords } from "./plain.js";
import { openTrial } from "./result.js";
import { orderAdvice, warningFor } from "./standing.js";

const MOST_PENDING = 12;
const MOST_TRIALS = 384;

export function benchPanel() {
  let study;
  const howMany = numberField("How many", { required: true, inputmode: "numeric" }).set(1);
  const context = contextFields(howMany.element);
  let typed = false;
  howMany.input.addEventListener("input", () => (typed = true));
  const options = suggestionOptions((wells) => typed || howMany.set(wells));
  const pending = h("div.pending-trials");

  async function suggest(key) {
    const amount = wholeNumber(howMany, 1, MOST_TRIALS);
    const request = { count: amount, context: context.read(), ...options.read() };
    const { trials, warnings, stop } = await post(pathOf(study, "suggest"), request, key);
    const advice = [...warnings, ...(stop ? [stop.detail] : [])].map((each) => plainWords(each));
    notify(`Suggested ${counted(trials.length, "experiment")}`, advice);
    pending.scrollTop = 0;
    announceChange();
  }

  async function update(latest, progress) {
    context.define((study = latest));
    options.define(study);
    const ids = idsWith(progress, "pending");
    const trials = await newestTrials(study, ids, MOST_PENDING, "pending");
    const [older, { queued }] = [ids.length - MOST_PENDING, study.counts];
    refill(
      pending,
      queued > 0 && h("p.hint", `${counted(queued, "queued trial")} will be suggested first.`),
      waitingBatches(study, progress),
      orderAdvice(study, trials),
      trials.map((trial) => pendingTrial(study, progress, trial)),
      !trials.length && empty("No experiment is waiting for a result."),
      older > 0 && h("p.hint", `${count(older)} more are in the table of trials.`),
    );
  }

  const asking = form("Get a suggestion", suggest, context.elements, options.elements);
  asking.classList.add("asking");
  return { element: card("Next experiment", null, asking, pending), update };
}

function pendingTrial(study, progress, trial) {
  const expected = estimatesOf(study, trial.predicted).map((pair) => h("span", pair.join(" ")));
  const labels = (study.candidate_labels ?? []).map((key) => [key, labelOf(trial, key)]);
  const warning = warningFor(progress, trial);
  const notes = [trial.well, trial.worker, trial.batch && batchLink(study, trial.batch)];
  return h(
    "article",
    h(
      "header",
      h("h3", `Trial ${trial.id}`, ...notes.map((note) => note && h("small", " · ", note))),
      button("Enter result", () => openTrial(study, progress, trial.id), {
        "aria-label": `Enter result of trial ${trial.id}`,
      }),
    ),
    warning && h("p.error", `${warning}. If it has not been run, mark it as abandoned.`),
    facts([...labels, ...settingsOf(study, trial.parameters, moleculesOf(study))]),
    expected.length > 0 && h("p.hint.badges", "Expected:", expected),
    h("p.hint", reasonFor(trial)),
  );
}
