// Where the cells that were copied from a spreadsheet go in the grid of results.

import { isNothing, readClipboard, withDecimalPoints } from "./entries.js";
import { counted, titleOf } from "./format.js";
import { extentOf, placeOf } from "./plate.js";

const WELL = /^([A-Z]{1,2})0?([1-9]\d?)$/i;

/**
 * Fills in the `rows` from one cell on, and returns the rows that it reached and a sentence on what
 * it did. Throws, and changes nothing, if the cells do not fit.
 */
export function paste(rows, start, column, text) {
  const targets = rows[0].cells.slice(column);
  const block = readClipboard(text);
  const trials = rows.map((row) => row.trial());
  dropHeader(block, targets);
  const byWell =
    start === 0 && targets[0].outcome && (asPlate(block, trials) ?? asListed(block, trials));
  const lines = byWell || block;
  const width = Math.max(...lines.map((line) => line?.length ?? 0));
  if (lines.length > rows.length - start) {
    throw refusal(
      `it has ${counted(lines.length, "row")}, and there is room for ${rows.length - start}`,
    );
  }
  if (width > targets.length - 1) {
    throw refusal(
      `it has ${counted(width, "column")}, and there is room for ${targets.length - 1}`,
    );
  }
  const reached = rows.slice(start, start + lines.length);
  for (const [index, { outcome }] of targets.slice(0, width).entries()) {
    const texts = lines.map((line) => line?.[index] ?? "");
    for (const [row, entry] of (outcome ? withDecimalPoints(texts) : texts).entries()) {
      const { input, stored } = reached[row].cells[column + index];
      // A gap erases no stored result.
      if (lines[row]) input.value = isNothing(entry) ? stored() : entry;
    }
  }
  const [first, last] = [reached[0], reached.at(-1)].map(
    (row) => row.trial().well ?? `trial ${row.trial().id}`,
  );
  const how = byWell
    ? "well by well"
    : `${counted(reached.length, "row")}, from ${first} to ${last}`;
  return { reached, account: `Pasted ${how}. Check them, then save.` };
}

function dropHeader(block, targets) {
  const [first] = block;
  const cells = /^wells?$/i.test(first[0]) ? first.slice(1) : first;
  const isHeader = (cell, index) => {
    const { title, outcome } = targets[index] ?? {};
    return [title, outcome && titleOf(outcome)].some(
      (t) => t?.toLowerCase() === cell.toLowerCase(),
    );
  };
  if (block.length < 2 || !cells.some(isHeader)) return;
  if (!cells.every(isHeader)) throw refusal("its headers are not those of these columns");
  block.shift();
}

/** A line for each trial, if the block has the shape of the plate, as a plate reader gives it. */
function asPlate(block, trials) {
  const [height, width] = extentOf(trials) ?? [];
  const fits = block.length === height && block[0].length === width && height < trials.length;
  return fits ? trials.map(placeOf).map(([row, column]) => [block[row][column] ?? ""]) : null;
}

/** A line for each trial, if the block's first column names wells, as A1 or A01. */
function asListed(block, trials) {
  if (!extentOf(trials) || !block.every(([well, value]) => value != null && WELL.test(well)))
    return null;
  const lines = new Map();
  for (const [name, ...values] of block) {
    const well = name.toUpperCase().replace(WELL, "$1$2");
    if (lines.has(well)) throw refusal(`it has the well ${well} twice`);
    if (!trials.some((trial) => trial.well === well))
      throw refusal(`this batch has no well ${well}`);
    lines.set(well, values);
  }
  return trials.map(({ well }) => lines.get(well) ?? null);
}

const refusal = (why) => new Error(`Nothing was pasted: ${why}.`);
