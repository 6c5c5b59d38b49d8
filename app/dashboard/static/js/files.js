// Uploading a sheet of results, checked by a dry run first, and exporting all trials.

import { call, pathOf, send } from "./api.js";
import { fill, h, notify, openDialog, table } from "./dom.js";
import { textField } from "./fields.js";
import { count, counted, measuredOf, sentence } from "./format.js";
import { announceChange, form } from "./forms.js";

const MOST_LISTED = 10;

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
  const sheet = textField("Sheet of a workbook, if not the first");
  const mapping = columnMapping(study);
  const preview = h("div.stack");
  const upload = (request, dry_run, key) =>
    call("POST", pathOf(study, "import"), {
      ...request,
      query: { ...request.query, dry_run },
      key,
    });
  let edits = 0;

  async function check() {
    fill(preview);
    const checked = edits;
    const query = { sheet: sheet.read(), columns: mapping.read() };
    // A copy, so that what is imported is what was checked, even if the file is saved again.
    const content = await picker.files[0].arrayBuffer().catch(() => {
      throw new Error("The file has changed or moved since you chose it. Choose it again.");
    });
    const request = { query, body: new Blob([content]) };
    const report = await upload(request, true);
    if (checked !== edits) return;
    const confirm = async (key) => {
      const { imported, completed, warnings } = await upload(request, null, key);
      notify(`Imported ${counted(imported + completed, "row")}`, warnings.map(sentence));
      dialog.close();
      announceChange();
    };
    const rows = report.imported + report.completed;
    fill(
      preview,
      findings(report),
      rows ? form(`Import ${counted(rows, "row")}`, confirm) : h("p.advice", "Nothing is new."),
    );
  }

  const checking = form(
    "Check the file",
    check,
    h("p.hint", "CSV, TSV or xlsx, with a header row. Nothing is stored until you confirm."),
    h("label.field", h("span", "File"), picker),
    h("details", h("summary", "Sheet and column names"), sheet.element, mapping.elements),
  );
  checking.addEventListener("input", () => {
    edits++;
    fill(preview);
  });
  const dialog = openDialog("Upload results", checking, preview);
}

/** For each name in the study, the header that stands for it in the file, where they differ. */
function columnMapping(study) {
  const variables = [...study.parameters, ...measuredOf(study)];
  const fields = variables.map(({ name }) => [name, textField(name)]);
  return {
    elements: [
      h("p.hint", "Where the file calls a column something else, enter its header."),
      h(
        "div.fields",
        fields.map(([, field]) => field.element),
      ),
    ],
    read() {
      const pairs = fields.filter(([, f]) => f.read()).map(([name, f]) => [f.read(), name]);
      return pairs.length ? JSON.stringify(Object.fromEntries(pairs)) : null;
    },
  };
}

function findings(report) {
  const { imported, completed, skipped, columns, ignored_columns, missing_values } = report;
  const blank = missing_values.slice(0, MOST_LISTED);
  const used = Object.entries(columns).map(([header, name]) =>
    h("span.badge", header === name ? name : `${header} → ${name}`),
  );
  return [
    h(
      "h3",
      `${count(imported)} new, ${count(completed)} completing a trial, ` +
        `${count(skipped)} already imported`,
    ),
    h("p.badges", used),
    ignored_columns.length > 0 && h("p.advice", `Ignored columns: ${ignored_columns.join(", ")}`),
    report.warnings.slice(0, MOST_LISTED).map((warning) => h("p.advice", sentence(warning))),
    report.warnings.length > MOST_LISTED && h("p.hint", "There are more warnings."),
    blank.length > 0 && [
      h("p", `Cells without a value${blank.length < missing_values.length ? " include" : ""}:`),
      h(
        "div.scroll",
        table(
          ["Row", "Column", "Cell"],
          blank.map((c) => [c.row, c.column, c.cell]),
        ),
      ),
    ],
  ];
}
