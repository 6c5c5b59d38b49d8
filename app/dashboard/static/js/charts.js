// Plotly.js in the page's style. It is large, so it loads when the first chart is drawn.

import { button, h } from "./dom.js";

const style = getComputedStyle(document.documentElement);
const dark = matchMedia("screen and (prefers-color-scheme: dark)");

/** A colour of the theme. It is looked up at each drawing, so that charts follow the system. */
export const colour = (name) => ({ toJSON: () => style.getPropertyValue(`--${name}`).trim() });

// The mode bar holds a button that uploads the data.
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const [LINE_LENGTH, MOST_LINES] = [32, 4];
// Pixels from a marker's centre: within reach of a click, and so near that it hides another.
const [REACH, COVERED] = [6, 3];

/** Plotly reads tags, entities and %{templates} in every label, and never breaks a line. */
export function plain(text, length = LINE_LENGTH) {
  const lines = String(text).match(new RegExp(`.{1,${length}}(?:\\s|$)|.{${length}}`, "gsu")) ?? [];
  // Long names mostly differ at their ends, so it is the middle that goes.
  if (lines.length > MOST_LINES) lines.splice(2, lines.length - MOST_LINES, "…");
  const escaped = (line) => line.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return lines.map(escaped).join("<br>");
}

/**
 * Ticks for labels that stand at 0, 1, 2 and so on, since Plotly would take some for numbers or
 * dates. Those with no `room`, in letters, are numbered, and spelled out in the `key`.
 */
export function labelTicks(labels, room) {
  const fit = labels.every((label) => label.length <= room);
  return {
    ticks: {
      tickvals: labels.map((_, place) => place),
      ticktext: labels.map((label, place) => (fit ? plain(label) : String(place + 1))),
      range: [-0.5, labels.length - 0.5],
      showgrid: false,
    },
    key: !fit && h("ol.key", ...labels.map((label) => h("li", label))),
  };
}

export const scaleOf = ({ log }, values) =>
  log ? { type: "log", ...(values.at(-1) / values[0] >= 30 && { dtick: 1 }) } : {};

export const highlight = (size = 10) => ({
  size,
  color: colour("best"),
  line: { color: colour("surface"), width: 1 },
});

export const axis = (title, more) => ({
  title: { text: plain(title), standoff: 8 },
  type: "linear",
  automargin: true,
  exponentformat: "e",
  gridcolor: colour("grid"),
  zeroline: false,
  ticklabelstandoff: 4,
  // On a touch screen, dragging should scroll the page.
  fixedrange: matchMedia("(pointer: coarse)").matches,
  ...more,
});

/** Markers for points {x, y, text, trial}, where `text` is the hover label, already plain. */
export const dots = (name, points, marker, more) => ({
  name,
  mode: "markers",
  x: points.map((point) => point.x),
  y: points.map((point) => point.y),
  hovertext: points.map((point) => point.text),
  customdata: points.map((point) => point.trial),
  hoverinfo: "text",
  marker,
  ...more,
});

export const line = (name, x, y, stroke, more) => ({
  name,
  mode: "lines",
  x,
  y,
  line: stroke,
  hoverinfo: "skip",
  ...more,
});

/** `onTrials(ids)` gets the trial whose marker is clicked, and after it those that it hides. */
export function chart(onTrials) {
  const plot = h("div.chart", { role: "img" });
  const zoomOut = () => Plotly.relayout(plot, { "xaxis.autorange": true, "yaxis.autorange": true });
  const back = button("Zoom out", zoomOut, { hidden: true });
  const element = h("div.figure", plot, back);
  let drawn = false;
  let figure;
  const paint = () => Plotly.react(plot, JSON.parse(JSON.stringify(figure)));

  function painted() {
    const { xaxis, yaxis, width, height } = plot._fullLayout;
    back.hidden = [xaxis, yaxis].every((each) => each.autorange || each.fixedrange);
    // Nothing is redrawn for the width of paper, but with this it can be scaled to it.
    for (const layer of plot.querySelectorAll(".main-svg")) {
      layer.setAttribute("viewBox", `0 0 ${width} ${height}`);
    }
  }

  async function draw(description, traces, layout) {
    await import("../../plotly.min.js");
    if (!plot.isConnected) return;
    figure = { data: traces, layout: { ...baseLayout(), ...layout }, config: CONFIG };
    await paint();
    painted();
    plot.ariaLabel = description;
    if (drawn) return;
    drawn = true;
    plot.on("plotly_afterplot", painted);
    plot.on("plotly_click", (click) => click.points[0].customdata && onTrials?.(seen(plot, click)));
    dark.addEventListener("change", paint);
    new ResizeObserver((_, observer) => {
      if (plot.offsetWidth) Plotly.Plots.resize(plot);
      if (plot.isConnected) return;
      observer.disconnect();
      dark.removeEventListener("change", paint);
      Plotly.purge(plot);
    }).observe(plot);
  }

  return { element, draw };
}

/** Plotly names the marker nearest to a click, which may lie under another. */
function seen(plot, { event, points: [nearest] }) {
  const { xaxis, yaxis } = nearest;
  const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const pointer = { x: event.clientX - area.left, y: event.clientY - area.top };
  const topFirst = plot.data
    .filter(({ customdata, visible }) => customdata && visible !== "legendonly")
    .flatMap(({ x, y, customdata }) =>
      customdata.map((trial, i) => ({ trial, x: xaxis.d2p(x[i]), y: yaxis.d2p(y[i]) })),
    )
    .reverse();
  const around = (centre, radius) =>
    topFirst.filter(({ x, y }) => Math.hypot(x - centre.x, y - centre.y) <= radius);
  const top = around(pointer, REACH)[0] ?? topFirst.find((m) => m.trial === nearest.customdata);
  return [...new Set([top, ...around(top, COVERED)].map(({ trial }) => trial))];
}

const baseLayout = () => ({
  font: { family: style.fontFamily, size: 12, color: colour("muted") },
  margin: { l: 8, r: 8, t: 8, b: 8 },
  paper_bgcolor: colour("surface"),
  plot_bgcolor: colour("surface"),
  showlegend: false,
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  hovermode: "closest",
  hoverlabel: {
    bgcolor: colour("inverse"),
    bordercolor: colour("inverse"),
    font: { color: colour("on-inverse") },
  },
});
