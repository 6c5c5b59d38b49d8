// Which parameters matter to an outcome, and how well the model predicts it.

import { axis, chart, colour, dots, line } from "./charts.js";
import { card, empty, facts, fill, h, table } from "./dom.js";
import { count, estimate, interval, number, percent, titleOf, withUnit } from "./format.js";
import { openTrial } from "./result.js";

export function insightPanels() {
  let study;
  const plot = chart((id) => openTrial(study, id));
  const [importance, quality] = [h("div.stack"), h("div.stack")];
  plot.element.hidden = true;

  async function show(latest, outcome, insight) {
    study = latest;
    plot.element.hidden = !insight;
    if (!insight) {
      const reason = outcome.formula
        ? `${outcome.name} is computed as ${outcome.formula}. Choose a measured outcome above.`
        : `${outcome.name} has no result yet.`;
      for (const panel of [importance, quality]) fill(panel, empty(reason));
      return;
    }
    fill(
      importance,
      h("p.hint", `Each setting's share of the variation in ${outcome.name}.`),
      bars(insight.importance),
      levels(outcome, insight.levels),
      insight.headroom && headroom(outcome, insight.headroom),
    );
    const { r2, rmse, points } = insight.fit;
    fill(
      quality,
      h("p.hint", "Each result, as predicted from all the others. Near the line is good."),
      facts([
        ["R²", r2?.toFixed(2) ?? number(r2)],
        ["Typical error", withUnit(number(rmse, 2), outcome)],
        ["Noise", withUnit(number(insight.noise, 2), outcome)],
      ]),
    );
    await plot.draw(`Predicted against measured ${outcome.name}`, fitTraces(points), {
      xaxis: axis(`Measured ${titleOf(outcome)}`),
      yaxis: axis("Predicted"),
    });
  }

  const element = h(
    "div.pair",
    card("Importance", null, importance),
    card("Predicted against measured", null, quality, plot.element),
  );
  return { element, show };
}

export function sourcesCard(sources) {
  const rows = Object.entries(sources).map(([name, { results, trust }]) => [
    name,
    count(results),
    trust?.toFixed(2) ?? "too early to tell",
  ]);
  const hint = h("p.hint", "1 agrees with this study, 0 is unrelated, and -1 is opposite.");
  const listing = h("div.scroll.short", { tabindex: 0 }, table(["Study", "Results", "Trust"], rows));
  return rows.length > 0 && card("Earlier studies", null, hint, listing);
}

function bars(importance) {
  const bar = ([name, share]) =>
    h(
      "li",
      h("span", name),
      h("progress", { value: share, "aria-label": `Importance of ${name}` }),
      h("span", percent(share)),
    );
  const ranked = Object.entries(importance).sort(([, a], [, b]) => b - a);
  return h("ol.bars", { tabindex: 0 }, ranked.map(bar));
}

function levels(outcome, effects) {
  const rows = Object.entries(effects).flatMap(([name, values]) =>
    Object.entries(values)
      .sort(([, a], [, b]) => b.mean - a.mean)
      .map(([value, effect]) => [name, value, estimate(effect), interval(effect)]),
  );
  const headings = ["Setting", "Value", `Effect on ${titleOf(outcome)}`, "95 % interval"];
  return rows.length > 0 && h("div.scroll.short", { tabindex: 0 }, table(headings, rows));
}

function headroom(outcome, gain) {
  const amount = `${withUnit(number(gain.mean, 2), outcome)} (${interval(gain)})`;
  return h("p.hint", `Headroom: the optimum may beat the recommendation by about ${amount}.`);
}

function fitTraces(results) {
  const points = results.map((result) => ({
    trial: result.trial,
    x: result.measured,
    y: result.mean,
    text:
      `Trial ${result.trial}<br>measured ${number(result.measured)}` +
      `<br>predicted ${estimate(result)}`,
  }));
  const measured = points.map(({ x }) => x);
  const ends = [Math.min(...measured), Math.max(...measured)];
  const doubt = { array: results.map(({ std }) => std), color: colour("band"), width: 0 };
  return [
    line("Perfect", ends, ends, { color: colour("faint"), width: 1, dash: "dash" }),
    dots("Results", points, { size: 7, color: colour("accent"), opacity: 0.7 }, { error_y: doubt }),
  ];
}
