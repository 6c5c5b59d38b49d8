// The kinds of field: which control each has, and how its text stands for a value.
// `parse(text, {old, built})` gets text that is not blank, the field's value before the edit, and
// the item as far as it is built. It throws if the text cannot be read.

import { readClipboard, readNumber } from "../entries.js";

const numberIn = (text) => readNumber("This", text.trim());

function isNumber(text) {
  try {
    return numberIn(text) !== null;
  } catch {
    return false;
  }
}

const linesOf = (text) => text.split("\n").filter((line) => line.trim());

export const TEXT = { control: "line", format: String, parse: (text) => text.trim() };
export const PROSE = { ...TEXT, control: "lines" };
export const EXPRESSION = { ...TEXT, control: "expression" };
export const NUMBER = { control: "line", format: String, parse: numberIn };
export const TICK = { control: "tick", blank: false, format: Boolean, parse: Boolean };

/** Typed in other units than it is held in. The rounding undoes that of the arithmetic. */
export const scaled = (factor) => ({
  ...NUMBER,
  format: (value) => String(Number((value / factor).toPrecision(15))),
  parse: (text) => Number((numberIn(text) * factor).toPrecision(15)),
});

/** A number, or else the word that is the default. */
export const numberOr = (word) => ({
  ...NUMBER,
  format: (value) => (value === word ? "" : String(value)),
});

/** `options` are the words for each value, and "" stands for none. */
export const oneOf = (options) => ({ ...TEXT, control: "menu", options: Object.entries(options) });

export const YES_OR_NO = {
  ...oneOf({ "": "Default", true: "Yes", false: "No" }),
  parse: (text) => text === "true",
};

// Any comma but one between digits or locants, so that 0,5, 2,6-lutidine and N,N'-DMEDA stay whole.
const SEPARATOR = /[;\t]|,(?!(?<=\d'*,)\d|(?<=\b[A-Z]'*,)(?:[A-Z]'*,)*[A-Z]'*[-)])/;
const THREE_NUMBERS = /^[\d.]+(,[\d.]+){2,}$/; // or more, which no decimal comma explains

const trimmed = (entries) => entries.map((entry) => String(entry).trim()).filter(Boolean);

/**
 * One on each line if there are several lines, and else parted by commas. The entries that were
 * there before, `old`, are never cut up or run together.
 */
export function entriesIn(text, old = []) {
  const [lines, known] = [trimmed(text.split("\n")), new Set(trimmed(old))];
  return lines.flatMap((line) => {
    if (known.has(line)) return [line];
    const parts = trimmed(line.split(THREE_NUMBERS.test(line) ? "," : SEPARATOR));
    const isList = lines.length === 1 || parts.some((part) => known.has(part));
    return isList ? parts : trimmed(line.split("\t"));
  });
}

function listed(values) {
  const line = values.join(", ");
  const clear = line.length < 200 && !values.some((value) => SEPARATOR.test(value));
  return clear ? line : values.join("\n");
}

export const TEXTS = {
  control: "lines",
  format: listed,
  parse: (text, { old }) => entriesIn(text, old),
};
export const NUMBERS = {
  ...NUMBER,
  format: listed,
  parse: (text) => entriesIn(text).map(numberIn),
};

/** Numbers if they all are, unless the study holds them as text, as it may 007. */
export const VALUES = {
  ...TEXTS,
  parse(text, { old }) {
    const entries = entriesIn(text, old);
    const held = new Map(old?.map((value) => [String(value).trim(), value]));
    const texts = typeof old?.[0] === "string" && entries.some((entry) => held.has(entry));
    if (!texts && entries.every(isNumber)) return entries.map(numberIn);
    return entries.map((entry) => String(held.get(entry) ?? entry));
  },
};

/** One value of the setting that the field belongs to. */
export const SETTING = {
  control: "line",
  format: (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value)),
  parse(text, { built: { type, values } }) {
    const entry = text.trim();
    if (type === "bool") return /^(yes|no)$/i.test(entry) ? /^y/i.test(entry) : entry;
    return values && typeof values[0] === "string" ? entry : numberIn(entry);
  },
};

/** A line for each value of a setting, with something after it that holds no space. */
const eachValue = (what, read) => ({
  control: "lines",
  format: (table) =>
    Object.entries(table)
      .map((pair) => pair.join("  "))
      .join("\n"),
  parse(text, { built: { type } }) {
    const pairs = linesOf(text).map((line) => {
      const [, value, rest] = line.trim().match(/^(.*?)[\s:;]*\s(\S+)$/) ?? [];
      if (!value) throw new Error(`"${line.trim()}" needs a choice, a space, and ${what}.`);
      const key =
        type === "bool" ? value.replace(/^yes$/i, "true").replace(/^no$/i, "false") : value;
      return [key, read(rest)];
    });
    return distinct(pairs);
  },
});

function distinct(pairs) {
  const seen = new Set();
  const twice = pairs.find(([key]) => seen.has(key) || !seen.add(key));
  if (twice) throw new Error(`"${twice[0]}" is listed twice.`);
  return Object.fromEntries(pairs);
}

export const STRUCTURES = eachValue("its SMILES", String);
export const WEIGHTS = eachValue("its weight", numberIn);

/** A table as a spreadsheet copies it: names along the top, and a row for each value. */
export const DESCRIPTORS = {
  control: "lines",
  format(table) {
    const names = Object.keys(Object.values(table)[0]);
    const rows = Object.entries(table).map(([value, row]) => [value, ...names.map((n) => row[n])]);
    return [["choice", ...names], ...rows].map((cells) => cells.join("\t")).join("\n");
  },
  parse(text) {
    const tabbed = linesOf(text).map((l) => (l.includes("\t") ? l : l.replaceAll(";", "\t")));
    const [[, ...names], ...rows] = readClipboard(tabbed.join("\n"));
    const row = ([value, ...cells]) => {
      if (cells.length === names.length)
        return distinct(names.map((n, i) => [n, numberIn(cells[i])]));
      throw new Error(
        `"${value}" has ${cells.length} numbers, and the first line ${names.length} names.`,
      );
    };
    return distinct(rows.map((cells) => [cells[0], row(cells)]));
  },
};
