// Running a trial again. It joins the queue, so that it gets the day's context and a well.

import { pathOf, post } from "./api.js";
import { button, notify } from "./dom.js";
import { announceChange, newKey } from "./forms.js";

export function repeatButton(study, trial) {
  if (trial.status === "queued") return null;
  const key = newKey(); // so that trying again after a lost answer queues it only once

  function queue(point) {
    const settable = study.parameters.filter(({ context }) => !context);
    const parameters = Object.fromEntries(settable.map(({ name }) => [name, point[name]]));
    const labels = (study.candidate_labels ?? []).map((label) => [label, trial.metadata[label]]);
    const metadata = { ...Object.fromEntries(labels), repeat_of: trial.id };
    return post(pathOf(study, "trials"), { parameters, metadata }, key);
  }

  async function repeat(event) {
    if (event.detail > 1) return; // the second half of a double click
    try {
      // What was really run may lie between steps, where nothing can be set.
      const { trials } = await queue(trial.parameters).catch((failure) => {
        if (failure.kind !== "invalid-request" || !trial.suggested) throw failure;
        return queue(trial.suggested);
      });
      notify(`Trial ${trial.id} is queued again as trial ${trials[0].id}, for the next suggestion`);
      element.textContent = "Queued";
      announceChange();
    } catch (failure) {
      notify(`Trial ${trial.id} cannot be repeated`, [failure.message]);
    }
  }

  const element = button("Repeat", repeat, {
    class: "link",
    "aria-label": `Repeat trial ${trial.id}`,
  });
  return element;
}
