// The prediction along each parameter, with the others at the recommended point.

import { pathOf, post } from "./api.js";
import { axis, chart, colour, dots, line, plain } from "./charts.js";
import { button, empty, fill, h } from "./dom.js";
import { counted, estimate, setting, titleOf } from "./format.js";

const AT_A_TIME = 10;
const SAMPLES = 33;
const MOST_LABELS = 16;

export function slicesPanel(onMore) {
  let [wanted, anchor, known] = [AT_A_TIME, null, new Map()];
  const plots = [];
  const grid = h("div.slices");
  const caption = h("p.hint");
  const more = button("", () => {
    wanted += AT_A_TIME;
    onMore();
  });
  more.hidden = true;

  /** Asks only for the slices through this point that are not known yet, and in one request. */
  async function predict(study, parameters, point) {
    if (point !== anchor) [anchor, known] = [point, new Map()];
    const missing = parameters.filter(({ name }) => !known.has(name));
    if (!missing.length) return;
    const values = missing.map((p) => valuesAlong(p, point.parameters[p.name]));
    const points = missing.flatMap(({ name }, index) =>
      values[index].map((value) => ({ ...point.parameters, [name]: value })),
    );
    const { predictions } = await post(pathOf(study, "predict"), { points });
    missing.forEach(({ name }, index) => {
      known.set(
        name,
        values[index].map((value) => ({ value, predicted: predictions.shift() })),
      );
    });
  }

  async function show(study, outcome, point, insight) {
    const drawable = Boolean(point?.predicted[outcome.name]);
    const share = ({ name }) => insight?.importance[name] ?? 0;
    const ranked = drawable ? [...study.parameters].sort((a, b) => share(b) - share(a)) : [];
    const parameters = ranked.slice(0, wanted);
    await predict(study, parameters, point);
    more.hidden = ranked.length <= wanted;
    more.textContent = `Show more (${counted(ranked.length - wanted, "setting")} left)`;
    caption.textContent = drawable
      ? `Predicted ${titleOf(outcome)} with its 95 % interval, as one setting moves away ` +
        "from the recommended point (orange). Constraints are not applied."
      : "";
    plots.length = parameters.length;
    const shown = parameters.map((_, index) => (plots[index] ??= chart()).element);
    fill(grid, drawable ? shown : empty(`There is no prediction of ${outcome.name} to show.`));

    const slices = parameters.map((parameter) => sliceOf(parameter, known, outcome, point));
    const range = sharedRange(slices.flat());
    for (const [index, parameter] of parameters.entries()) {
      const { traces, xaxis } = figure(parameter, slices[index]);
      const description = `Predicted ${outcome.name} along ${parameter.name}`;
      await plots[index].draw(description, traces, {
        xaxis: axis(titleOf(parameter), { ...xaxis, fixedrange: true }),
        yaxis: axis("", { range, fixedrange: true }),
      });
      await new Promise(setTimeout); // lets a keystroke through between charts
    }
  }

  return { element: [caption, grid, more], show };
}

const isQuantity = ({ type, values }) =>
  type === "float" || type === "int" || (type === "ordinal" && typeof values[0] === "number");

/** Values across the parameter's range, in order, with the current one among them. */
function valuesAlong(parameter, current) {
  const { type, low, high, log } = parameter;
  const between = (share) => (log ? low * (high / low) ** share : low + (high - low) * share);
  const spaced = () =>
    Array.from({ length: SAMPLES }, (_, index) => between(index / (SAMPLES - 1))).map((value) =>
      type === "int" ? Math.round(value) : value,
    );
  const own = type === "bool" ? [false, true] : (parameter.values ?? spaced());
  const values = [...new Set([...own, current])];
  return isQuantity(parameter) ? values.sort((a, b) => a - b) : values;
}

function sliceOf(parameter, known, outcome, point) {
  const predictable = known.get(parameter.name).filter(({ predicted }) => predicted[outcome.name]);
  return predictable.map(({ value, predicted }, place) => ({
    // Labels go by their place, since Plotly would take some for numbers or dates.
    x: isQuantity(parameter) ? value : place,
    y: predicted[outcome.name].mean,
    ends: predicted[outcome.name].interval,
    label: setting(parameter, value),
    text: `${plain(setting(parameter, value))}<br>${estimate(predicted[outcome.name])}`,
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

function figure(parameter, points) {
  const color = colour("accent");
  const x = points.map((point) => point.x);
  const marker = { size: 11, color: colour("best"), line: { color: colour("surface"), width: 1.5 } };
  const here = dots(
    "Recommended",
    points.filter((point) => point.recommended),
    marker,
  );
  if (isQuantity(parameter)) {
    const edge = (side) => points.map(({ ends }) => ends[side]);
    const traces = [
      line("Lower", x, edge(0), { width: 0 }),
      line("Upper", x, edge(1), { width: 0 }, { fill: "tonexty", fillcolor: colour("band") }),
      dots("Mean", points, {}, { mode: "lines", line: { color, width: 2 } }),
      here,
    ];
    const decades = Math.log10(x.at(-1) / x[0]);
    const xaxis = parameter.log ? { type: "log", ...(decades >= 1.5 && { dtick: 1 }) } : {};
    return { traces, xaxis };
  }
  const crowded = points.length > MOST_LABELS;
  const stroke = crowded
    ? { color: colour("band"), thickness: 1, width: 0 }
    : { color, thickness: 1.5, width: 4 };
  const bars = {
    symmetric: false,
    arrayminus: points.map(({ y, ends }) => y - ends[0]),
    array: points.map(({ y, ends }) => ends[1] - y),
    ...stroke,
  };
  const labelled = points.filter((point) => !crowded || point.recommended);
  const xaxis = {
    tickvals: labelled.map((point) => point.x),
    ticktext: labelled.map(({ label }) => plain(label, 14)),
    range: [-0.5, points.length - 0.5],
    showgrid: false,
  };
  return {
    traces: [dots("Mean", points, { size: crowded ? 4 : 8, color }, { error_y: bars }), here],
    xaxis,
  };
}
