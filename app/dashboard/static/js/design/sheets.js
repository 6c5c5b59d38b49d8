// Choosing a spreadsheet, and asking the service what is in it.

import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { valuesIn } from "../fields.js";
import { plainWords } from "../plain.js";
import { QUESTIONS, menuOf } from "../questions.js";

const ASKED = ["encoding", "decimal", "hidden"];

export const proposalFor = (file, options, values = false) =>
  call("POST", "proposal", { body: file, query: { ...options, values } });

/** Each point has the cells of one row, by the name of their column. */
export const pointsIn = ({ rows, columns }) =>
  Array.from({ length: rows }, (_, row) =>
    Object.fromEntries(columns.map(({ name, values }) => [name, values[row]])),
  );

/**
 * `take(file, options)` runs for each file, and again when the options for reading it change. It
 * resolves to the proposal. `held` is `{file, options, proposal}` if one was chosen before.
 */
export function sheetPicker(label, take, held = {}) {
  let { file } = held;
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const [error, menus] = [h("p.error", { role: "alert" }), h("div.fields")];
  const fold = h("details", { hidden: !file }, h("summary", "How to read it"), menus);
  const fields = new Map(
    ASKED.map((option) => {
      const [question, answers] = QUESTIONS[option];
      return [
        option,
        menuOf(question, new Map(Object.entries(answers))).set(held.options?.[option]),
      ];
    }),
  );
  const advice = h("p.advice");
  let latest;

  function warn({ warnings = [] } = {}) {
    advice.textContent = warnings.map((each) => plainWords(each)).join("\n");
    advice.hidden = !warnings.length;
  }

  function offerSheets({ sheets = [], sheet } = {}) {
    fields.delete("sheet");
    const names = new Map(sheets.map((name) => [name, name]));
    if (names.size > 1) fields.set("sheet", menuOf("Sheet", names).set(sheet));
    fill(menus, ...fields.values().map(({ element }) => element));
    fold.open ||= names.size > 1;
  }

  // One after another, so that the last choice is the one that counts.
  const read = (isNew) =>
    (latest = Promise.resolve(latest).then(async () => {
      error.textContent = "";
      try {
        if (isNew) {
          // A copy, so that what is imported is what was read, even if the file is saved again.
          file = new File([await picker.files[0].arrayBuffer()], picker.files[0].name);
          offerSheets();
        }
        const proposal = await take(file, valuesIn(fields));
        warn(proposal);
        if (isNew) offerSheets(proposal);
      } catch (failure) {
        error.textContent = failure.message.split("\n")[0];
        fold.open = true;
      }
      fold.hidden = false;
    }));

  picker.addEventListener("change", () => picker.files.length && read(true));
  menus.addEventListener("change", () => read(false));
  offerSheets(held.proposal);
  warn(held.proposal);
  return { field: h("label.field", h("span", label), picker), notes: [error, advice, fold] };
}
