// The questions that a file may leave open. Those that the service raises are brought forward.

import { fill, h } from "./dom.js";
import { choiceField, numberField, textField, valuesIn } from "./fields.js";
import { measuredOf } from "./format.js";

/** For each option of the import: its question, and the words for each answer. */
export const QUESTIONS = {
  encoding: [
    "Saved on a computer set to",
    {
      "windows-1252": "Western European",
      "windows-1250": "Central European",
      cp932: "Japanese",
      gbk: "Chinese",
      "utf-16": "Unicode text",
    },
  ],
  decimal: ["Decimal mark", { point: "point: 1.5", comma: "comma: 1,5" }],
  percent: ["Read 45% as", { number: "45", fraction: "0.45" }],
  unmeasured: ["Rows without a result", { pending: "are being run", skip: "leave them out" }],
  hidden: ["Hidden rows", { read: "import them", skip: "leave them out" }],
  trust_ids: ["Where a trial has other settings", { true: "the file has those really run" }],
};
const IGNORED = "\0"; // no name has a control character
const BAD_CELL = /^row \d+, column ".*?": ("(?:[^"\\]|\\.)*") is not (?:a value of (".*?"); the)?/;
const MEANT = /Did you mean (".*")\?/;

export const menuOf = (name, texts) =>
  choiceField({ name, values: [...texts.keys()] }, false, (value) => texts.get(value));

/** `preset` holds answers, as the import takes them. */
export function readingOptions(study, { columns: mapped = {}, ...preset }) {
  const questions = Object.entries(QUESTIONS).map(([option, [label, answers]]) => [
    option,
    menuOf(label, new Map(Object.entries(answers))),
  ]);
  const general = new Map([...questions, ["batch", numberField("Batch that the wells are of")]]);
  for (const [option, field] of general) field.set(preset[option]);
  const targets = new Map([
    ...[...study.parameters, ...measuredOf(study)].map(({ name }) => [name, name]),
    ...(study.candidate_labels ?? []).map((label) => [label, label]),
    ["status", "(whether it failed)"],
    ["metadata", "(a note)"],
    [IGNORED, "(leave it out)"],
  ]);
  const [sheetBox, headerBox, cellBox] = [h("div"), h("div.fields"), h("div.fields.roomy")];
  const columnBox = h(
    "fieldset.wide",
    { hidden: true },
    h("legend", "What each column holds"),
    headerBox,
  );
  const places = new Map([
    ["sheet", sheetBox],
    ...general.entries().map(([option, { element }]) => [option, element]),
    ["columns", columnBox],
  ]);
  function columnMenu(header) {
    const given = Object.hasOwn(mapped, header) ? (mapped[header] ?? IGNORED) : null;
    const field = menuOf(header, targets).set(given);
    field.input.options[0].text = "(go by its name)";
    return field;
  }
  const asked = h("div.fields");
  let [sheet, headers] = [null, new Map()];
  const intended = new Map(); // by [header, text]

  function askWhatWasMeant({ pointer, detail }) {
    const [, text, name] = detail.match(BAD_CELL) ?? [];
    const header = pointer.split("/")[3]?.replaceAll("~1", "/").replaceAll("~0", "~");
    const place = text && JSON.stringify([header, JSON.parse(text)]);
    if (!place || intended.has(place)) return;
    const label = `${header}: read ${text} as`;
    const values = name && study.parameters.find((each) => each.name === JSON.parse(name))?.values;
    // The likeliest is listed first, but not chosen: a near miss may be another compound.
    const isLikely = (value) => JSON.stringify(value) === detail.match(MEANT)?.[1];
    const listed = values?.toSorted((a, b) => isLikely(b) - isLikely(a));
    const field = listed ? choiceField({ name: label, values: listed }, false) : textField(label);
    if (!listed) field.input.placeholder = "a number, <0.1, or - for none";
    intended.set(place, field);
    cellBox.append(field.element);
  }

  return {
    folded: h("details", h("summary", "How to read it"), h("div.fields", ...places.values())),
    raised: [asked, cellBox],

    /** Offers what the service found in the file, and keeps the answers that still apply. */
    offer(outline) {
      const names = new Map(outline.sheets.map((name) => [name, name]));
      const chosen = sheet ? sheet.read() : preset.sheet;
      sheet = menuOf("Sheet", names).set(names.has(chosen) ? chosen : null);
      sheetBox.hidden = !names.size;
      fill(sheetBox, sheet.element);
      const field = (header) => headers.get(header) ?? columnMenu(header);
      headers = new Map(outline.headers.map((header) => [header, field(header)]));
      fill(headerBox, ...headers.values().map(({ element }) => element));
      columnBox.hidden = !headers.size;
    },

    /** The service names an option that would settle a fault, or a warning, as `option=`. */
    raise(faults) {
      for (const fault of faults) {
        const bare = fault.detail.replace(/"(?:[^"\\]|\\.)*"/g, "");
        for (const [option, element] of places) {
          if (bare.includes(`${option}=`) || fault.pointer === `/query/${option}`)
            asked.append(element);
        }
        askWhatWasMeant(fault);
      }
    },

    forgetFile() {
      sheet?.set(null);
      intended.clear();
      fill(cellBox);
    },

    /** Those that decide which cells the file has. */
    opening: () => ({
      sheet: sheet ? sheet.read() : preset.sheet,
      encoding: general.get("encoding").read(),
    }),

    read() {
      const columns = Object.entries(valuesIn(headers)).map(([header, name]) => [
        header,
        name === IGNORED ? null : name,
      ]);
      const replace = Object.create(null);
      for (const [place, { read }] of intended) {
        const [header, text] = JSON.parse(place);
        if (read() !== null) (replace[header] ??= Object.create(null))[text] = String(read());
      }
      return {
        ...valuesIn(general),
        sheet: sheet?.read(),
        columns: JSON.stringify(Object.fromEntries(columns)),
        replace: JSON.stringify(replace),
      };
    },
  };
}
