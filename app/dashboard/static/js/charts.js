// Plotly.js in the page's style. It is large, so it loads when the first chart is drawn.

import { h } from "./dom.js";

const style = getComputedStyle(document.documentElement);
const dark = matchMedia("screen and (prefers-color-scheme: dark)");

/** A colour of the theme. It is looked up at each drawing, so that charts follow the system. */
export const colour = (name) => ({ toJSON: () => style.getPropertyValue(`--${name}`).trim() });

// The mode bar holds a button that uploads the data.
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const LONGEST_LABEL = 48;

/** Plotly reads tags, entities and %{templates} in every label. */
export function plain(text, longest = LONGEST_LABEL) {
  const letters = [...String(text)];
  const short = letters.length > longest ? [...letters.slice(0, longest - 1), "…"] : letters;
  return short.join("").replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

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

/** `onTrial(id)` is called when a trial's marker is clicked. */
export function chart(onTrial) {
  const element = h("div.chart", { role: "img" });
  let drawn = false;
  let figure;
  const paint = () => Plotly.react(element, JSON.parse(JSON.stringify(figure)));

  async function draw(description, traces, layout) {
    await import("../../plotly.min.js");
    if (!element.isConnected) return;
    figure = { data: traces, layout: { ...baseLayout(), ...layout }, config: CONFIG };
    await paint();
    element.ariaLabel = description;
    if (drawn) return;
    drawn = true;
    element.on("plotly_click", ({ points: [{ customdata }] }) => customdata && onTrial(customdata));
    dark.addEventListener("change", paint);
    new ResizeObserver((_, observer) => {
      if (element.offsetWidth) Plotly.Plots.resize(element);
      if (element.isConnected) return;
      observer.disconnect();
      dark.removeEventListener("change", paint);
      Plotly.purge(element);
    }).observe(element);
  }

  return { element, draw };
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
