// Inputs for numbers and settings. A blank one reads as null, never as 0.

import { fill, h } from "./dom.js";
import { SIGNS, isBinary, setting, titleOf } from "./format.js";

// A decimal comma passes, unless it could also part thousands. `type="number"` is no help here:
// some browsers drop the comma as it is typed, and read 1,5 as 15.
const NUMBER = /^[+-]?(?![1-9]\d{0,2},\d{3}$)(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const BOUND = /^(?:([<≤]=?)|([>≥]=?))?\s*(.*)$/s;
const VERDICTS = ["Fail", "Pass"];

function field(label, input, read, write) {
  const element = h("label.field", h("span", label), input);
  const changed = () => read() !== initial;
  let initial = null;
  return {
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
  const read = () => (input.value.trim() || input.required ? numberIn(input, label) : null);
  return field(label, input, read, (value) => (input.value = value ?? ""));
}

function numberIn(input, label, text = input.value.trim()) {
  const value = Number(text.replace(",", "."));
  if (NUMBER.test(text) && Number.isFinite(value)) return value;
  input.focus();
  throw new Error(`${label} takes a number such as 1250 or 0.75, not "${input.value.trim()}".`);
}

/** Holds a trial's result: a pass or a fail, or a number that may follow < or >. */
export function outcomeField(outcome, { outcomes, censored }) {
  const [label, value, side] = [titleOf(outcome), outcomes[outcome.name], censored[outcome.name]];
  if (isBinary(outcome)) {
    const verdicts = choiceField({ ...outcome, values: [1, 0] }, false, (v) => VERDICTS[v]);
    return { ...verdicts.set(value), side: () => null };
  }
  // Not `inputmode="decimal"`, whose keyboard on a tablet has no < or >.
  const input = h("input", { autocomplete: "off" });
  const parts = () => input.value.trim().match(BOUND);
  const sideNow = () => (parts()[1] ? "below" : parts()[2] ? "above" : undefined);
  const read = () => (input.value.trim() ? numberIn(input, label, parts()[3]) : null);
  const write = (number) => (input.value = number === null ? "" : (SIGNS[side] ?? "") + number);
  const plain = field(label, input, read, write).set(value);
  return { ...plain, side: sideNow, changed: () => plain.changed() || sideNow() !== side };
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

function choiceField(parameter, required, text = (value) => setting(parameter, value)) {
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
  return field(titleOf(parameter), select, () => values[select.selectedIndex], write);
}

export function settingField(parameter, required) {
  const { type, values, low, high } = parameter;
  // What was really run may lie between the levels of a numeric ordinal.
  const levels = type === "ordinal" && typeof values[0] === "number";
  if (type === "bool" || (values && !levels)) return choiceField(parameter, required);
  const placeholder = levels ? values.slice(0, 10).join(" / ") : `${low} to ${high}`;
  return numberField(titleOf(parameter), { required, placeholder });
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

/** Every context parameter, and folded away, the others, which may be held fixed. */
export function contextFields(...extras) {
  const [measured, held] = [h("div.fields"), h("div.fields")];
  const more = h("details", h("summary", "Hold settings fixed"), held);
  let [fields, parameters] = [new Map(), []];
  return {
    elements: [measured, more],
    /** Follows the study's definition, and keeps what has been typed. */
    define(study) {
      if (JSON.stringify(study.parameters) === JSON.stringify(parameters)) return;
      const old = fields;
      const focused = [...old].find(([, { input }]) => input === document.activeElement)?.[0];
      parameters = study.parameters;
      fields = fieldsFor(parameters, (parameter) => settingField(parameter, parameter.context));
      for (const [name, { input }] of fields) input.value = old.get(name)?.input.value ?? "";
      const elements = (context) =>
        parameters.filter((p) => p.context === context).map((p) => fields.get(p.name).element);
      fill(measured, elements(true), extras);
      fill(held, elements(false));
      fields.get(focused)?.input.focus();
    },
    set(context) {
      for (const [name, value] of Object.entries(context)) fields.get(name)?.set(value);
    },
    read() {
      const values = [...fields].map(([name, each]) => [name, each.read() ?? null]);
      return Object.fromEntries(values.filter(([, value]) => value !== null));
    },
  };
}
