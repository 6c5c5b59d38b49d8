// Numbers and results as people type them, or as a spreadsheet copies them.

import { SIGNS, isBinary, titleOf } from "./format.js";

// A decimal comma passes, unless it could also part thousands. `type="number"` is no help here:
// some browsers drop the comma as it is typed, and read 1,5 as 15.
const NUMBER = /^[+-]?(?![1-9]\d{0,2},\d{3}$)(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const BOUND = /^(?:([<≤]=?)|([>≥]=?))?\s*(.*)$/s;
const PASS = /^(1|p|pass(ed)?|y|yes|true|ok|wahr|vrai)$/i;
const FAIL = /^(0|f|fail(ed)?|n|no|false|falsch|faux)$/i;
const NOTHING = /^([-–—]|#?n\/?a)?$/i;

/** `typed` is the whole entry, of which the `text` is the number. */
export function readNumber(label, text, typed = text) {
  const digits = text.replace("−", "-");
  const value = Number(digits.replace(",", "."));
  if (NUMBER.test(digits) && Number.isFinite(value)) return value;
  throw new Error(`${label} takes a number such as 1250 or 0.75, not "${typed}".`);
}

/** {value, side}. A blank has the value null, and a number that is no mere bound the side null. */
export function readResult(outcome, entry) {
  const text = entry.trim();
  if (NOTHING.test(text)) return { value: null, side: null };
  if (isBinary(outcome)) {
    if (PASS.test(text) || FAIL.test(text)) return { value: Number(PASS.test(text)), side: null };
    throw new Error(`${outcome.name} takes pass or fail, not "${text}".`);
  }
  const [, below, above, rest] = text.match(BOUND);
  const digits = outcome.unit === "%" ? rest.replace(/\s*%$/, "") : rest;
  const side = below ? "below" : above ? "above" : null;
  return { value: readNumber(titleOf(outcome), digits, text), side };
}

/** A trial's result with every digit, as `readResult` reads it back. */
export function entryOf(outcome, { outcomes, censored }) {
  const value = outcomes[outcome.name];
  if (value == null) return "";
  if (isBinary(outcome)) return value ? "pass" : "fail";
  return (SIGNS[censored[outcome.name]] ?? "") + value;
}

export const isNothing = (text) => NOTHING.test(text.trim());

// A cell ends at a tab or a line break, unless it stands in quotes.
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

/** The rows of cells that a spreadsheet puts on the clipboard. A blank row keeps its place. */
export function readClipboard(text) {
  const rows = [[]];
  const lines = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  for (const [, quoted, bare, end] of lines.matchAll(CELL)) {
    rows.at(-1).push((bare ?? quoted.replaceAll('""', '"')).replace(/\s+/g, " ").trim());
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

// The last mark in a number is its decimal mark, unless exactly three digits follow a short start.
const MARKED =
  /^[^\d.,]*(?![1-9]\d{0,2}(?:[.,]\d{3}|(,\d{3})+|(\.\d{3})+)(?!\d|[.,]))[\d.,]*([.,])\d/;

/** Cells of one spreadsheet, with decimal points: 0,5 in one shows what 1,250 means in another. */
export function withDecimalPoints(cells) {
  const marks = new Set(cells.map((cell) => cell.match(MARKED)?.[3]).filter(Boolean));
  if (marks.size !== 1) return cells;
  const thousands = marks.has(",") ? /[. ](?=\d{3}(?!\d))/g : /[, ](?=\d{3}(?!\d))/g;
  return cells.map((cell) =>
    cell.replace(/\d.*/, (n) => n.replace(thousands, "")).replace(",", "."),
  );
}
