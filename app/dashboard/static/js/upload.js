// Uploading a sheet of results, which is checked by a dry run first.

import { call, pathOf } from "./api.js";
import { facts, fill, h, notify, openDialog, table } from "./dom.js";
import { MISSING, SIGNS, count, counted, measuredOf, titleOf } from "./format.js";
import { announceChange, form } from "./forms.js";
import { plainWords } from "./plain.js";
import { readingOptions } from "./questions.js";

/**
 * A `file` is checked at once. `options` are the import's. The `batch` is for a file that names
 * its trials by their wells alone.
 */
export function openUpload(study, { file, options: preset = {}, batch } = {}) {
  const options = readingOptions(study, preset);
  const accept = ".csv,.tsv,.txt,.xlsx";
  const picker = h("input", { type: "file", required: true, accept, onchange: options.forgetFile });
  const preview = h("div.stack");
  const upload = (route, request) => call("POST", pathOf(study, route), request);
  let edits = 0;

  async function check() {
    fill(preview);
    const checked = edits;
    // A copy, so that what is imported is what was checked, even if the file is saved again.
    const content = await picker.files[0].arrayBuffer().catch(() => {
      throw new Error("The file has changed or moved since you chose it. Choose it again.");
    });
    const body = new Blob([content]);
    let query, report;
    try {
      options.offer(await upload("import/outline", { body, query: options.opening() }));
      const dryRun = (more) => {
        query = { ...more, ...options.read() };
        return upload("import", { body, query: { ...query, dry_run: true } });
      };
      report = await dryRun({ batch }).catch((failure) => {
        if (!batch || failure.problem?.errors[0]?.pointer !== "/query/batch") throw failure;
        return dryRun();
      });
    } catch (failure) {
      options.raise(failure.problem?.errors ?? []);
      throw failure;
    }
    if (checked !== edits) return;
    options.raise(report.warnings.map((detail) => ({ pointer: "", detail })));
    const confirm = async (key) => {
      const { imported, completed, warnings } = await upload("import", { body, query, key });
      const unseen = warnings.filter((warning) => !report.warnings.includes(warning));
      notify(
        `Imported ${counted(imported + completed, "row")}`,
        unseen.map((each) => plainWords(each)),
      );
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
    h("p.hint", "An Excel or CSV file with a header row. Nothing is stored until you confirm."),
    h("label.field", h("span", "File"), picker),
    options.folded,
  );
  checking.querySelector("[role=alert]").after(...options.raised);
  checking.addEventListener("input", () => {
    edits++;
    fill(preview);
  });
  const dialog = openDialog("Upload results", checking, preview);
  if (!file) return;
  const carrier = new DataTransfer();
  carrier.items.add(file);
  picker.files = carrier.files;
  checking.requestSubmit();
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
    h(
      "div.scroll.short",
      { tabindex: 0 },
      table(["Row", "Status", ...variables.map(titleOf)], rows.map(cells)),
    ),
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
      ["Waiting trials filled in", count(completed)],
      ["Already imported", count(skipped)],
      ...(report.sheet ? [["Sheet", report.sheet]] : []),
    ]),
    h("p.badges", used),
    ignored_columns.length > 0 && h("p.advice", `Ignored columns: ${ignored_columns.join(", ")}`),
    kept.length > 0 && h("p.hint", `Kept with each trial all the same: ${kept.join(", ")}`),
    report.preview.length > 0 && valuesRead(study, report.preview),
    warnings.length > 0 &&
      h("p.advice.scroll.short", warnings.map((each) => plainWords(each)).join("\n")),
    missing_count > 0 && [
      h("h3", `${counted(missing_count, "cell")} without a value`),
      h("div.scroll.short", { tabindex: 0 }, table(["Row", "Column", "Content"], blanks)),
    ],
  ];
}
