// Skeletal formulas beside the values of a category that has structures.

import { h } from "./dom.js";

const AT_A_TIME = 12; // their names go into one address
const drawings = new Map(); // promises, by SMILES
const waiting = [];
let draw;

/** `source(study, parameter's name, values)` resolves to the drawings by value. */
export function drawMoleculesWith(source) {
  draw = source;
}

/** An element that shows the molecule once it is drawn, or null if the value has no structure. */
export function molecule(study, parameter, value) {
  const smiles = parameter.smiles?.[value];
  if (!smiles) return null;
  const element = h("span.molecule", { role: "img", "aria-label": `Structure of ${value}` });
  const ask = () =>
    new Promise((resolve) => {
      if (waiting.push({ study, parameter, value, resolve }) === 1) queueMicrotask(askForAll);
    });
  if (!drawings.has(smiles)) drawings.set(smiles, ask());
  drawings.get(smiles).then((drawing) => {
    if (drawing) element.append(picture(drawing));
    else {
      drawings.delete(smiles); // so that the next refresh asks again
      element.remove();
    }
  });
  return element;
}

async function askForAll() {
  for (const [{ name }, all] of Map.groupBy(waiting.splice(0), (each) => each.parameter)) {
    while (all.length) {
      const some = all.splice(0, AT_A_TIME);
      const values = some.map(({ value }) => value);
      const found = await draw(some[0].study, name, values).catch(() => null);
      for (const { value, resolve } of some) resolve(found?.[value]);
    }
  }
}

function picture({ width, height, lines, shapes }) {
  const svg = (tag, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
    element.append(...children);
    return element;
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width: 0.7 * width, height: 0.7 * height },
    svg("path", { d: lines, class: "bonds" }),
    svg("path", { d: shapes }),
  );
}

/** For `settingsOf`. */
export const moleculesOf = (study) => (parameter, value) => molecule(study, parameter, value);
