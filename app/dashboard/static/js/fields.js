// Inputs for numbers and settings. A blank one reads as null, never as 0.

import { fill, h } from "./dom.js";
import { entryOf, readNumber, readResult } from "./entries.js";
import { isBinary, isQuantity, rangeOf, setting, titleOf } from "./format.js";

const VERDICTS = ["Fail", "Pass"];
const LONGEST_OPTION = 20;

function field(label, input, read, write) {
  const element = h("label.field", h("span", label), input);
  const changed = () => read() !== initial;
  let initial = null;
  return {
    label,
    element,
    input,
    read,
    changed,
    set(value) {
      write((initial = value ?? null));
      return this;
    },
  };
}

export function numberField(label, attributes = {}) {
  const input = h("input", { inputmode: "decimal", autocomplete: "off", ...attributes });
  const number = () => focusedIfRefused(input, () => readNumber(label, input.value.trim()));
  const read = () => (input.value.trim() || input.required ? number() : null);
  return field(label, input, read, (value) => (input.value = value ?? ""));
}

function focusedIfRefused(input, read) {
  try {
    return read();
  } catch (failure) {
    input.focus();
    throw failure;
  }
}

/** Holds a trial's result: a pass or a fail, or a number that may follow < or >. */
export function outcomeField(outcome, trial) {
  const [value, side] = [trial.outcomes[outcome.name], trial.censored[outcome.name] ?? null];
  if (isBinary(outcome)) {
    const verdicts = choiceField({ ...outcome, values: [1, 0] }, false, (v) => VERDICTS[v]);
    return { ...verdicts.set(value), side: () => null };
  }
  // Not `inputmode="decimal"`, whose keyboard on a tablet has no < or >.
  const input = h("input", { autocomplete: "off" });
  const now = () => focusedIfRefused(input, () => readResult(outcome, input.value));
  const write = () => (input.value = entryOf(outcome, trial));
  const plain = field(titleOf(outcome), input, () => now().value, write).set(value);
  return {
    ...plain,
    side: () => now().side,
    changed: () => plain.changed() || now().side !== side,
  };
}

export function textField(label) {
  const input = h("input", { autocomplete: "off" });
  return field(
    label,
    input,
    () => input.value || null,
    (value) => (input.value = value ?? ""),
  );
}

export function choiceField(parameter, required, text = (value) => setting(parameter, value)) {
  const values = [null, ...(parameter.values ?? [true, false])];
  const option = (value) => new Option(value === null ? "" : text(value));
  const select = h("select", { required, "aria-label": titleOf(parameter) }, values.map(option));
  const write = (value) => {
    if (!values.includes(value)) {
      // An old trial may hold a value that has been retired since.
      values.push(value);
      select.add(option(value));
    }
    select.selectedIndex = values.indexOf(value);
  };
  const made = field(titleOf(parameter), select, () => values[select.selectedIndex], write);
  // Long names of compounds often differ only at their ends.
  const isLong = [...select.options].some((each) => each.text.length > LONGEST_OPTION);
  made.element.classList.toggle("wide", isLong);
  return made;
}

export function settingField(parameter, required) {
  // What was really run may lie between the levels of a numeric ordinal.
  if (!isQuantity(parameter)) return choiceField(parameter, required);
  return numberField(titleOf(parameter), { required, placeholder: rangeOf(parameter) });
}

/** A Map of fields by name, for parameters or outcomes. */
export const fieldsFor = (variables, make) => new Map(variables.map((v) => [v.name, make(v)]));

export const grid = (fields) =>
  h(
    "div.fields",
    [...fields.values()].map((each) => each.element),
  );

/** The values that differ from those that the fields were set to, by name. */
export const changesIn = (fields) =>
  Object.fromEntries(
    [...fields].filter(([, each]) => each.changed()).map(([name, each]) => [name, each.read()]),
  );

/** Fields that are folded away. Its summary names those that are filled in. */
export function fold(title) {
  const [chosen, body] = [h("span.chosen"), h("div.fields")];
  let fields = new Map();
  function summarise() {
    const text = ({ selectedOptions, value }) => selectedOptions?.[0]?.text ?? value;
    const filled = [...fields.values()].filter(({ input }) => input.value.trim());
    const each = filled.map(({ label, input }) => `${label} ${text(input)}`);
    chosen.textContent = each.length ? `: ${each.join(", ")}` : "";
  }
  return {
    element: h("details", { oninput: summarise }, h("summary", h("span", title), chosen), body),
    show(latest) {
      fields = latest;
      fill(body, ...fields.values().map(({ element }) => element));
      summarise();
    },
  };
}

/** New fields take over what was typed in the old ones of their names. Call the result to focus. */
export function carryOver(old, fields) {
  const focused = [...old].find(([, { input }]) => input === document.activeElement)?.[0];
  for (const [name, { input }] of fields) input.value = old.get(name)?.input.value ?? "";
  return () => fields.get(focused)?.input.focus();
}

/** The values of the fields that are filled in, by name. */
export function valuesIn(fields) {
  const values = [...fields].map(([name, each]) => [name, each.read() ?? null]);
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

/** Every context parameter, and folded away, the others, which may be held fixed. */
export function contextFields(...extras) {
  const [measured, held] = [h("div.fields"), fold("Hold settings fixed")];
  let [fields, parameters] = [new Map(), []];
  return {
    elements: [measured, held.element],
    /** Follows the study's definition, and keeps what has been typed. */
    define(study) {
      if (JSON.stringify(study.parameters) === JSON.stringify(parameters)) return;
      const old = fields;
      parameters = study.parameters;
      fields = fieldsFor(parameters, (parameter) => settingField(parameter, parameter.context));
      const refocus = carryOver(old, fields);
      const { true: context = [], false: others = [] } = Object.groupBy(
        parameters,
        (p) => p.context,
      );
      fill(measured, ...context.map(({ name }) => fields.get(name).element), extras);
      held.show(fieldsFor(others, ({ name }) => fields.get(name)));
      refocus();
    },
    set(context) {
      for (const [name, value] of Object.entries(context)) fields.get(name)?.set(value);
    },
    read: () => valuesIn(fields),
  };
}
