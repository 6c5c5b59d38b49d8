// One grid for all results of a batch, which takes columns pasted from a spreadsheet.

import { column, ifAny, labelColumns, settingColumns, widthOf } from "./columns.js";
import { button, card, fill, h, menu, notify } from "./dom.js";
import { counted, measuredOf, titleOf } from "./format.js";
import { announceChange, form } from "./forms.js";
import { paste } from "./pasting.js";
import { extentOf, placeOf, varying } from "./plate.js";
import { openTrial } from "./result.js";
import { resultRow } from "./row.js";
import { correct, isCorrection, observe } from "./saving.js";
import { standingOf } from "./standing.js";

// More settings than this are shown a few at a time, which keeps the table small and quick.
const SETTINGS_AT_A_TIME = 8;
const MOST_FAULTS = 5;
const ORDERS = {
  trial: (a, b) => a.id - b.id, // first, since the robot's file has this order
  "row: A1, A2…": (a, b) => placeOf(a)[0] - placeOf(b)[0] || placeOf(a)[1] - placeOf(b)[1],
  "column: A1, B1…": (a, b) => placeOf(a)[1] - placeOf(b)[1] || placeOf(a)[0] - placeOf(b)[0],
};

// On a phone, where there is no row of headings, each cell shows its own.
const titled = (title) => ({ "data-title": title });

/** `reread()` resolves to the batch's trials as they are stored now. */
export function resultsGrid(reread) {
  let [study, progress, trials, rows, outcomes] = [null, null, [], [], null];
  const checked = new Map(); // what is typed in each row that has anything: {edits, faults}
  const [order, settings] = [menu("Order by", arrange), menu("Settings", arrange)];
  const [head, body] = [h("tr"), h("tbody", { oninput, onchange, onkeydown, onpaste })];
  const state = h("p.hint", { "aria-live": "polite" });
  const discard = button("Discard", discardAll, { class: "quiet" });
  const giveUp = button("Mark the rest as abandoned", () => recheck(rows, (row) => row.giveUp()));
  const entry = form(
    "Save results",
    save,
    h("div.scroll.grid", h("table", h("thead", head), body)),
  );
  const alert = entry.querySelector("[role=alert]");
  entry.append(h("div.actions", entry.lastChild, giveUp, discard, state));

  function discardAll() {
    const question = `Discard what you entered for ${counted(checked.size, "trial")}?`;
    if (confirm(question)) recheck(rows, (row) => row.discard());
  }

  function recheck(some, change, account = "") {
    for (const row of some) {
      change?.(row);
      const found = row.check();
      if (found.edits || found.faults.length) checked.set(row, found);
      else checked.delete(row);
    }
    const corrections = changes().filter(({ trial, edits }) => isCorrection(trial, edits)).length;
    const among = corrections ? `, including ${counted(corrections, "correction")}` : "";
    state.textContent = checked.size
      ? `${counted(checked.size, "trial")} not saved yet${among}. ${account}`
      : account;
    discard.hidden = !checked.size;
    alert.textContent = "";
  }

  const changes = () =>
    rows
      .filter((row) => checked.get(row)?.edits)
      .map((row) => ({ row, trial: row.trial(), edits: checked.get(row).edits }));

  function faultsText() {
    const faults = rows.flatMap((row) => checked.get(row)?.faults ?? []);
    const more =
      faults.length > MOST_FAULTS
        ? [`And ${faults.length - MOST_FAULTS} more, marked in red.`]
        : [];
    return {
      first: faults[0]?.input,
      text: [...faults.slice(0, MOST_FAULTS).map((f) => f.message), ...more].join("\n"),
    };
  }

  /** [row, column] of a cell's field. */
  function placeIn({ target }) {
    const row = target.closest("tr").sectionRowIndex;
    return [row, rows[row].cells.findIndex(({ input }) => input === target)];
  }

  function oninput(event) {
    recheck([rows[placeIn(event)[0]]]);
  }

  function onchange(event) {
    const row = rows[placeIn(event)[0]];
    if (event.target.ariaInvalid) recheck([row], row.takeMarks);
  }

  function onkeydown(event) {
    const step = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
    if (!step || event.target.tagName !== "INPUT" || event.isComposing) return;
    event.preventDefault();
    const [row, column] = placeIn(event);
    const next = rows[row + step]?.cells[column].input;
    const toSave = event.ctrlKey || event.metaKey || (!next && event.key === "Enter" && step > 0);
    if (toSave) return entry.querySelector("[type=submit]").focus();
    next?.focus();
    next?.select();
  }

  function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (event.target.tagName !== "INPUT" || !/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    try {
      const { reached, account } = paste(rows, ...placeIn(event), text);
      recheck(reached, (row) => row.takeMarks(), account);
      alert.textContent = faultsText().text;
    } catch (failure) {
      alert.textContent = failure.message;
    }
  }

  async function save(key) {
    const { first, text } = faultsText();
    first?.focus();
    if (first || !checked.size) throw new Error(text || "Nothing has been entered or changed yet.");
    const all = changes().map((change) => ({ ...change, done: change.row.sending() }));
    const { true: corrections = [], false: news = [] } = Object.groupBy(all, (c) =>
      isCorrection(c.trial, c.edits),
    );
    const [saved, warnings] = [[], []];
    function took(some, answer) {
      some.forEach(({ done }, index) => done(answer.trials[index]));
      saved.push(...some);
      warnings.push(...answer.warnings);
    }
    try {
      if (news.length) took(news, await observe(study, news, key));
      for (const each of corrections) took([each], await correct(study, each));
    } catch (failure) {
      throw failure.kind === "result-conflict" ? await conflict(failure) : failure;
    } finally {
      recheck(rows);
      if (saved.length) notify(`Saved ${counted(saved.length, "trial")}`, warnings);
      announceChange();
    }
  }

  async function conflict(failure) {
    const latest = new Map((await reread()).map((trial) => [trial.id, trial]));
    const lines = [...checked.keys()]
      .map((row) => [row.trial().id, row.rebase(latest.get(row.trial().id))])
      .filter(([, news]) => news)
      .map(([id, news]) => `Trial ${id}: ${news}.`);
    const advice = "Your marked cells are not saved. Save again to replace what is stored.";
    return lines.length
      ? new Error(["Someone else changed these meanwhile.", ...lines, advice].join("\n"))
      : failure;
  }

  function arrange() {
    const latest = new Map(trials.map((trial) => [trial.id, trial]));
    const page = Number.parseInt(settings.value()) - 1 || 0;
    const open = ({ id }) =>
      button(id, () => openTrial(study, progress, id), {
        class: "link",
        "aria-label": `Open trial ${id}`,
      });
    const before = [
      column("Trial", open),
      ...ifAny(trials, "Well", "well"),
      ...labelColumns(study),
    ];
    const after = [
      { ...column("Status", (trial) => standingOf(progress, trial)), least: 10 },
      ...settingColumns(varying(study, trials).slice(page, page + SETTINGS_AT_A_TIME)),
    ];
    const entries = [
      ...measuredOf(study).map((each) => [titleOf(each), 7]),
      ["Note", 10],
      ["Mark as", 11],
    ];
    const all = [
      ...before,
      ...entries.map(([title, least]) => ({ title, least, cell: () => "" })),
      ...after,
    ];
    fill(head, ...all.map(({ title }) => h("th", { scope: "col" }, title)));
    // With the widths known beforehand, the browser lays out only the rows that are in sight.
    const tracks = all.map((each) => `${widthOf(each, trials)}ch`);
    entry.style.setProperty("--tracks", tracks.join(" "));
    rows.sort((a, b) => ORDERS[order.value()](a.trial(), b.trial()));
    // Rows stay in the page, since a field that is moved loses the focus and its undo history.
    for (const [index, row] of rows.entries()) {
      const cells = (columns) =>
        columns.map(({ title, cell }) => h("td", titled(title), cell(latest.get(row.trial().id))));
      row.element ??= h(
        "tr",
        cells(before),
        row.cells.map(({ input }, n) => h("td.entry", titled(entries[n][0]), input)),
      );
      const kept = before.length + row.cells.length;
      for (const cell of [...row.element.cells].slice(kept)) cell.remove();
      row.element.append(...cells(after));
      if (body.rows[index] !== row.element)
        body.insertBefore(row.element, body.rows[index] ?? null);
    }
  }

  function update(...news) {
    [study, progress, trials] = news;
    const old = new Map(rows.map((row) => [row.trial().id, row]));
    const columns = JSON.stringify([measuredOf(study), study.candidate_labels]);
    const same = outcomes === (outcomes = columns);
    rows = trials.map((trial) => {
      const row = old.get(trial.id);
      // A row that is being edited keeps its reading, so that saving it notices the other change.
      if (row && !checked.has(row) && row.rebase(trial)) row.discard();
      return row && same ? row : resultRow(study, trial, row);
    });
    if (!same) {
      fill(body);
      checked.clear();
      recheck(rows);
    }
    giveUp.hidden = !trials.some(({ status }) => status === "pending");
    discard.hidden = !checked.size;
    order.offer(extentOf(trials) ? Object.keys(ORDERS) : ["trial"]);
    const { length } = varying(study, trials);
    const starts = Array.from(
      { length: Math.ceil(length / SETTINGS_AT_A_TIME) },
      (_, n) => n * SETTINGS_AT_A_TIME,
    );
    settings.offer(starts.map((n) => `${n + 1} to ${Math.min(n + SETTINGS_AT_A_TIME, length)}`));
    arrange();
  }

  const hint = h(
    "p.hint",
    "Type results, or copy a column in Excel and paste it at its first cell. A blank is not " +
      "measured yet, and a bound is written <0.1. Enter moves down; Ctrl+Enter goes to Save.",
  );
  return {
    element: card("Results", h("div.actions", order.element, settings.element), hint, entry),
    update,
    hasUnsaved: () => checked.size > 0,
    trials: () => trials.toSorted(ORDERS[order.value()]),
    focus: ({ id }) => rows.find((row) => row.trial().id === id).cells[0].input.focus(),
  };
}
