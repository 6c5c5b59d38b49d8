// A batch as it lies on its plate, coloured by a result or a setting.

import { button, fill, h } from "./dom.js";
import { isBinary, isQuantity, result, setting, titleOf } from "./format.js";

/** Rows and columns of the usual plates. */
export const PLATES = [
  [2, 3],
  [3, 4],
  [4, 6],
  [6, 8],
  [8, 12],
  [16, 24],
];
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const ROWS = [...LETTERS, ...LETTERS.map((letter) => `A${letter}`)];
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
// A quantity with up to so many values gets a colour for each, as a category does.
const FEW_VALUES = 8;

/** [row, column], from 0. */
export function placeOf({ well }) {
  const [, letters, digits] = well.match(/([A-Z]+)(\d+)/);
  return [ROWS.indexOf(letters), digits - 1];
}

/** The rows and columns that the wells reach, or null unless every trial has one. */
export function extentOf(trials) {
  if (!trials.length || !trials.every(({ well }) => well)) return null;
  return [0, 1].map((side) => 1 + Math.max(...trials.map((trial) => placeOf(trial)[side])));
}

/** What a map can show: {title, text(trial), amount(trial)}, with an amount only for a scale. */
export function layersOf(study, trials) {
  const outcome = (each) => ({
    title: titleOf(each),
    text: (trial) =>
      trial.status === "completed" && trial.outcomes[each.name] != null
        ? result(each, trial)
        : null,
    amount: !isBinary(each) && ((trial) => trial.outcomes[each.name]),
  });
  const parameter = (each) => {
    const value = (trial) => trial.parameters[each.name];
    const many = isQuantity(each) && new Set(trials.map(value)).size > FEW_VALUES;
    return {
      title: titleOf(each),
      text: (trial) => (value(trial) == null ? null : setting(each, value(trial))),
      amount: many && ((trial) => (each.log ? Math.log(value(trial)) : value(trial))),
    };
  };
  return [...study.outcomes.map(outcome), ...varying(study, trials).map(parameter)];
}

/** The parameters that differ within the batch. */
export const varying = (study, trials) =>
  study.parameters.filter(({ name }) =>
    trials.some(({ parameters }) => parameters[name] !== trials[0].parameters[name]),
  );

/** `onWell(trial)` is called when a well is pressed. */
export function plateMap(trials, layer, onWell) {
  const extent = extentOf(trials);
  const [rows, columns] = PLATES.find((plate) => plate.every((n, i) => n >= extent[i])) ?? extent;
  const { paint, legend } = (layer.amount ? scale : palette)(trials.filter(layer.text), layer);
  const wells = new Map();
  for (const trial of trials) {
    const text = layer.text(trial);
    const label = `${trial.well}, trial ${trial.id}: ${text ?? trial.status}`;
    const well = button("", () => onWell(trial), {
      class: `well ${trial.status}`,
      "aria-label": label,
      title: label,
      tabindex: wells.size ? -1 : 0,
    });
    if (text) paint(well, trial);
    else if (["failed", "abandoned"].includes(trial.status))
      fill(well, trial.status === "failed" ? "✕" : "–");
    wells.set(String(placeOf(trial)), well);
  }

  function onkeydown(event) {
    const [place] = [...wells].find(([, well]) => well === event.target) ?? [];
    const step = STEPS[event.key];
    if (!place || !step) return;
    event.preventDefault();
    const reached = (times) => String(place.split(",").map((n, i) => Number(n) + times * step[i]));
    const next = Array.from({ length: rows + columns }, (_, n) => wells.get(reached(n + 1)));
    next.find(Boolean)?.focus();
  }

  const numbers = Array.from({ length: columns }, (_, column) => column);
  const cell = (row, column) => wells.get(String([row, column])) ?? h("span.well");
  const plate = h(
    "div.plate",
    { onkeydown, role: "group", "aria-label": `Plate, by ${layer.title}` },
    h("span"),
    numbers.map((column) => h("span", column + 1)),
    ROWS.slice(0, rows).map((name, row) => [h("span", name), numbers.map((c) => cell(row, c))]),
  );
  plate.style.setProperty("--columns", columns);
  return [plate, h("p.legend", h("strong", layer.title), legend)];
}

/** A well has room for four letters. Its label has the whole number. */
function shortened(text) {
  const [, sign, digits] = text.match(/([<>]?)(.*)/);
  const forms = [3, 2, 1].map((precision) => sign + Number(Number(digits).toPrecision(precision)));
  return forms.find((form) => form.length <= 4);
}

function scale(trials, { text, amount }) {
  const sorted = trials.toSorted((a, b) => amount(a) - amount(b));
  const ends = sorted.length ? [sorted[0], sorted.at(-1)] : [];
  const [low, high] = ends.map(amount);
  function paint(element, trial) {
    element.classList.add("scaled");
    element.style.setProperty("--share", (amount(trial) - low) / (high - low) || 0);
    return fill(element, shortened(text(trial)));
  }
  const end = (trial) => h("span", fill(paint(h("span.well"), trial)), text(trial));
  return { paint, legend: ends.map(end) };
}

/** a to z, then aa: small, so as not to be taken for a row. */
const codeOf = (index) =>
  (index < 26 ? "" : codeOf(Math.floor(index / 26) - 1)) + LETTERS[index % 26].toLowerCase();

/** Lettered too, unless the values fit, for grey paper and for eyes that mix colours up. */
function palette(trials, { text }) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const values = [...new Set(trials.map(text))].sort((a, b) => a - b || compare(a, b));
  const fit = values.every((value) => value.length <= 4);
  function mark(element, value) {
    element.classList.add("hued");
    // By the golden angle, neighbours in the list differ however many there are.
    element.style.setProperty("--hue", 200 + 137.5 * values.indexOf(value));
    return fill(element, fit ? value : codeOf(values.indexOf(value)));
  }
  return {
    paint: (element, trial) => mark(element, text(trial)),
    legend: values.map((value) => h("span", mark(h("span.well"), value), value)),
  };
}
