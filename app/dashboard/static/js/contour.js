// The prediction over two parameters, with the others at the recommended point.
//
// Plotly's heat maps and colour bars write styles that the page's policy bars. So a category is
// drawn as level bands of a contour plot, and the colour scale is an element of the page.

import { axis, chart, dots, highlight, labelTicks, plain, scaleOf } from "./charts.js";
import { card, fill, h } from "./dom.js";
import { estimate, isQuantity, number, setting, titleOf } from "./format.js";
import { caution, parameterOf } from "./slices.js";

// With less than this share allowed, as in a mixture, blanking the rest would leave nothing to see.
const LEAST_ALLOWED = 0.15;
const LONGEST_LABEL = 12;
const LEVELS = 16;
// Lightness rises evenly, so that they read in grey too.
const COLOURS = ["#27306b", "#2a628c", "#1f9490", "#6fc06a", "#f3e85c"];

export function contourPanel(tools) {
  const plot = chart();
  const [caption, scale, keys] = [h("p.hint"), h("p.scale.hint"), h("div.stack")];
  const element = card("Two settings together", tools, caption, plot.element, scale, keys);
  element.classList.add("contour");
  element.hidden = true;

  /** `slice` is the service's, over two parameters. With `doubt`, its standard deviation shows. */
  async function show(study, outcome, point, slice, doubt = false) {
    element.hidden = !slice || !point.predicted[outcome.name];
    if (element.hidden) return;
    const [across, up] = slice.along.map((name, i) =>
      side(parameterOf(study, name), slice.values[i]),
    );
    const share = slice.allowed.filter(Boolean).length / slice.allowed.length;
    const cells = (read) =>
      up.stops.map((row) =>
        across.stops.map((column) => {
          const index = column.index * slice.values[1].length + row.index;
          const predicted = slice.predictions[index][outcome.name];
          const shown = predicted && (slice.allowed[index] || share < LEAST_ALLOWED);
          return shown ? read(predicted, column, row) : null;
        }),
      );
    const z = cells(({ mean, std }) => (doubt ? std : mean));
    const heights = z.flat().filter((height) => height !== null);
    const [low, high] = [Math.min(...heights), Math.max(...heights)];
    const size = (high - low) / LEVELS || 1;
    // So that bright is good.
    const colours = !doubt && outcome.goal === "minimize" ? COLOURS.toReversed() : COLOURS;
    const surface = {
      name: "Prediction",
      type: "contour",
      x: across.stops.map(({ place }) => place),
      y: up.stops.map(({ place }) => place),
      z,
      hovertext: cells(
        (predicted, column, row) => `${column.label}<br>${row.label}<br>${estimate(predicted)}`,
      ),
      hoverinfo: "text",
      hoverongaps: false,
      colorscale: colours.map((each, index) => [index / (colours.length - 1), each]),
      contours: { start: low + size, end: low + (LEVELS - 1) * size, size },
      line: { width: 0, smoothing: 0 },
      showscale: false,
    };
    const [x, y] = [across, up].map((each) => each.placeOf(point));
    const here = dots("Recommended", [{ x, y, text: "Recommended" }], highlight(13), {
      cliponaxis: false,
    });
    const limits =
      share < LEAST_ALLOWED
        ? " Most of this map is against a limit, as in a mixture, whose parts cannot move alone."
        : " Blank areas are against a limit.";
    caption.textContent =
      `${doubt ? "The standard deviation of the predicted" : "Predicted"} ${titleOf(outcome)}, ` +
      `with the other settings at the recommended point (orange).${share < 1 ? limits : ""}` +
      caution(study);
    const bar = h("span");
    bar.style.background = `linear-gradient(to right, ${colours})`;
    const digits = 3 + Math.max(Math.floor(Math.log10(Math.abs(high / (high - low)))) || 0, 0);
    fill(scale, h("span", number(low, digits)), bar, h("span", number(high, digits)));
    fill(keys, across.key, up.key);
    const description = `Predicted ${outcome.name} over ${slice.along.join(" and ")}`;
    await plot.draw(description, [surface, here], { xaxis: across.axis, yaxis: up.axis });
  }

  return { element, show };
}

/** One side of the map. Its `stops` say at which `place` the value of an `index` is drawn. */
function side(parameter, values) {
  const smooth = isQuantity(parameter) && values.length > 2;
  const labels = values.map((value) => setting(parameter, value));
  const places = (index) => (smooth ? [values[index]] : [index - 0.499, index + 0.499]);
  const ends = () =>
    [values[0], values.at(-1)].map((end) => (parameter.log ? Math.log10(end) : end));
  const { ticks, key } = smooth
    ? { ticks: { ...scaleOf(parameter, values), range: ends() } }
    : labelTicks(labels, LONGEST_LABEL);
  return {
    stops: labels.flatMap((text, index) =>
      places(index).map((place) => ({ index, place, label: plain(text) })),
    ),
    placeOf: ({ parameters: { [parameter.name]: value } }) =>
      smooth ? value : values.indexOf(value),
    axis: axis(titleOf(parameter), { ...ticks, showgrid: false, fixedrange: true }),
    key: key && h("div", h("h3", parameter.name), key),
  };
}
