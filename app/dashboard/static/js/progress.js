// The results so far: against their order with one goal, and against each other with several.

import { axis, chart, colour, dots, highlight, line, plain } from "./charts.js";
import { card, empty, h, menu } from "./dom.js";
import { SIGNS, goalsOf, number, titleOf } from "./format.js";
import { obstacleText, obstaclesOf } from "./standing.js";

// Beyond this many markers of a kind, those that share a cell of this grid are drawn as one.
const [CROWD, COLUMNS, ROWS] = [1000, 100, 40];

export function progressPanel(onTrials) {
  let study, progress;
  const plot = chart(onTrials);
  const [across, up] = [menu("Across", draw), menu("Up", draw)];
  const axes = h("div.actions", across.element, up.element);
  const nothing = empty("Results appear here. Get a suggestion, or upload earlier experiments.");
  const bounds = h(
    "p.hint",
    "A triangle is only a bound, and points to where the true value lies.",
  );
  bounds.hidden = true;

  async function draw() {
    const goals = goalsOf(study);
    const names = goals.map((goal) => goal.name);
    across.offer(names);
    up.offer(names, names[1]);
    axes.hidden = goals.length < 3;
    const [x, y] = [across, up].map((chosen) => goals[names.indexOf(chosen.value())]);
    const points = pointsOf(progress, goals.length > 1 ? x : null, y);
    [nothing.hidden, plot.element.hidden] = [points.length > 0, !points.length];
    if (!points.length) return;
    const { title, traces, layout } =
      goals.length > 1 ? front(points, progress, x, y, goals) : history(points, progress, y);
    bounds.hidden = !points.some(({ sides }) => sides.x || sides.y);
    await plot.draw(title, [...results(points), ...traces], {
      showlegend: true,
      uirevision: title, // keeps the zoom through a refresh
      yaxis: axis(titleOf(y)),
      ...layout,
    });
  }

  return {
    element: card("Progress", axes, nothing, plot.element, bounds),
    update(...news) {
      [study, progress] = news;
      return draw();
    },
  };
}

/** The trials that have both values. Without a goal to go across, the id does. */
function pointsOf(progress, across, up) {
  const { ids, feasible, goals, censored } = progress;
  const [xs, ys] = [across ? goals[across.name] : ids, goals[up.name]];
  const obstacles = obstaclesOf(progress);
  const point = (trial, i) => ({
    trial,
    x: xs?.[i],
    y: ys?.[i],
    sides: { x: across && censored[across.name]?.[i], y: censored[up.name]?.[i] },
    feasible: feasible[i] && !obstacles.has(trial),
    obstacle: obstacles.get(trial),
    across,
    up,
  });
  return ids.map(point).filter(({ x, y }) => x != null && y != null);
}

function labelled(point) {
  const { trial, sides, obstacle, across, up } = point;
  const value = (goal, direction) =>
    goal && `${goal.name}: ${SIGNS[sides[direction]] ?? ""}${number(point[direction])}`;
  const lines = [value(across, "x"), value(up, "y"), obstacle && obstacleText(obstacle)];
  const text = [`Trial ${trial}`, ...lines.filter(Boolean).map((each) => plain(each))].join("<br>");
  return { ...point, text };
}

function symbolOf({ sides, feasible }) {
  const up = { below: "triangle-down", above: "triangle-up" }[sides.y];
  const across = { below: "triangle-left", above: "triangle-right" }[sides.x];
  return (up ?? across ?? "circle") + (feasible ? "" : "-open");
}

function thinned(points) {
  if (points.length <= CROWD) return points;
  const cells = (key, count) => {
    const low = points.reduce((least, point) => Math.min(least, point[key]), Infinity);
    const high = points.reduce((most, point) => Math.max(most, point[key]), -Infinity);
    return (point) => Math.round((count * (point[key] - low)) / (high - low || 1));
  };
  const [column, row] = [cells("x", COLUMNS), cells("y", ROWS)];
  return [...new Map(points.map((p) => [column(p) * (ROWS + 1) + row(p), p])).values()];
}

function markers(name, points, marker, more) {
  const shown = thinned(points);
  return dots(name, shown.map(labelled), { ...marker, symbol: shown.map(symbolOf) }, more);
}

/** Later ones are drawn over earlier ones. */
function results(points) {
  const size = points.length > CROWD ? 5 : 9;
  const unfit = points.filter((point) => !point.feasible);
  const isWaiting = ({ obstacle }) => obstacle?.kind === "waiting";
  const accent = { size, color: colour("accent"), line: { width: 0 } };
  return [
    markers(
      "Does not count",
      unfit.filter((point) => !isWaiting(point)),
      { size, color: colour("faint") },
    ),
    markers("Waiting for a result", unfit.filter(isWaiting), accent),
    markers(
      "Within limits",
      points.filter((point) => point.feasible),
      { ...accent, opacity: 0.6 },
    ),
  ];
}

function among(points, ids) {
  const wanted = new Set(ids);
  return points.filter((point) => wanted.has(point.trial));
}

function target(goal, direction) {
  if (goal.target == null) return [];
  const [along, span] = direction === "x" ? ["x", "y"] : ["y", "x"];
  const place = { [`${along}0`]: goal.target, [`${along}1`]: goal.target };
  const extent = { [`${span}ref`]: "paper", [`${span}0`]: 0, [`${span}1`]: 1 };
  const stroke = { color: colour("muted"), width: 1, dash: "dash" };
  return [{ type: "line", name: "Target", showlegend: true, line: stroke, ...place, ...extent }];
}

function history(points, progress, goal) {
  const records = among(points, progress.improvements);
  const steps = records.length ? [...records, { x: points.at(-1).x, y: records.at(-1).y }] : [];
  const stroke = { color: colour("best"), width: 2.5, shape: "hv" };
  const few = points.at(-1).x - points[0].x < 8;
  return {
    title: `${goal.name} by trial, with the best so far`,
    traces: [
      line(
        "Best so far",
        steps.map(({ x }) => x),
        steps.map(({ y }) => y),
        stroke,
      ),
      markers("Improvement", records, highlight(12), { showlegend: false }),
    ],
    layout: {
      xaxis: axis("Trial", { tickformat: "d", ...(few && { dtick: 1 }) }),
      shapes: target(goal, "y"),
    },
  };
}

function front(points, progress, across, up, goals) {
  // Only two plain goals make a curve. A target folds it, and more goals make a surface.
  const curve = goals.length === 2 && goals.every((goal) => goal.target == null);
  const joined = { mode: "lines+markers", line: { color: colour("best"), width: 1.5 } };
  const best = among(points, progress.best).sort((a, b) => a.x - b.x);
  return {
    title: `${up.name} against ${across.name}, with the Pareto front`,
    traces: [markers("Pareto front", best, highlight(12), curve && joined)],
    layout: { xaxis: axis(titleOf(across)), shapes: [...target(across, "x"), ...target(up, "y")] },
  };
}
