// A study while it is edited, and the definition that it stands for.

import { candidatesOf } from "./candidates.js";
import { build, isBlank, newItem, same, textsOf } from "./items.js";
import { LIMIT, limitItem, renamedIn } from "./limits.js";
import { RESULT, SETTING } from "./variables.js";
import { STUDY } from "./whole.js";

export const FORMS = { parameters: SETTING, outcomes: RESULT, limits: LIMIT };

// What the service says about a study, beside its definition.
const STANDING = [
  "candidate_count",
  "counts",
  "spent_cost",
  "convergence",
  "trust_region",
  "created_at",
  "warnings",
];

const without = (object, keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/** Without nulls, and without the instructions that an earlier change left behind. */
export function definitionIn(study) {
  const given = JSON.parse(
    JSON.stringify(without(study, STANDING), (_, value) => value ?? undefined),
  );
  const settled = (variable) => without(variable, ["renamed_from", "previous_value"]);
  return {
    ...given,
    parameters: given.parameters.map(settled),
    outcomes: given.outcomes.map(settled),
  };
}

/** `known` is the name that the draft's expressions use for it. */
export const variableItem = (base, more) => newItem(base, { known: base.name, ...more });

/** `stored` says that the definition is that of a study which is to be changed. */
export function draftOf(definition, stored = false) {
  const { parameters, outcomes, constraints = [], safe, ...rest } = definition;
  const results = outcomes.filter(({ type }) => type !== "binary").map(({ name }) => name);
  const limits = (texts, isSafe) => texts.map((text) => limitItem(text, isSafe, results));
  return {
    study: newItem({ ...rest, safe }, { stored }),
    parameters: parameters.map((each) => variableItem(each, { stored })),
    outcomes: outcomes.map((each) => variableItem(each, { stored })),
    limits: [...limits(constraints, false), ...limits(safe?.constraints ?? [], true)],
    original: stored ? definition : null,
  };
}

export const blankDraft = () =>
  draftOf({ parameters: [{ type: "float" }], outcomes: [{ goal: "maximize" }] });

export const nameOf = (item) => (item.typed.name ?? item.base.name ?? "").trim();

export const variablesOf = (draft) => [...draft.parameters, ...draft.outcomes];

const MENUS = ["type", "_kind", "goal", "context", "relation"];

/** A row that was added and never filled in is no part of the study. */
export const isUnused = ({ base, typed }) =>
  !(base.name || base.text) &&
  Object.entries(typed).every(([key, text]) => MENUS.includes(key) || isBlank(text));

/** Each item with its form. */
const itemsOf = (draft) => [
  [STUDY, draft.study],
  ...Object.entries(FORMS).flatMap(([list, form]) => draft[list].map((item) => [form, item])),
];

/** Makes limits and formulas follow a variable's new name. Returns the items that it changed. */
export function followName(draft, variable) {
  const [before, after] = [variable.known, nameOf(variable)];
  const taken = variablesOf(draft).some((each) => each !== variable && each.known === after);
  if (!after || taken) return [];
  variable.known = after;
  const changed = [];
  for (const [form, item] of before ? itemsOf(draft) : []) {
    for (const { key, kind } of form.fields) {
      if (kind.control !== "expression" && kind.control !== "result") continue;
      const old = textsOf(form, item)(key);
      const named = old === before ? after : old;
      const text = kind.control === "result" ? named : renamedIn(old, before, after);
      if (text !== old) changed.push(item);
      if (text !== old) item.typed[key] = text;
    }
  }
  return changed;
}

/**
 * `{definition, faults, places}`. A fault is `{item, key, text}`, or `{section, text}`. `places`
 * has the form and item behind each row's pointer.
 */
export function assemble(draft) {
  const places = new Map();
  let faults = [];
  const built = (form, item) =>
    build(form, item, ({ key }, text) => faults.push({ item, key, text }));
  const rows = (list) =>
    draft[list].filter((item) => !isUnused(item)).map((item) => [item, built(FORMS[list], item)]);
  const placed = (pointer, form, pairs) =>
    pairs.map(([item, value], index) => places.set(`${pointer}/${index}`, { form, item }) && value);

  const { safe, ...definition } = built(STUDY, draft.study);
  definition.parameters = placed("/parameters", SETTING, rows("parameters"));
  definition.outcomes = placed("/outcomes", RESULT, rows("outcomes"));
  const limits = rows("limits").filter(([, { text }]) => text);
  const texts = (pointer, isSafe) =>
    placed(
      pointer,
      LIMIT,
      limits.filter(([, limit]) => limit.safe === isSafe),
    ).map(({ text }) => text);
  definition.constraints = texts("/constraints", false);
  const guarded = texts("/safe/constraints", true);
  if (guarded.length) definition.safe = { ...safe, constraints: guarded };
  else faults = faults.filter(({ key }) => key !== "safe.confidence"); // its field is hidden
  try {
    Object.assign(definition, candidatesOf(draft, definition));
  } catch (failure) {
    faults.push({ section: "candidates", text: failure.message });
  }
  return { definition, faults, places };
}

/** The fields that differ, so that a change leaves alone what others have changed elsewhere. */
export function amendmentOf({ original }, definition) {
  const keys = new Set([...Object.keys(original), ...Object.keys(definition)]);
  const changed = keys
    .values()
    .filter((key) => !["name", "seed"].includes(key) && !same(original[key], definition[key]));
  return Object.fromEntries(changed.map((key) => [key, definition[key] ?? null]));
}
