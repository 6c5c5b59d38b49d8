// Sends what was changed in a trial, so that what others wrote meanwhile is never overwritten.
//
// `edits` hold only what was changed: {status, outcomes, censored, noise, parameters, metadata}.

import { call, pathOf, post } from "./api.js";
import { labelOf, result, setting } from "./format.js";
import { plainWords } from "./plain.js";

const FIELDS = ["outcomes", "censored", "noise", "parameters", "metadata"];

/** A result that is only added to needs no correction, and so no key that may correct. */
export function isCorrection(trial, edits) {
  if (!trial.completed_at) return false;
  const replaces = (field) =>
    Object.keys(edits[field] ?? {}).some((name) => trial[field][name] != null);
  return trial.status !== "completed" || "status" in edits || FIELDS.some(replaces);
}

/** The edits, with the values that they are meant to replace. */
function guarded(trial, edits) {
  const held = (field) => Object.keys(edits[field] ?? {}).map((n) => [n, trial[field][n] ?? null]);
  const expected = Object.fromEntries(FIELDS.map((f) => [f, Object.fromEntries(held(f))]));
  return {
    ...edits,
    expected: { ...expected, ...(trial.completed_at && { status: trial.status }) },
  };
}

/** `changes` are {trial, edits}; all are stored, or none. Resolves to {trials, warnings}. */
export async function observe(study, changes, key) {
  const reports = changes.map(({ trial, edits }) =>
    trial.id ? { trial: trial.id, ...guarded(trial, edits) } : edits,
  );
  const { trials, warnings } = await post(pathOf(study, "observe"), reports, key);
  // A trial that waits for its result is shown as such, which needs no warning.
  const news = warnings.filter((warning) => !/ has no outcome yet, so it is still /.test(warning));
  return { trials, warnings: news.map((warning) => plainWords(warning)) };
}

export async function correct(study, { trial, edits }) {
  const body = guarded(trial, edits);
  const answer = await call("PATCH", pathOf(study, "trials", trial.id), { body });
  return { trials: [answer], warnings: (answer.warnings ?? []).map((each) => plainWords(each)) };
}

/** How a trial differs from an earlier reading of it, apart from these `edits`. */
export function differences(study, earlier, latest, edits = {}) {
  const compared = (field, name, text) =>
    !Object.hasOwn(edits[field] ?? {}, name) &&
    text(earlier) !== text(latest) &&
    `${name} is now ${text(latest)}`;
  const measured = study.outcomes.filter(({ formula }) => !formula);
  return [
    earlier.completed_at &&
      earlier.status !== latest.status &&
      !edits.status &&
      `it is now ${latest.status}`,
    !earlier.completed_at && latest.status === "failed" && !edits.status && "it has failed",
    ...measured.map((each) => compared("outcomes", each.name, (trial) => result(each, trial))),
    ...study.parameters.map((each) =>
      compared("parameters", each.name, (trial) => setting(each, trial.parameters[each.name])),
    ),
    compared("metadata", "note", (trial) => `"${labelOf(trial, "note")}"`),
  ]
    .filter(Boolean)
    .join(", ");
}
