// Which parameters matter to an outcome, how well the model predicts it, and what is left to gain.

import { axis, chart, colour, dots, line } from "./charts.js";
import { badge, card, empty, facts, fill, h, table } from "./dom.js";
import { effectsOf } from "./effects.js";
import { count, estimate, goalsOf, number, percent, titleOf, withUnit } from "./format.js";
import { prospect, quality, trustText } from "./verdicts.js";

const verdict = ({ kind, answer, why }, subject) =>
  h("p.verdict", subject && h("strong", subject), badge(answer, kind), h("span", why));

export function insightPanels(onTrials) {
  const plot = chart(onTrials);
  const [importance, fit, effects] = [h("div.stack"), h("div.stack"), h("div.stack")];
  const choices = card("What each choice does", null, effects);
  plot.element.hidden = choices.hidden = true;

  async function show(study, outcome, insight) {
    plot.element.hidden = !insight;
    fill(effects, insight && effectsOf(study, outcome, insight.levels));
    choices.hidden = !effects.hasChildNodes();
    if (!insight) {
      const reason = outcome.formula
        ? `${outcome.name} is computed as ${outcome.formula}. Choose a measured outcome above.`
        : `${outcome.name} has no result yet.`;
      for (const panel of [importance, fit]) fill(panel, empty(reason));
      return;
    }
    fill(importance, bars(outcome, insight.importance));
    const { r2, rmse, points } = insight.fit;
    fill(
      fit,
      verdict(quality(outcome, insight)),
      facts([
        ["R²", r2?.toFixed(2) ?? number(r2)],
        ["Typical error", withUnit(number(rmse, 2), outcome)],
        ["Noise", withUnit(number(insight.noise, 2), outcome)],
      ]),
      h("p.hint", "Each result, as predicted from all the others. Near the line is good."),
    );
    await plot.draw(`Predicted against measured ${outcome.name}`, fitTraces(points), {
      xaxis: axis(`Measured ${titleOf(outcome)}`),
      yaxis: axis("Predicted"),
    });
  }

  const pair = h(
    "div.pair",
    card("Importance", null, importance),
    card("Does the model predict anything?", null, fit, plot.element),
  );
  return { element: [choices, pair], show };
}

export function prospectsCard(study, insights) {
  const goals = goalsOf(study);
  const several = goals.length > 1;
  return card(
    "Are more runs worth it?",
    null,
    goals.map((goal) => verdict(prospect(goal, insights[goal.name]), several && goal.name)),
    several &&
      h("p.hint", "Each goal is judged alone. More runs may still improve the trade-offs."),
  );
}

export function sourcesCard(sources) {
  const rows = Object.entries(sources).map(([name, { results, trust }]) => [
    name,
    count(results),
    trust?.toFixed(2) ?? number(trust),
    trustText(trust),
  ]);
  const hint = h("p.hint", "A trust of 1 agrees with this study, 0 is unrelated, and -1 opposite.");
  const listing = table(["Study", "Results", "Trust", "Meaning"], rows);
  return (
    rows.length > 0 &&
    card("Earlier studies", null, hint, h("div.scroll.short", { tabindex: 0 }, listing))
  );
}

function bars(outcome, importance) {
  const bar = ([name, share]) =>
    h(
      "li",
      h("span", name),
      h("progress", { value: share, "aria-label": `Importance of ${name}` }),
      h("span", percent(share)),
    );
  const ranked = Object.entries(importance).sort(([, a], [, b]) => b - a);
  if (!ranked[0][1]) return empty(`No setting has shown an effect on ${outcome.name} yet.`);
  return [
    h("p.hint", `Each setting's share of the variation in ${outcome.name}.`),
    h("ol.bars", { tabindex: 0 }, ranked.map(bar)),
  ];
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
