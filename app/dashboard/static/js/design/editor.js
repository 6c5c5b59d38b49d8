// The form for a study's definition, section by section.

import { button, card, h } from "../dom.js";
import { candidatesView } from "./candidates.js";
import { checker } from "./checking.js";
import { fieldsView, foldedView } from "./controls.js";
import { followName, nameOf, variableItem, variablesOf } from "./draft.js";
import { sheetView } from "./importing.js";
import { build, newItem, textsOf } from "./items.js";
import { LIMIT, conditionsOn } from "./limits.js";
import { METHOD_FIELDS } from "./method.js";
import { rowsView } from "./rows.js";
import { RESULT, SETTING } from "./variables.js";
import { ABOUT, BUDGET, FOR_PROGRAMS, SAFETY, SOURCES, STUDY } from "./whole.js";

const RULES = [
  ["A mixture", "water + ethanol == 100"],
  ["A limit on two settings", "temperature * time <= 600"],
  ["A combination to avoid", "not (solvent == 'THF' and temperature > 60)"],
  ["At most two ingredients", "nonzero(a, b, c, d) <= 2"],
  ["None, or a weighable amount", "zinc == 0 or zinc >= 0.05"],
];

/**
 * `studies` are the others, and `current` is the study as it stands if it is being changed.
 * `name()` gives a new study its name, and `onEdit()` hears of every edit.
 */
export function editorFor(draft, { studies, current, name, onEdit }) {
  const named = (items) => [...new Set(items.map(nameOf))].filter(Boolean);
  const editor = {
    studies,
    names: () => named(variablesOf(draft)),
    results: () => named(draft.outcomes.filter((o) => textsOf(RESULT, o)("_kind") !== "binary")),
    conditions: (own) =>
      draft.parameters
        .filter((item) => item !== own)
        .flatMap((item) => conditionsOn(build(SETTING, item, () => {}))),
    left: (item, key) => checks.left(item, key),
    changed(item, key) {
      const touched = key === "name" && item !== draft.study ? followName(draft, item) : [];
      for (const each of [item, ...touched]) viewsOf(each).forEach((view) => view.update());
      updateShared();
    },
    rearranged() {
      for (const list of lists) list.arrange();
      [...whole, candidates, sheet].forEach((view) => view?.update());
      updateShared();
    },
  };

  /** What depends on other rows. */
  function updateShared() {
    for (const view of limits.views.values()) view.update();
    showSafety();
    checks.soon();
    onEdit();
  }

  const settings = rowsView("parameters", "Setting", draft, editor);
  const results = rowsView("outcomes", "Result", draft, editor);
  const limits = rowsView("limits", "Limit", draft, editor);
  const lists = [settings, results, limits];
  const open = (fields) => fieldsView(fields, STUDY, draft.study, editor);
  const folded = (title, fields, isListed) =>
    foldedView(title, fields, STUDY, draft.study, editor, isListed);
  const [about, safety] = [open(ABOUT), open(SAFETY)];
  const folds = [
    folded("Budget and stopping", BUDGET, ({ key }) => key !== "stop.ftol"),
    folded("Earlier studies", SOURCES),
    folded("Search method", METHOD_FIELDS, () => false),
    folded("For programs", FOR_PROGRAMS),
  ];
  const whole = [about, safety, ...folds];
  const candidates = candidatesView(draft, editor, current?.candidate_count);
  const sheet = draft.address === "new" ? sheetView(draft, editor) : null;
  const viewsOf = (item) =>
    item === draft.study ? whole : lists.flatMap(({ views }) => views.get(item) ?? []);
  const showSafety = () =>
    (safety.element[0].hidden = !draft.limits.some((item) => textsOf(LIMIT, item)("safe")));

  const slot = () => h("p.fault.section-fault", { tabindex: -1 });
  const sections = {
    parameters: slot(),
    outcomes: slot(),
    limits: slot(),
    candidates: slot(),
    whole: slot(),
  };
  function find(item, key) {
    const views = viewsOf(item);
    for (const view of views) view.update();
    return views
      .values()
      .map((view) => view.find(key))
      .find(Boolean);
  }
  const checks = checker(draft, { find, sections, name });
  candidates.element.append(sections.candidates);

  // The trials and candidates that a study has already need a value for a new setting.
  const late = Boolean(
    current && (current.candidate_count || Object.values(current.counts).some(Boolean)),
  );
  const addLimit = (plain) => {
    const base = plain ? { subject: editor.results().at(-1), relation: "<=" } : {};
    limits.add(newItem({ safe: false, ...base }, { plain }));
  };
  const section = (title, hint, rows, fault, ...buttons) =>
    card(title, null, h("p.hint", hint), rows.element, fault, h("div.actions", buttons, rows.undo));
  const limitsCard = section(
    "Limits",
    "Optional. A rule between settings holds for every suggestion. A limit on a result is learned, and an experiment may miss it unless it is marked for safety.",
    limits,
    sections.limits,
    button("Add a limit on a result", () => addLimit(true)),
    button("Add a rule", () => addLimit(false)),
  );
  const examples = RULES.map(([what, rule]) => h("div", h("dt", what), h("dd", h("code", rule))));
  limitsCard.append(
    ...safety.element,
    h("details.help", h("summary", "How to write a rule"), h("dl.examples", examples)),
  );
  const element = h(
    "div.stack",
    card("About", null, about.element),
    section(
      "Settings",
      "What you can change from one experiment to the next. With a step, such as 0.5, suggestions are amounts that you can really set. Tick “Measured, not set” for what you can only read off, such as the humidity: it is asked for before each suggestion, and needs no range.",
      settings,
      sections.parameters,
      button("Add a setting", () => settings.add(variableItem({ type: "float" }, { late }))),
    ),
    section(
      "Results",
      "What you measure, and what you want of it. With several goals, the search finds the best trade-offs.",
      results,
      sections.outcomes,
      button("Add a result", () => results.add(variableItem({}))),
    ),
    limitsCard,
    card(
      "More options",
      null,
      folds.slice(0, 2).map((fold) => fold.element),
      candidates.element,
      folds.slice(2).map((fold) => fold.element),
      sections.whole,
    ),
  );
  showSafety();
  return { element, sheet, checks };
}
