// The dialog that enters a result, records an experiment of one's own, or corrects a trial.

import { call, get, pathOf, post } from "./api.js";
import { facts, h, notify, openDialog, table } from "./dom.js";
import {
  changesIn,
  fieldsFor,
  grid,
  numberField,
  outcomeField,
  settingField,
  textField,
} from "./fields.js";
import {
  isBinary,
  measuredOf,
  moment,
  reasonText,
  result,
  sentence,
  setting,
  settingsOf,
  titleOf,
} from "./format.js";
import { announceChange, form } from "./forms.js";

const VERDICTS = [
  ["completed", "Measured", "Leave blank what is not measured yet. A bound is written <0.1."],
  ["failed", "Failed", "The recipe does not work. The search will steer away from it."],
  ["abandoned", "Abandoned", "Not run, spoiled or set aside. The model learns nothing from it."],
];
const NONE = Object.create(null);

export const openOwnExperiment = (study) =>
  openResult(study, {
    parameters: NONE,
    outcomes: NONE,
    censored: NONE,
    noise: NONE,
    metadata: NONE,
  });

export async function openTrial(study, id) {
  try {
    const trial = await get(pathOf(study, "trials", id));
    if (!document.querySelector("dialog")) openResult(study, trial);
  } catch (failure) {
    notify(`Trial ${id} could not be opened`, [failure.message]);
  }
}

function openResult(study, trial) {
  const correcting = Boolean(trial.completed_at);
  const measured = measuredOf(study);
  const outcomes = fieldsFor(measured, (outcome) => outcomeField(outcome, trial));
  const numeric = measured.filter((outcome) => !isBinary(outcome));
  const noise = fieldsFor(numeric, (o) => numberField(`± ${titleOf(o)}`).set(trial.noise[o.name]));
  const parameters = fieldsFor(study.parameters, (parameter) => {
    const value = trial.parameters[parameter.name];
    // A queued trial may leave its context open, and can be abandoned without it.
    return settingField(parameter, !trial.id || value != null).set(value);
  });
  const { note: given, ...metadata } = trial.metadata;
  const note = textField("Note").set(given ? String(given).replace(/[\r\n]+/g, " ") : null);
  const results = h(
    "div.stack",
    grid(outcomes),
    noise.size > 0 &&
      h("details", h("summary", "Known noise, as a standard deviation"), grid(noise)),
  );
  const status = verdict(correcting ? trial.status : "completed", results);

  function measurements() {
    const changed = changesIn(outcomes);
    const sides = Object.keys(changed).map((name) => [name, outcomes.get(name).side()]);
    return { outcomes: changed, censored: Object.fromEntries(sides), noise: changesIn(noise) };
  }

  async function save(key) {
    // Only what was changed is sent, so that what others wrote meanwhile stays.
    const report = {
      ...((!correcting || status.read() !== trial.status) && { status: status.read() }),
      parameters: changesIn(parameters),
      ...(!results.hidden && measurements()),
      ...(note.changed() && { metadata: { note: note.read() } }),
    };
    if (correcting) {
      const answer = await call("PATCH", pathOf(study, "trials", trial.id), { body: report });
      notify(`Trial ${trial.id} is saved`, answer.warnings?.map(sentence));
    } else {
      const answer = await post(pathOf(study, "observe"), { trial: trial.id, ...report }, key);
      notify(`Trial ${answer.trials[0].id} is saved`, answer.warnings.map(sentence));
    }
    dialog.close();
    announceChange();
  }

  const settings = h(
    "fieldset",
    h("legend", trial.id ? "Settings, as really run" : "Settings"),
    grid(parameters),
  );
  const findings = h("fieldset", h("legend", "Result"), status.elements, results);
  const dialog = openDialog(
    trial.id ? `Trial ${trial.id}` : "An experiment of your own",
    form(
      correcting ? "Save correction" : "Save result",
      save,
      trial.id ? [findings, settings] : [settings, findings],
      note.element,
      trial.id && background(study, trial, metadata),
    ),
  );
}

/** The choice of status. The `results` are shown only where they count. */
function verdict(initial, results) {
  const hint = h("p.hint");
  let chosen;
  const choices = VERDICTS.map(([status, label, meaning]) => {
    const onchange = () => {
      [chosen, hint.textContent, results.hidden] = [status, meaning, status !== "completed"];
    };
    const checked = status === initial;
    if (checked) onchange();
    return h("label", h("input", { type: "radio", name: "status", checked, onchange }), label);
  });
  return { elements: [h("div.choices", choices), hint], read: () => chosen };
}

/** What else is known of a trial: its origin, its metadata and its earlier values. */
function background(study, trial, metadata) {
  const origin = [
    ["Source", trial.source],
    ["Reason", trial.reason && reasonText(trial.reason)],
    ["Worker", trial.worker],
    ["Created", moment(trial.created_at)],
    ["Finished", trial.completed_at && moment(trial.completed_at)],
    ...Object.entries(metadata).map(([key, value]) => [
      key,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  ];
  const measured = measuredOf(study);
  const revision = (old) => [
    moment(old.changed_at),
    old.status,
    ...measured.map((outcome) => result(outcome, old)),
    ...study.parameters.map((parameter) => setting(parameter, old.parameters[parameter.name])),
  ];
  const headings = ["Until", "Status", ...[...measured, ...study.parameters].map(titleOf)];
  return h(
    "details",
    h("summary", "Origin and history"),
    facts(origin.filter(([, value]) => value)),
    trial.suggested && [h("h3", "As suggested"), facts(settingsOf(study, trial.suggested))],
    trial.history.length > 0 && [
      h("h3", "Earlier values"),
      h("div.scroll", table(headings, trial.history.map(revision))),
    ],
  );
}
