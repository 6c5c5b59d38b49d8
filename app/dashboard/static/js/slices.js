// The prediction along each parameter, with the others at the recommended point.

import {
  axis,
  chart,
  colour,
  dots,
  highlight,
  labelTicks,
  line,
  plain,
  scaleOf,
} from "./charts.js";
import { empty, fill, h } from "./dom.js";
import { conditionOf, estimate, isQuantity, setting, titleOf } from "./format.js";

const MOST_LABELS = 16;
const LETTERS_ACROSS = 30;

export const parameterOf = (study, name) => study.parameters.find((each) => each.name === name);

export const caution = ({ safe }) =>
  safe ? " The safety limits are not drawn: settings that look good here may be unsafe." : "";

export function slicesPanel() {
  const plots = [];
  const grid = h("div.slices");
  const caption = h("p.hint");

  /** `slices` are the service's, each along one parameter through the `point`. */
  async function show(study, outcome, point, slices) {
    const shown = (point?.predicted[outcome.name] ? slices : []).map((slice) => {
      const parameter = parameterOf(study, slice.along[0]);
      const points = pointsOf(parameter, slice, outcome, point);
      return { parameter, points, ...(isQuantity(parameter) ? curve : bars)(parameter, points) };
    });
    const points = shown.flatMap((each) => each.points);
    const barred = points.some(({ allowed }) => !allowed);
    caption.textContent = shown.length
      ? `Predicted ${titleOf(outcome)} with its 95 % interval, as one setting moves away from ` +
        `the recommended point (orange).${barred ? " Dotted or hollow: against a limit." : ""}` +
        caution(study)
      : "";
    plots.length = shown.length;
    const figures = shown.map(({ parameter, key }, index) =>
      h(
        "figure",
        h("figcaption", titleOf(parameter), parameter.active_if && `, ${conditionOf(parameter)}`),
        (plots[index] ??= chart()).element,
        key,
      ),
    );
    fill(
      grid,
      shown.length ? figures : empty(`There is no prediction of ${outcome.name} to show.`),
    );

    const range = sharedRange(points);
    for (const [index, { parameter, traces, xaxis }] of shown.entries()) {
      await plots[index].draw(`Predicted ${outcome.name} along ${parameter.name}`, traces, {
        xaxis: axis("", { ...xaxis, fixedrange: true }),
        yaxis: axis("", { range, fixedrange: true }),
      });
      await new Promise(setTimeout); // lets a keystroke through between charts
    }
  }

  return { element: [caption, grid], show };
}

function pointsOf(parameter, { values: [values], predictions, allowed }, outcome, point) {
  return values
    .map((value, i) => ({ value, predicted: predictions[i][outcome.name], allowed: allowed[i] }))
    .filter(({ predicted }) => predicted)
    .map(({ value, predicted, allowed }, place) => ({
      x: isQuantity(parameter) ? value : place,
      y: predicted.mean,
      ends: predicted.interval,
      allowed,
      label: setting(parameter, value),
      text: `${plain(setting(parameter, value))}<br>${estimate(predicted)}`,
      recommended: value === point.parameters[parameter.name],
    }));
}

/** One scale for all slices, so that a setting that matters little looks flat. */
function sharedRange(points) {
  const low = Math.min(...points.map(({ y, ends }) => Math.min(y, ends[0])));
  const high = Math.max(...points.map(({ y, ends }) => Math.max(y, ends[1])));
  const margin = 0.08 * (high - low) || 1;
  return [low - margin, high + margin];
}

const here = (points) =>
  dots(
    "Recommended",
    points.filter((point) => point.recommended),
    highlight(11),
  );

function curve(parameter, points) {
  const [x, color] = [points.map((point) => point.x), colour("accent")];
  const edge = (side) => points.map(({ ends }) => ends[side]);
  const allowed = points.map((point) => (point.allowed ? point.y : null));
  const traces = [
    line("Lower", x, edge(0), { width: 0 }),
    line("Upper", x, edge(1), { width: 0 }, { fill: "tonexty", fillcolor: colour("band") }),
    dots("Mean", points, {}, { mode: "lines", line: { color, width: 1.5, dash: "dot" } }),
    line("Allowed", x, allowed, { color, width: 2 }),
    here(points),
  ];
  return { traces, xaxis: scaleOf(parameter, x) };
}

function bars(_, points) {
  const [crowded, color] = [points.length > MOST_LABELS, colour("accent")];
  const error_y = {
    symmetric: false,
    arrayminus: points.map(({ y, ends }) => y - ends[0]),
    array: points.map(({ y, ends }) => ends[1] - y),
    ...(crowded
      ? { color: colour("band"), thickness: 1, width: 0 }
      : { color, thickness: 1.5, width: 4 }),
  };
  const symbol = points.map(({ allowed }) => (allowed ? "circle" : "circle-open"));
  const marker = { size: crowded ? 4 : 8, color, symbol };
  const traces = [dots("Mean", points, marker, { error_y }), here(points)];
  if (crowded) {
    const key = h("p.hint", `Recommended: ${points.find((point) => point.recommended)?.label}`);
    return { traces, xaxis: { showticklabels: false, showgrid: false }, key };
  }
  const labels = points.map(({ label }) => label);
  const { ticks, key } = labelTicks(labels, LETTERS_ACROSS / labels.length);
  return { traces, xaxis: ticks, key };
}
