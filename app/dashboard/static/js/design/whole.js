// The fields that belong to the study as a whole, by the section that shows them.

import { formOf } from "./items.js";
import { EXPRESSION, NUMBER, PROSE, TEXT, TEXTS, scaled } from "./kinds.js";
import { METHOD_FIELDS, finishMethod } from "./method.js";

const isNew = (_, item) => !item.stored;

export const ABOUT = [
  {
    key: "title",
    label: "Title",
    kind: TEXT,
    size: "double",
    example: "e.g. Suzuki coupling of 4-bromoanisole",
  },
  { key: "tags", label: "Tags", kind: TEXTS, size: "double", example: "e.g. suzuki, project 12" },
  { key: "description", label: "Description", kind: PROSE, size: "wide" },
];

export const SAFETY = [
  {
    key: "safe.confidence",
    label: "Certainty of the safety limits (%)",
    kind: scaled(0.01),
    example: "99",
    hint: "The search needs one safe result to start from. This is statistics, and no interlock.",
  },
];

export const BUDGET = [
  { key: "stop.max_trials", label: "Experiments allowed", kind: NUMBER, example: "no limit" },
  {
    key: "stop.polish",
    label: "Of those, for fine-tuning",
    kind: { ...NUMBER, format: (value) => String(value || "") },
    hint: "The last ones stay close to the best result.",
  },
  {
    key: "expire_after",
    label: "Give up on a run after (hours)",
    kind: scaled(3600),
    example: "never",
    hint: "A late result still counts.",
  },
  {
    key: "cost",
    label: "Cost of an experiment",
    kind: EXPRESSION,
    size: "double",
    example: "20 + 900 * loading",
    hint: "In money or time. The search then seeks the most gain for the cost.",
  },
  {
    key: "stop.max_cost",
    label: "Budget",
    kind: NUMBER,
    example: "no limit",
    hint: "In the units of that cost.",
  },
  {
    key: "stop.patience",
    label: "Advise stopping after",
    kind: NUMBER,
    example: "default",
    hint: "So many results without progress.",
  },
  {
    key: "stop.ftol",
    label: "Least gain that is progress (%)",
    kind: scaled(0.01),
    example: "default",
    hint: "Of the spread of the results.",
  },
];

export const SOURCES = [
  {
    key: "learn_from",
    label: "Learn from",
    size: "wide",
    kind: { control: "studies", blank: [], format: (names) => names, parse: (names) => names },
  },
];

export const FOR_PROGRAMS = [
  {
    key: "name",
    label: "Short name",
    kind: TEXT,
    when: isNew,
    example: "made from the title",
    hint: "For links, file names and programs. It cannot be changed later.",
  },
  {
    key: "seed",
    label: "Random seed",
    kind: NUMBER,
    when: isNew,
    example: "drawn at random",
    hint: "The same seed and the same results give the same suggestions.",
  },
];

export const STUDY = formOf(
  [...ABOUT, ...SAFETY, ...BUDGET, ...SOURCES, ...FOR_PROGRAMS, ...METHOD_FIELDS],
  (built, text) => {
    finishMethod(built, text);
    built.stop ??= {};
    built.tags ??= [];
  },
);

const LONGEST_NAME = 60;

/** Any title gives a name that is free, and that a key for the studies like `pattern` may use. */
export function nameFor(title, taken, pattern) {
  const letters = title
    .toLowerCase()
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "");
  const stem =
    letters
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, LONGEST_NAME) ?? "study";
  for (let count = 1; ; count++) {
    const own = count > 1 ? `${stem}-${count}` : stem;
    const name = pattern?.includes("*") ? pattern.replace("*", own).replaceAll("*", "") : own;
    if (!taken.includes(name)) return name;
  }
}
