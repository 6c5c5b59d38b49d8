// The dialog that enters a result, records an experiment of one's own, or corrects a trial.

import { get, pathOf } from "./api.js";
import { column, ifAny, outcomeColumns, settingColumns, tableOf } from "./columns.js";
import { button, facts, h, notify, openDialog } from "./dom.js";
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
  conditionOf,
  counted,
  estimatesOf,
  isBinary,
  labelOf,
  measuredOf,
  moment,
  noteOf,
  reasonFor,
  setting,
  settingsOf,
  titleOf,
} from "./format.js";
import { announceChange, form } from "./forms.js";
import { repeatButton } from "./repeat.js";
import { correct, differences, isCorrection, observe } from "./saving.js";
import { standingOf } from "./standing.js";

const VERDICTS = [
  ["completed", "Measured", "Leave blank what is not measured yet. A bound is written <0.1."],
  ["failed", "Failed", "The recipe does not work. The search will steer away from it."],
  ["abandoned", "Abandoned", "Not run, spoiled or set aside. The model learns nothing from it."],
];
const NONE = Object.create(null);
const MOST_CHOICES = 40;

export const openOwnExperiment = (study) =>
  openResult(study, null, {
    status: "pending",
    parameters: NONE,
    outcomes: NONE,
    censored: NONE,
    noise: NONE,
    metadata: NONE,
  });

export async function openTrial(study, progress, id) {
  try {
    const trial = await get(pathOf(study, "trials", id));
    if (!document.querySelector("dialog[open]")) openResult(study, progress, trial);
  } catch (failure) {
    notify(`Trial ${id} could not be opened`, [failure.message]);
  }
}

export const openButton = (study, progress, { id }) =>
  button(id, () => openTrial(study, progress, id), {
    class: "link",
    "aria-label": `Open trial ${id}`,
  });

/** For markers that lie on top of each other. */
export function chooseTrial(study, progress, ids) {
  if (ids.length === 1) return openTrial(study, progress, ids[0]);
  function choice(id) {
    const status = progress.statuses[progress.ids.indexOf(id)];
    const open = () => {
      dialog.close();
      openTrial(study, progress, id);
    };
    return button([`Trial ${id} `, standingOf(progress, { id, status })], open);
  }
  const dialog = openDialog(
    `${counted(ids.length, "trial")} lie here`,
    h("div.actions", ids.slice(0, MOST_CHOICES).map(choice)),
    ids.length > MOST_CHOICES && h("p.hint", "Drag over the chart to zoom in on the others."),
  );
}

function openResult(study, progress, opened) {
  let trial = opened;
  const measured = measuredOf(study);
  const outcomes = fieldsFor(measured, (outcome) => outcomeField(outcome, trial));
  const numeric = measured.filter((outcome) => !isBinary(outcome));
  const noise = fieldsFor(numeric, (o) => numberField(`± ${titleOf(o)}`).set(trial.noise[o.name]));
  const parameters = fieldsFor(study.parameters, (parameter) => runField(parameter, trial));
  const note = textField("Note").set(noteOf(trial) || null);
  const status = verdict(trial.status);
  // A result that comes late for a trial that was given up is meant to count.
  const oninput = () =>
    trial.status === "abandoned" && !trial.completed_at && status.suggest("completed");

  function edits() {
    const changed = changesIn(outcomes);
    const sides = Object.keys(changed).map((name) => [name, outcomes.get(name).side()]);
    const chosen = status.read();
    const settled = ["failed", "abandoned"].includes(trial.status);
    if (settled && chosen === "completed" && outcomes.values().every((o) => o.read() === null)) {
      throw new Error("Enter at least one result to count this trial as measured.");
    }
    return {
      // A trial is completed by its first result, and until then it waits.
      ...(status.changed() && (settled || chosen !== "completed") && { status: chosen }),
      outcomes: changed,
      censored: Object.fromEntries(sides),
      noise: changesIn(noise),
      parameters: changesIn(parameters),
      metadata: note.changed() ? { note: note.read() } : {},
    };
  }

  async function save(key) {
    const change = { trial, edits: edits() };
    const isEmpty = (part) => !Object.keys(part).length;
    if (Object.values(change.edits).every(isEmpty)) {
      throw new Error("Nothing has been entered or changed yet.");
    }
    const sending = isCorrection(trial, change.edits)
      ? correct(study, change)
      : observe(study, [change], key);
    const {
      trials: [saved],
      warnings,
    } = await sending.catch(explainConflict);
    const others = trial.id && differences(study, opened, saved, change.edits);
    if (others) warnings.push(`Someone else's change was kept too: ${others}.`);
    const waits = saved.status === "pending" ? ", and waits for its result" : "";
    notify(`Trial ${saved.id} is saved${waits}`, warnings);
    dialog.close();
    announceChange();
  }

  async function explainConflict(failure) {
    if (failure.kind !== "result-conflict") throw failure;
    const earlier = trial;
    opened = trial = await get(pathOf(study, "trials", trial.id));
    throw new Error(
      `${trial.by ?? "Someone else"} changed this trial meanwhile: ` +
        `${differences(study, earlier, trial) || "its noise differs"}. ` +
        "Nothing of yours is saved. Save again to replace that, or close to keep it.",
    );
  }

  const settings = h(
    "fieldset",
    h("legend", trial.id ? "Settings, as really run" : "Settings"),
    grid(parameters),
  );
  const findings = h(
    "fieldset",
    h("legend", "Result"),
    status.elements,
    h("div", { oninput }, grid(outcomes)),
    noise.size > 0 &&
      h("details", h("summary", "Known noise, as a standard deviation"), grid(noise)),
  );
  const entry = form(
    trial.completed_at ? "Save correction" : "Save result",
    save,
    trial.id ? [findings, settings] : [settings, findings],
    note.element,
    trial.id && background(study, trial),
  );
  const dialog = openDialog(
    trial.id ? `Trial ${trial.id}` : "An experiment of your own",
    trial.id &&
      h(
        "p.badges",
        standingOf(progress, trial),
        h("span.hint", reasonFor(trial)),
        repeatButton(study, trial),
      ),
    entry,
  );
  warnBeforeClosing(dialog, entry);
}

function runField(parameter, trial) {
  const value = trial.parameters[parameter.name];
  // A queued trial may leave its context open, and can be abandoned without it.
  const required = !parameter.active_if && (!trial.id || value != null);
  const field = settingField(parameter, required).set(value);
  if (parameter.active_if) field.input.title = field.input.placeholder = conditionOf(parameter);
  if (parameter.type !== "float" || value == null) return field;
  // It reads as on the bench sheet. The stored value keeps its digits unless another is typed.
  let typed = false;
  field.input.value = setting(parameter, value);
  field.input.addEventListener("input", () => (typed = true));
  return { ...field, changed: () => typed && field.changed() };
}

/** The first attempt to close on something typed only warns. */
function warnBeforeClosing(dialog, entry) {
  let unsaved = false;
  entry.addEventListener("input", () => (unsaved = true));
  dialog.addEventListener("cancel", (event) => {
    if (!unsaved) return;
    event.preventDefault();
    unsaved = false;
    const alert = entry.querySelector("[role=alert]");
    alert.textContent = "What you entered is not saved. Save it, or close again to discard it.";
    alert.scrollIntoView({ block: "nearest" });
  });
}

/** The choice of status. */
function verdict(stored) {
  const initial = ["failed", "abandoned"].includes(stored) ? stored : "completed";
  const hint = h("p.hint");
  let [chosen, touched] = [initial, false];
  function choose(status) {
    const place = VERDICTS.findIndex(([each]) => each === status);
    [chosen, hint.textContent, radios[place].checked] = [status, VERDICTS[place][2], true];
    if (status !== "completed") hint.append(" Numbers below are kept, but do not count.");
  }
  const radios = VERDICTS.map(([status]) => {
    const onclick = () => {
      touched = true;
      choose(status);
    };
    return h("input", { type: "radio", name: "status", onclick });
  });
  choose(initial);
  return {
    elements: [
      h("div.choices", ...radios.map((radio, i) => h("label", radio, VERDICTS[i][1]))),
      hint,
    ],
    read: () => chosen,
    changed: () => chosen !== initial,
    suggest: (status) => touched || choose(status),
  };
}

/** What else is known of a trial: its origin, its metadata and its earlier values. */
function background(study, trial) {
  const origin = [
    ["Batch", trial.batch],
    ["Well", trial.well],
    ["Run by", trial.worker],
    ["Entered by", trial.by],
    ["Created", moment(trial.created_at)],
    ["Finished", trial.completed_at && moment(trial.completed_at)],
    ...estimatesOf(study, trial.predicted).map(([name, text]) => [`Expected ${name}`, text]),
    ...Object.keys(trial.metadata)
      .filter((key) => !["note", "repeat_of"].includes(key))
      .map((key) => [key, labelOf(trial, key)]),
  ];
  const rounded = study.parameters
    .map((each) => [each, trial.parameters[each.name]])
    .filter(([each, value]) => typeof value === "number" && Number(setting(each, value)) !== value)
    .map(([each, value]) => [titleOf(each), value]);
  const columns = [
    column("Until", (old) => moment(old.changed_at)),
    ...ifAny(trial.history, "Entered by", "by"),
    column("Status", (old) => old.status),
    ...outcomeColumns({ outcomes: measuredOf(study) }),
    ...settingColumns(study.parameters),
  ];
  return h(
    "details",
    h("summary", "Origin and history"),
    facts(origin.filter(([, value]) => value)),
    rounded.length > 0 && [h("h3", "As stored, with every digit"), facts(rounded)],
    trial.suggested && [h("h3", "As suggested"), facts(settingsOf(study, trial.suggested))],
    trial.history.length > 0 && [
      h("h3", "Earlier values"),
      h("div.scroll", { tabindex: 0 }, tableOf(columns, trial.history)),
    ],
  );
}
