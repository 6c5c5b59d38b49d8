// The results so far: against their order with one goal, and against each other with several.

import { axis, chart, colour, dots, line, plain } from "./charts.js";
import { card, empty, h, menu } from "./dom.js";
import { goalsOf, number, titleOf } from "./format.js";
import { openTrial } from "./result.js";

// Beyond this many markers of a kind, those that share a cell of this grid are drawn as one.
const [CROWD, COLUMNS, ROWS] = [1000, 100, 40];

export function progressPanel() {
  let study, progress;
  const plot = chart((id) => openTrial(study, id));
  const [across, up] = [menu("Across", draw), menu("Up", draw)];
  const axes = h("div.actions", across.element, up.element);
  const nothing = empty("Results appear here. Get a suggestion, or upload earlier experiments.");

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
    await plot.draw(title, [...results(points), ...traces], {
      showlegend: true,
      uirevision: title, // keeps the zoom through a refresh
      yaxis: axis(titleOf(y)),
      ...layout,
    });
  }

  return {
    element: card("Progress", axes, nothing, plot.element),
    update(...news) {
      [study, progress] = news;
      return draw();
    },
  };
}

/** The trials that have both values. Without a goal to go across, the id does. */
function pointsOf({ ids, feasible, goals }, across, up) {
  const [xs, ys] = [across ? goals[across.name] : ids, goals[up.name]];
  return ids
    .map((trial, i) => ({ trial, x: xs?.[i], y: ys?.[i], feasible: feasible[i], across, up }))
    .filter(({ x, y }) => x != null && y != null);
}

function labelled(point) {
  const { trial, x, y, across, up } = point;
  const value = (goal, amount) => (goal ? `<br>${plain(goal.name)}: ${number(amount)}` : "");
  return { ...point, text: `Trial ${trial}${value(across, x)}${value(up, y)}` };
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

const markers = (name, points, ...style) => dots(name, thinned(points).map(labelled), ...style);

function results(points) {
  const size = points.length > CROWD ? 5 : 8;
  const having = (feasible) => points.filter((point) => point.feasible === feasible);
  return [
    markers("Feasible", having(true), { size, color: colour("accent"), opacity: 0.55 }),
    markers("Not feasible", having(false), { size, color: colour("faint"), symbol: "circle-open" }),
  ];
}

function among(points, ids) {
  const wanted = new Set(ids);
  return points.filter((point) => wanted.has(point.trial));
}

const highlight = () => ({ size: 10, color: colour("best"), line: { color: colour("surface"), width: 1 } });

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
      markers("Improvement", records, highlight(), { showlegend: false }),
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
    traces: [markers("Pareto front", best, highlight(), curve && joined)],
    layout: { xaxis: axis(titleOf(across)), shapes: [...target(across, "x"), ...target(up, "y")] },
  };
}
