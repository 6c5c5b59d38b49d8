// Starting from a spreadsheet: its columns become rows of the form, and its rows become trials.

import { call, pathOf } from "../api.js";
import { fill, h, notify, table } from "../dom.js";
import { counted, setting } from "../format.js";
import { plainWords } from "../plain.js";
import { openUpload } from "../upload.js";
import { useCandidates } from "./candidates.js";
import { isUnused, nameOf, variableItem, variablesOf } from "./draft.js";
import { limitItem } from "./limits.js";
import { pointsIn, proposalFor, sheetPicker } from "./sheets.js";
import { attach, attached } from "./storage.js";

const ROLES = { parameter: "A setting", outcome: "A result", note: "A note" };
const LISTS = { parameter: "parameters", outcome: "outcomes" };

function fileOf(draft) {
  const bytes = draft.sheet && attached(draft, "file");
  return bytes && new File([Uint8Array.fromBase64(bytes)], draft.sheet.name);
}

const roleOf = (draft, { header }) =>
  Object.keys(LISTS).find((role) => draft[LISTS[role]].some((item) => item.header === header)) ??
  "note";

/** A row that the user has made under the column's name is kept, and takes the column. */
function assign(draft, column, role) {
  for (const [each, list] of Object.entries(LISTS)) {
    const isOwn = (item) => item.header === column.header;
    if (each !== role) {
      draft[list] = draft[list].filter((item) => !isOwn(item));
      continue;
    }
    const made = draft[list].find(
      (item) => isOwn(item) || (!item.header && nameOf(item) === column.name),
    );
    const item = made ?? variableItem(column[role]);
    // Ready for a change of its kind to a list.
    if (!made && role === "parameter" && column.levels)
      item.base = { ...item.base, values: column.levels };
    item.header = column.header;
    if (!made) draft[list] = [...draft[list].filter((other) => !isUnused(other)), item];
  }
}

/** Rows that an earlier file gave go, unless they have been edited. */
function adopt(draft, proposal) {
  const isEdited = (item) => !item.header || Object.keys(item.typed).length > 0;
  for (const list of [...Object.values(LISTS), "limits"])
    draft[list] = draft[list].filter(isEdited);
  const headers = new Set(proposal.columns.map(({ header }) => header));
  for (const item of variablesOf(draft)) if (!headers.has(item.header)) delete item.header;
  for (const column of proposal.columns) {
    if (roleOf(draft, column) === "note") assign(draft, column, column.role);
  }
  const mixture = (text) => ({ ...limitItem(text, false, []), header: text });
  draft.limits.push(...proposal.definition.constraints.map(mixture));
}

export function sheetView(draft, editor) {
  const found = h("div.stack");
  let menus = [];

  async function take(file, options) {
    const proposal = await proposalFor(file, options);
    attach(draft, "file", (await file.bytes()).toBase64());
    if (draft.sheet?.listed) useCandidates(draft, null, null);
    draft.sheet = {
      name: file.name,
      options: { ...options, sheet: proposal.sheet },
      proposal,
      wanted: true,
    };
    draft.study.typed.title ||= file.name.replace(/\.\w+$/, "").replaceAll("_", " ");
    adopt(draft, proposal);
    show();
    editor.rearranged();
    return proposal;
  }

  function tick(key, label, then = () => {}) {
    const input = h("input", { type: "checkbox", checked: draft.sheet[key] });
    input.addEventListener("change", async () => {
      draft.sheet[key] = input.checked;
      await then(input);
      editor.rearranged();
    });
    return h("label", input, label);
  }

  async function list(input) {
    try {
      const proposal =
        input.checked && (await proposalFor(chosenFile(draft), draft.sheet.options, true));
      useCandidates(draft, draft.sheet.name, input.checked ? pointsIn(proposal) : null);
    } catch (failure) {
      input.checked = draft.sheet.listed = false;
      notify("The rows could not be listed", [failure.message]);
    }
  }

  /** A word among a column's numbers. Unless it is given a meaning, the cell counts as blank. */
  function wordField({ header }, word) {
    const key = JSON.stringify([header, word]);
    const oninput = ({ target }) => {
      draft.meanings = { ...draft.meanings, [key]: target.value.trim() };
      editor.rearranged();
    };
    const input = h("input", { value: draft.meanings?.[key], placeholder: "no value", oninput });
    return h("label.field", h("span", `${header}: read "${word}" as`), input);
  }

  function show() {
    const { name, proposal } = draft.sheet;
    menus = proposal.columns.map((column) => {
      const roles = Object.entries(ROLES).filter(([role]) => role === "note" || column[role]);
      const menu = h(
        "select",
        { "aria-label": `Column ${column.header}` },
        roles.map(([role, words]) => new Option(words, role)),
      );
      menu.addEventListener("change", () => {
        assign(draft, column, menu.value);
        editor.rearranged();
      });
      return [menu, column];
    });
    const examples = (column) =>
      column.examples
        .map((value) =>
          setting({ type: typeof value === "number" && "float", low: 0, high: value }, value),
        )
        .join(" · ");
    const rows = menus.map(([menu, column]) => [column.header, menu, examples(column)]);
    const words = proposal.columns.flatMap((column) =>
      column.outcome ? column.unreadable.map((word) => wordField(column, word)) : [],
    );
    fill(
      found,
      h(
        "p",
        h("strong", name),
        ` has ${counted(proposal.rows, "row")}. The form below is a guess from them: check each range and goal. A note is kept with its trial, but the search does not use it.`,
      ),
      h("div.scroll.columns", table(["Column", "What it is", "It holds"], rows)),
      words.length > 0 && [
        h(
          "p.advice",
          "Some cells have a word in place of a number. They count as not measured, unless you enter a number or a bound such as <0.1.",
        ),
        h("div.fields", words),
      ],
      h(
        "div.ticks",
        tick("wanted", "Import its results"),
        tick("listed", "Suggest only experiments that are rows of it", list),
      ),
    );
  }

  function update() {
    for (const [menu, column] of menus) menu.value = roleOf(draft, column);
  }

  const picker = sheetPicker("A spreadsheet of results so far", take, {
    ...draft.sheet,
    file: fileOf(draft),
  });
  if (draft.sheet) show();
  update();
  return { field: picker.field, element: [picker.notes, found], update };
}

function chosenFile(draft) {
  const file = fileOf(draft);
  if (file) return file;
  throw new Error(`${draft.sheet.name} was too large to keep over a reload. Choose it again.`);
}

/** A function that imports the draft's file into the new study, and returns what is left to do. */
export function importer(draft) {
  if (!draft.sheet?.wanted || !draft.outcomes.some((item) => item.header)) return () => {};
  const file = chosenFile(draft);
  const columns = Object.fromEntries(
    variablesOf(draft)
      .filter((item) => item.header)
      .map((item) => [item.header, nameOf(item)]),
  );
  const options = { ...draft.sheet.options, unmeasured: draft.candidates ? "skip" : null };
  const meanings = ({ header, unreadable }) =>
    unreadable.map((word) => [word, draft.meanings?.[JSON.stringify([header, word])] || "-"]);
  const replace = draft.sheet.proposal.columns
    .filter(({ header, unreadable }) => Object.hasOwn(columns, header) && unreadable.length)
    .map((column) => [column.header, Object.fromEntries(meanings(column))]);
  return async (study) => {
    try {
      const query = {
        ...options,
        columns: JSON.stringify(columns),
        replace: JSON.stringify(Object.fromEntries(replace)),
      };
      const { imported, warnings } = await call("POST", pathOf(study, "import"), {
        body: file,
        query,
      });
      notify(
        `Imported ${counted(imported, "row")}`,
        warnings.map((each) => plainWords(each)),
      );
    } catch {
      // The upload says what is wrong, and has the controls that mend it.
      return () => openUpload(study, { file, options: { ...options, columns } });
    }
  };
}
