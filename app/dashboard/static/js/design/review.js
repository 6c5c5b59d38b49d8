// Before a change is saved: what it alters, and what it will do to the study's trials.

import { call, get, pathOf } from "../api.js";
import { button, h, openDialog } from "../dom.js";
import { count, counted } from "../format.js";
import { form } from "../forms.js";
import { plainWords } from "../plain.js";
import { obstacleText } from "../standing.js";
import { FORMS, definitionIn, isUnused, nameOf } from "./draft.js";
import { changesIn, same } from "./items.js";
import { VALUES } from "./kinds.js";
import { STUDY } from "./whole.js";

const MOST_NAMED = 8;
const LONGEST_TEXT = 80;

function trialsText(ids) {
  const rest = ids.length - MOST_NAMED;
  const named = ids.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${count(rest)} more` : "");
  return `${ids.length === 1 ? "trial" : "trials"} ${named}`;
}

function shown({ kind }, text) {
  if (typeof text === "boolean") return text ? "yes" : "no";
  const words = kind.options?.find(([value]) => value === text)?.[1] ?? [text].flat().join(", ");
  const line = words.trim().replaceAll("\n", ", ") || "none";
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line;
}

/** For a list, what comes and goes, which two long lists would hide. */
function difference({ field, before, after }, { base }) {
  const whole = `${shown(field, before)} → ${shown(field, after)}`;
  if (field.kind !== VALUES) return whole;
  const [old, now] = [base.values, VALUES.parse(after, { old: base.values })].map(
    (values) => new Set(values),
  );
  const some = (verb, values) =>
    values.size ? [`${verb} ${shown(field, [...values].join(" · "))}`] : [];
  const parts = [
    ...some("adds", now.difference(old)),
    ...some("no longer suggests", old.difference(now)),
  ];
  return parts.join("; ") || whole;
}

const edits = (fields, item, prefix = "") =>
  changesIn(fields, item).map(
    (change) => `${prefix}${change.field.label}: ${difference(change, item)}`,
  );

function alterations(draft, definition) {
  const variables = ["parameters", "outcomes"].flatMap((list) => {
    const items = draft[list].filter((item) => !isUnused(item));
    const kept = new Set(items.filter((item) => item.stored).map((item) => item.base.name));
    const names = new Set(items.map(nameOf));
    const gone = draft.original[list].filter(({ name }) => !kept.has(name) && !names.has(name));
    return [
      ...items.flatMap((item) =>
        item.stored ? edits(FORMS[list], item, `${item.base.name} · `) : `Adds ${nameOf(item)}`,
      ),
      ...gone.map(
        ({ name }) =>
          `Removes ${name}. Its values stay in old trials and exports, but the model no longer uses them`,
      ),
    ];
  });
  const limitsOf = ({ constraints, safe }) =>
    new Set([
      ...constraints.map((text) => `the limit ${text}`),
      ...(safe?.constraints ?? []).map((text) => `the safety limit ${text}`),
    ]);
  const [before, after] = [draft.original, definition].map(limitsOf);
  const { candidates } = definition;
  return [
    ...edits(STUDY, draft.study),
    ...variables,
    ...before
      .difference(after)
      .values()
      .map((limit) => `Removes ${limit}`),
    ...after
      .difference(before)
      .values()
      .map((limit) => `Adds ${limit}`),
    candidates === null && "No longer chooses from a list",
    candidates && `Chooses from a new list of ${counted(candidates.length, "experiment")}`,
  ].filter(Boolean);
}

function consequences({ effects, warnings }) {
  const { rewritten, ruled_out, ruled_in, pending, best_before, best_after } = effects;
  const reasons = (obstacles) =>
    h(
      "ul",
      obstacles.map((each) => h("li", `${obstacleText(each)}: ${trialsText(each.ids)}`)),
    );
  const total = (obstacles) => obstacles.reduce((sum, { ids }) => sum + ids.length, 0);
  const best = (ids) => (ids.length ? trialsText(ids) : "none");
  return [
    pending.length > 0 && [
      `${counted(total(pending), "pending trial")} should then not be run. A result can still be entered.`,
      reasons(pending),
    ],
    ruled_out.length > 0 && [
      `${counted(total(ruled_out), "result")} will still teach the model, but can no longer be the best.`,
      reasons(ruled_out),
    ],
    ruled_in.length > 0 &&
      `${counted(ruled_in.length, "result")} will be within the limits again: ${trialsText(ruled_in)}.`,
    !same(best_before, best_after) &&
      `The best changes from ${best(best_before)} to ${best(best_after)}.`,
    rewritten > 0 && `${counted(rewritten, "trial")} will carry the new names and values.`,
    ...warnings.map((each) => plainWords(each)),
  ].filter(Boolean);
}

/** The parts of the study that the amendment replaces, as the service has them now. */
async function replaced(study, amendment) {
  const now = definitionIn(await get(pathOf(study)));
  return Object.keys(amendment).map((key) => now[key]);
}

/** `preview` is the service's answer to a dry run, and `saved()` runs once it is done for real. */
export async function openReview(draft, definition, amendment, preview, saved) {
  const study = draft.original;
  const seen = await replaced(study, amendment);
  const overtaken = !same(
    seen,
    Object.keys(amendment).map((key) => study[key]),
  );
  async function save() {
    if (!same(seen, await replaced(study, amendment)))
      throw new Error("The study has just been changed elsewhere. Go back, and review it again.");
    await call("PATCH", pathOf(study), { body: amendment });
    saved();
  }
  const list = (items) =>
    h(
      "ul",
      items.map((item) => h("li", item)),
    );
  const effects = consequences(preview);
  const review = form(
    "Save the change",
    save,
    overtaken &&
      h(
        "p.error",
        "Someone else has changed the same part of the study since you began. Saving undoes their change. To see it, go back and discard yours.",
      ),
    h("section.review", h("h3", "What changes"), list(alterations(draft, definition))),
    h(
      "section.review",
      h("h3", "What it does to the trials"),
      list([
        ...effects,
        effects.length ? "No result is lost." : "Nothing: every trial stays as it is.",
      ]),
    ),
  );
  const dialog = openDialog("Review the change", review);
  review.append(
    h(
      "div.actions",
      review.lastChild,
      button("Go back", () => dialog.close()),
    ),
  );
}
