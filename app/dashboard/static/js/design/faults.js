// Which field of the form a refusal is about.

import { plainWords } from "../plain.js";
import { applies, isBlank, textsOf } from "./items.js";
import { STUDY } from "./whole.js";

const ROW = /^\/(?:parameters|outcomes|(?:safe\/)?constraints)\/\d+/;
const SECTIONS = {
  parameters: "parameters",
  outcomes: "outcomes",
  constraints: "limits",
  candidates: "candidates",
  candidate_labels: "candidates",
};
const EMPTY = {
  "/parameters": "Name at least one setting.",
};

/** A refusal's faults, in the shape that `assemble` gives its own. */
export function faultsIn({ kind, problem }, draft, { definition, places }) {
  const whole = { form: STUDY, item: draft.study };
  const errors =
    kind === "name-taken" ? [{ pointer: "/name", detail: problem.detail }] : problem.errors;
  return errors.map(({ pointer, detail }) => {
    const [row = ""] = pointer.match(ROW) ?? [];
    const { form, item } = places.get(row) ?? whole;
    const path = pointer.slice(row.length).split("/").slice(1);
    const text = plainWords(detail);
    if (item === draft.study && Object.hasOwn(SECTIONS, path[0])) {
      const missing = definition[path[0]]?.length === 0 && EMPTY[pointer];
      const entry = path[0] === "candidates" && path[1] ? `Entry ${Number(path[1]) + 1}: ` : "";
      return { section: SECTIONS[path[0]], text: missing || entry + text, missing };
    }
    if (path[0] === "previous_value") item.late = true; // which shows that field
    const field = fieldAt(form, item, path.join("."), detail);
    return field ? { item, key: field.key, text } : { section: "whole", text };
  });
}

/** A fault of several fields goes to one that its detail names, and to a blank one first. */
function fieldAt(form, item, path, detail) {
  const text = textsOf(form, item);
  const shown = form.fields.filter((field) => applies(field, text, item));
  const exact = shown.find(({ key }) => `${path}.`.startsWith(`${key}.`));
  if (exact) return exact;
  const within = shown.filter(({ key }) => !path || key.startsWith(`${path}.`));
  const position = ({ key }) => detail.search(new RegExp(`(^|")${key.split(".").at(-1)}\\b`));
  const named = within.filter((field) => position(field) >= 0);
  const filled = ({ key }) => !isBlank(text(key));
  if (named.length) return named.find((field) => !filled(field)) ?? named[0];
  if (form === STUDY && !(path && within.length)) return null;
  return within.find(filled) ?? within[0] ?? shown[0];
}
