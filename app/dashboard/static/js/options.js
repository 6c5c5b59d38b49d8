// What a suggestion may be asked for, beside its number of trials and its context.

import {
  carryOver,
  choiceField,
  fieldsFor,
  fold,
  numberField,
  textField,
  valuesIn,
} from "./fields.js";
import { PLATES } from "./plate.js";

const BOLDNESS = new Map([
  [0, "only refine the best"],
  [2, "bolder"],
  [4, "much bolder"],
]);

/** `onPlate(wells)` is called when a plate is chosen. */
export function suggestionOptions(onPlate) {
  const sizes = new Map(PLATES.map(([rows, columns]) => [`${rows}x${columns}`, rows * columns]));
  const menu = (name, texts, text) => choiceField({ name, values: [...texts.keys()] }, false, text);
  const plate = menu(
    "Plate",
    sizes,
    (name) => `${sizes.get(name)} wells, ${name.replace("x", " × ")}`,
  );
  plate.input.addEventListener("change", () => plate.read() && onPlate(sizes.get(plate.read())));
  const general = new Map([
    ["plate", plate],
    ["worker", textField("Run by")],
    ["explore", menu("Search", BOLDNESS, (level) => BOLDNESS.get(level))],
    ["seconds", numberField("Wait at most (seconds)", { placeholder: "as needed" })],
  ]);
  const [more, sharing] = [fold("Plate and more"), fold("Share settings within the batch")];
  more.show(general);
  let [shared, names] = [new Map(), null];

  return {
    elements: [sharing.element, more.element],
    define(study) {
      const settable = study.parameters.filter(({ context }) => !context);
      if (names === (names = settable.map(({ name }) => name).join("\n"))) return;
      const old = shared;
      const attributes = { inputmode: "numeric", placeholder: "any number" };
      shared = fieldsFor(settable, ({ name }) =>
        numberField(`Values of ${name}, at most`, attributes),
      );
      const refocus = carryOver(old, shared);
      sharing.show(shared);
      refocus();
    },
    read() {
      const most = valuesIn(shared);
      for (const name of Object.keys(most)) wholeNumber(shared.get(name), 1);
      return { ...valuesIn(general), ...(Object.keys(most).length > 0 && { shared: most }) };
    },
  };
}

export function wholeNumber({ label, input, read }, least, most = Infinity) {
  const value = read();
  if (Number.isInteger(value) && least <= value && value <= most) return value;
  input.focus();
  const range = most < Infinity ? `from ${least} to ${most}` : `of ${least} or more`;
  throw new Error(`"${label}" takes a whole number ${range}, not ${value}.`);
}
