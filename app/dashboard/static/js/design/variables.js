// The fields of a setting (a parameter) and of a result (an outcome).

import { counted } from "../format.js";
import { formOf } from "./items.js";
import * as kinds from "./kinds.js";

const { EXPRESSION, NUMBER, TEXT, TICK, oneOf } = kinds;
const MOST_ECHOED = 12;

const isRange = (text) => ["float", "int"].includes(text("type"));
const isList = (text) => ["categorical", "ordinal"].includes(text("type"));
const isChoice = (text) => text("type") === "categorical";
const isQuantity = (text) => isRange(text) || text("type") === "ordinal";
const isSet = (text) => !text("context");

/** Shows how the text was parted, which is where a missing space would go unseen. */
function echo(text, { base }) {
  const values = kinds.VALUES.parse(text("values"), { old: base.values });
  const advice = "Separate them with commas, or put one on each line.";
  if (!values.length) return advice;
  const amount = counted(values.length, typeof values[0] === "number" ? "number" : "name");
  const more = values.length > MOST_ECHOED ? " · …" : values.length === 1 ? `. ${advice}` : "";
  return `${amount}: ${values.slice(0, MOST_ECHOED).join(" · ")}${more}`;
}

const NAME = { key: "name", label: "Name", kind: TEXT, main: true, size: "name" };
const UNIT = { key: "unit", label: "Unit", kind: TEXT, main: true, size: "short" };
const bound = (key, label) => ({
  key,
  label,
  kind: NUMBER,
  main: true,
  size: "short",
  when: isRange,
});

const KINDS = {
  float: "Number",
  int: "Whole number",
  categorical: "Choice",
  ordinal: "Ordered levels",
  bool: "Yes or no",
};

const SETTING_FIELDS = [
  { ...NAME, example: "e.g. temperature" },
  { key: "type", label: "Kind", kind: oneOf(KINDS), main: true, size: "select" },
  bound("low", "Lowest"),
  bound("high", "Highest"),
  { ...bound("step", "Step"), example: "any" },
  {
    key: "values",
    label: "Values",
    kind: kinds.VALUES,
    main: true,
    size: "list",
    when: isList,
    hint: echo,
  },
  UNIT,
  { key: "context", label: "Measured, not set", kind: TICK, main: true },
  {
    key: "previous_value",
    label: "Its value in the trials so far",
    kind: kinds.SETTING,
    main: true,
    when: (_, item) => item.late,
  },
  {
    key: "log",
    label: "Logarithmic scale",
    kind: TICK,
    when: isRange,
    hint: "For a range over several powers of ten.",
  },
  {
    key: "active_if",
    label: "Used only if",
    kind: EXPRESSION,
    size: "wide",
    conditions: true,
    hint: "Insert a condition from the menu, such as one choice of another setting. Where it does not hold, this setting is left blank.",
  },
  {
    key: "prior.mean",
    label: "Best value that you expect",
    kind: NUMBER,
    when: (text) => isQuantity(text) && isSet(text),
    hint: "The search starts there. Your guess fades as results come in.",
  },
  {
    key: "prior.std",
    label: "Give or take",
    kind: NUMBER,
    when: (text) => isQuantity(text) && isSet(text),
    hint: "How far off that guess may well be: one standard deviation.",
  },
  {
    key: "max_move",
    label: "Largest move between runs",
    kind: NUMBER,
    when: (text) => isQuantity(text) && isSet(text),
    hint: "For an oven or a magnet that cannot jump.",
  },
  {
    key: "input_noise",
    label: "Scatter in production",
    kind: NUMBER,
    when: isQuantity,
    hint: "A standard deviation. The search then seeks settings that tolerate it.",
  },
  {
    key: "fidelity.target",
    label: "Value for the real experiment",
    kind: kinds.SETTING,
    when: isSet,
    hint: "Only if its other values are cheaper stand-ins, such as a simulation. Needs a cost.",
  },
  {
    key: "prior.weights",
    label: "Favourites",
    kind: kinds.WEIGHTS,
    when: (text) => !isRange(text) && isSet(text),
    example: "XPhos 3",
    hint: "A value and its weight on each line. Those left out have 1.",
  },
  {
    key: "smiles",
    label: "Structures",
    kind: kinds.STRUCTURES,
    size: "wide",
    when: isChoice,
    example: "ethanol CCO",
    hint: "Each value and its SMILES, a line each, so that untried molecules are predicted from similar ones. Two columns can be pasted from a spreadsheet.",
  },
  {
    key: "descriptors",
    label: "Properties",
    kind: kinds.DESCRIPTORS,
    size: "wide",
    when: isChoice,
    example: "solvent; polarity; boiling point\nTHF; 4.0; 66",
    hint: "Numbers that describe each value. Paste a table that has their names in its first row.",
  },
];

function markRenamed(built, { base, stored }) {
  if (stored && built.name !== base.name) built.renamed_from = base.name;
}

export const SETTING = formOf(SETTING_FIELDS, (built, _, item) => {
  markRenamed(built, item);
  if (item.stored || !built.values) return;
  // A running study keeps the structure, properties and weight of a value that is taken off the
  // list, for its old trials. A new one has no use for them.
  const { smiles, descriptors, prior } = item.base;
  const described = new Set(Object.keys({ ...smiles, ...descriptors, ...prior?.weights }));
  const gone = described.difference(new Set(built.values.map(String)));
  const without = (table) =>
    Object.fromEntries(Object.entries(table).filter(([value]) => !gone.has(value)));
  built.smiles &&= without(built.smiles);
  built.descriptors &&= without(built.descriptors);
  if (built.prior?.weights) built.prior = { ...built.prior, weights: without(built.prior.weights) };
});

const isNumber = (text) => text("_kind") !== "binary";

const GOALS = {
  maximize: "Maximise",
  minimize: "Minimise",
  target: "Hit a target",
  "": "Only record",
};

const RESULT_FIELDS = [
  { ...NAME, example: "e.g. yield" },
  {
    key: "_kind",
    label: "Kind",
    kind: oneOf({ number: "Number", binary: "Pass or fail", formula: "Calculated" }),
    from: ({ type, formula }) => (formula ? "formula" : (type ?? "number")),
    main: true,
    size: "select",
  },
  {
    key: "goal",
    label: "Goal",
    kind: oneOf(GOALS),
    main: true,
    size: "select",
    hint: (text) => !isNumber(text) && "Maximise for passes.",
  },
  { ...bound("target", "Target"), when: (text) => text("goal") === "target" },
  UNIT,
  {
    key: "formula",
    label: "Formula",
    kind: EXPRESSION,
    main: true,
    needed: true,
    size: "wide",
    example: "yield / time",
    when: (text) => text("_kind") === "formula",
  },
  {
    key: "low",
    label: "Least possible",
    kind: NUMBER,
    when: isNumber,
    hint: "Such as 0 for a yield. Predictions stay above it.",
  },
  {
    key: "high",
    label: "Most possible",
    kind: NUMBER,
    when: isNumber,
    hint: "Such as 100. A result far beyond it is pointed out.",
  },
  {
    key: "tolerance",
    label: "Tolerance",
    kind: { ...NUMBER, format: (value) => String(value || "") },
    when: isNumber,
    hint: "By how much it may miss a limit.",
  },
];

export const RESULT = formOf(RESULT_FIELDS, (built, text, item) => {
  markRenamed(built, item);
  built.type = isNumber(text) ? "number" : "binary";
  // Leaving out the default would count as a change.
  if (!isNumber(text) && item.base.tolerance === 0) built.tolerance = 0;
});
