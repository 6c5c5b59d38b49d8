// Uploading a sheet of results, checked by a dry run first, and exporting all trials.

import { call, pathOf, send } from "./api.js";
import { facts, fill, h, notify, openDialog, table } from "./dom.js";
import { changesIn, fieldsFor, grid, settingField, textField } from "./fields.js";
import { MISSING, SIGNS, count, counted, measuredOf, sentence, titleOf } from "./format.js";
import { announceChange, form } from "./forms.js";

const CHOICES = [
  { name: "decimal", values: ["point", "comma"] },
  { name: "percent", values: ["number", "fraction"] },
  {
    name: "encoding",
    values: ["utf-8", "utf-16", "windows-1250", "windows-1252", "cp932", "shift-jis", "gbk"],
  },
  { name: "trust_ids", type: "bool" },
  { name: "unmeasured", values: ["pending", "skip"] },
  { name: "hidden", values: ["read", "skip"] },
];

/** Through fetch, because a link could not carry the API key. */
export async function download(study) {
  try {
    const file = await (await send("GET", pathOf(study, "trials.csv"))).blob();
    const link = h("a", { href: URL.createObjectURL(file), download: `${study.name}.csv` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (failure) {
    notify("The export failed", [failure.message]);
  }
}

export function openUpload(study) {
  const picker = h("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx" });
  const options = readingOptions(study);
  const preview = h("div.stack");
  const upload = (request) => call("POST", pathOf(study, "import"), request);
  let edits = 0;

  async function check() {
    fill(preview);
    const [checked, query] = [edits, options.read()];
    // A copy, so that what is imported is what was checked, even if the file is saved again.
    const content = await picker.files[0].arrayBuffer().catch(() => {
      throw new Error("The file has changed or moved since you chose it. Choose it again.");
    });
    const body = new Blob([content]);
    const report = await upload({ body, query: { ...query, dry_run: true } }).catch((failure) => {
      if (failure.kind === "invalid-request") options.element.open = true;
      throw failure;
    });
    if (checked !== edits) return;
    const confirm = async (key) => {
      const { imported, completed, warnings } = await upload({ body, query, key });
      notify(`Imported ${counted(imported + completed, "row")}`, warnings.map(sentence));
      dialog.close();
      announceChange();
    };
    const rows = report.imported + report.completed;
    fill(
      preview,
      findings(study, report),
      rows ? form(`Import ${counted(rows, "row")}`, confirm) : h("p.advice", "Nothing is new."),
    );
    preview.scrollIntoView({ block: "nearest" });
  }

  const checking = form(
    "Check the file",
    check,
    h("p.hint", "CSV, TSV or xlsx, with a header row. Nothing is stored until you confirm."),
    h("label.field", h("span", "File"), picker),
    options.element,
  );
  checking.addEventListener("input", () => {
    edits++;
    fill(preview);
  });
  const dialog = openDialog("Upload results", checking, preview);
}

/** What a file may leave open. The labels are the words that the service's refusals use. */
function readingOptions(study) {
  const general = new Map([["sheet", textField("sheet")], ...fieldsFor(CHOICES, settingField)]);
  const headers = fieldsFor([...study.parameters, ...measuredOf(study)], (v) => textField(v.name));
  const unwanted = textField("Headers to ignore, parted by semicolons");
  return {
    element: h(
      "details",
      h("summary", "How to read it"),
      grid(general),
      h("p.hint", "For columns that the file calls something else, enter their headers."),
      grid(headers),
      unwanted.element,
    ),
    read() {
      const renamed = Object.entries(changesIn(headers)).map(([name, header]) => [header, name]);
      const ignored = (unwanted.read() ?? "").split(";").map((header) => [header.trim(), null]);
      const columns = Object.fromEntries([...renamed, ...ignored].filter(([header]) => header));
      return { ...changesIn(general), columns: JSON.stringify(columns) };
    },
  };
}

/** With every digit, for this is where a wrong decimal mark or percentage shows. */
function valuesRead(study, rows) {
  const variables = [...study.parameters, ...measuredOf(study)];
  const cells = ({ row, action, status, parameters, outcomes, censored }) => [
    row,
    action === "skipped" ? "already imported" : status,
    ...variables.map(
      ({ name }) => (SIGNS[censored[name]] ?? "") + (parameters[name] ?? outcomes[name] ?? MISSING),
    ),
  ];
  return h(
    "details",
    h("summary", "The values as they were read"),
    h("div.scroll.short", table(["Row", "Status", ...variables.map(titleOf)], rows.map(cells))),
  );
}

function findings(study, report) {
  const { imported, completed, skipped, ignored_columns, missing_count, warnings } = report;
  const used = Object.entries(report.columns).map(([header, name]) =>
    h("span.badge", header === name ? name : `${header} → ${name}`),
  );
  const kept = report.metadata_columns;
  const blanks = report.missing_values.map(({ row, column, cell }) => [row, column, cell]);
  return [
    facts([
      ["New trials", count(imported)],
      ["Trials completed", count(completed)],
      ["Already imported", count(skipped)],
      ...(report.sheet ? [["Sheet", report.sheet]] : []),
    ]),
    h("p.badges", used),
    ignored_columns.length > 0 && h("p.advice", `Ignored columns: ${ignored_columns.join(", ")}`),
    kept.length > 0 && h("p.hint", `Kept with each trial all the same: ${kept.join(", ")}`),
    report.preview.length > 0 && valuesRead(study, report.preview),
    warnings.length > 0 && h("p.advice.scroll.short", warnings.map(sentence).join("\n")),
    missing_count > 0 && [
      h("h3", `${counted(missing_count, "cell")} without a value`),
      h("div.scroll.short", table(["Row", "Column", "Content"], blanks)),
    ],
  ];
}
