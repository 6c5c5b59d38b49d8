// The list of experiments that a study may choose from, if it has one.
//
// `draft.candidates` is `{source}` for a list that is attached to the draft, null for none, and
// absent while a study that is being changed keeps what it has.

import { button, fill, h } from "../dom.js";
import { counted } from "../format.js";
import { pointsIn, proposalFor, sheetPicker } from "./sheets.js";
import { attach, attached } from "./storage.js";

export function useCandidates(draft, source, points) {
  attach(draft, "points", points);
  draft.candidates = points && { source, count: points.length };
}

/** For each column of the list, the variable that it belongs to: by today's name, or its first. */
function ownersOf(columns, draft, { parameters, outcomes }) {
  const today = new Map([...parameters, ...outcomes].map((each) => [each.name, each]));
  const first = [...draft.parameters, ...draft.outcomes].map(({ base, known }) => [
    base.name,
    today.get(known),
  ]);
  const loose = [...today].map(([name, each]) => [name?.toLowerCase(), each]);
  const owners = new Map([...loose, ...first, ...today].filter(([, each]) => each));
  return columns.map((column) => [column, owners.get(column) ?? owners.get(column.toLowerCase())]);
}

/** The fields of the definition. Columns that are no setting or result become labels. */
export function candidatesOf(draft, definition) {
  if (draft.candidates === undefined) return {};
  if (!draft.candidates) return { candidates: null, candidate_labels: [] };
  const points = attached(draft, "points");
  if (!points) throw new Error("The list was too long to keep over a reload. Choose it again.");
  const columns = [...new Set(points.values().flatMap(Object.keys))];
  const owners = ownersOf(columns, draft, definition);
  const isListed = (owner) =>
    definition.parameters.includes(owner) && !owner.context && !owner.fidelity;
  const used = owners.filter(([, owner]) => !owner || isListed(owner));
  // A column of numbers may be meant as names, such as the compounds 1 to 12.
  const cell = (value, owner) =>
    value != null && (owner ? typeof owner.values?.[0] === "string" : typeof value === "boolean")
      ? String(value)
      : (value ?? null);
  const entry = (point) =>
    used.map(([column, owner]) => [owner?.name ?? column, cell(point[column], owner)]);
  return {
    candidates: points.map((point) => Object.fromEntries(entry(point))),
    candidate_labels: used.filter(([, owner]) => !owner).map(([column]) => column),
  };
}

/** `stored` is how many the study has now. */
export function candidatesView(draft, editor, stored) {
  const [status, chosen] = [h("p.actions"), h("span.chosen")];
  const use = (...list) => {
    useCandidates(draft, ...list);
    editor.rearranged();
  };
  const picker = sheetPicker("File with the list", async (file, options) => {
    const proposal = await proposalFor(file, options, true);
    use(file.name, pointsIn(proposal));
    return proposal;
  });
  const remove = button("Do without the list", () => {
    use(null, null);
    picker.field.lastChild.value = "";
    picker.field.lastChild.focus();
  });
  const element = h(
    "details",
    h("summary", h("span", "Choose only from a list of experiments"), chosen),
    h(
      "p.hint",
      "For a library of compounds or a set of plates in stock. The file has a row for each, and a column for each setting. Other columns, such as a catalogue number, are shown with each suggestion.",
    ),
    status,
    picker.field,
    picker.notes,
  );
  function update() {
    const { source, count } =
      draft.candidates === undefined ? { count: stored } : (draft.candidates ?? {});
    chosen.textContent = count ? `: ${counted(count, "experiment")}` : "";
    fill(
      status,
      Boolean(count) && [
        h("span", `${counted(count, "experiment")}${source ? ` from ${source}` : ""}`),
        remove,
      ],
    );
  }
  update();
  return { element, update };
}
