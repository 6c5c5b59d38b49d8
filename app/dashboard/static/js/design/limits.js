// Constraints: a plain limit on one result, or a rule written as an expression.

import { changesIn, formOf, isBlank, newItem } from "./items.js";
import { EXPRESSION, NUMBER, TEXT, TICK, oneOf } from "./kinds.js";

const WORD = /[\p{L}_][\p{L}\p{N}_]*/u.source;
const PLAIN = new RegExp(`^(?!(and|or|not|in)$)${WORD}$`, "u");
// Quoted values, numbers and functions are matched too, so that they are passed over.
const TOKEN = new RegExp(
  `'[^']*'|"[^"]*"|\`(?:[^\`]|\`\`)+\`|\\d[\\w.]*|${WORD}(?:\\s*\\()?`,
  "gu",
);
const SIMPLE = /^(.+?) *(<=|>=) *(-?\d+(?:\.\d+)?)$/;

/** A name as an expression has to spell it. */
export const spelled = (name) => (PLAIN.test(name) ? name : `\`${name.replaceAll("`", "``")}\``);

const MOST_OFFERED = 50;

/** [expression, words] for each value of a setting that has a list of them. */
export function conditionsOn({ name, type, values = [] }) {
  if (!name) return [];
  if (type === "bool")
    return [
      [spelled(name), `${name} is yes`],
      [`not ${spelled(name)}`, `${name} is no`],
    ];
  const literal = (value) =>
    typeof value === "number" ? value : value.includes("'") ? `"${value}"` : `'${value}'`;
  return values
    .slice(0, MOST_OFFERED)
    .map((value) => [`${spelled(name)} == ${literal(value)}`, `${name} is ${value}`]);
}

export const renamedIn = (expression, before, after) =>
  expression.replace(TOKEN, (token) =>
    [spelled(before), `\`${before}\``].includes(token) ? spelled(after) : token,
  );

/** `results` are the names that a plain limit may be on. */
export function limitItem(text, safe, results) {
  const [, left, relation, amount] = text.match(SIMPLE) ?? [];
  const subject = results.find((name) => spelled(name) === left);
  const parts = subject ? { subject, relation, amount } : { rule: text };
  return newItem({ text, safe, ...parts }, { plain: Boolean(subject) });
}

const part = (key, label, kind, size) => ({
  key,
  label,
  kind,
  size,
  main: true,
  needed: true,
  when: (_, item) => item.plain === (key !== "rule"),
});

export const LIMIT = formOf(
  [
    part("subject", "Result", { ...TEXT, control: "result" }, "name"),
    part("relation", "Must be", oneOf({ "<=": "at most", ">=": "at least" }), "select"),
    part("amount", "Limit", NUMBER, "short"),
    { ...part("rule", "Rule", EXPRESSION, "rule"), example: "water + ethanol == 100" },
    { key: "safe", label: "Safety: never risk it", kind: TICK, main: true },
  ],
  (built, text, item) => {
    const complete = ["subject", "amount"].every((key) => !isBlank(text(key)) && key in built);
    const touched = changesIn(LIMIT, item).some(({ field }) => field.key !== "safe");
    if (!touched) return;
    const limit = complete && `${spelled(built.subject)} ${built.relation} ${built.amount}`;
    built.text = item.plain ? limit : built.rule;
  },
);
