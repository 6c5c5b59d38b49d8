// A study on one page, from the findings that its file carries. It calls no service.

import {
  column,
  labelColumns,
  originColumns,
  outcomeColumns,
  settingColumns,
  tablesAcross,
} from "./columns.js";
import { contourPanel } from "./contour.js";
import { button, card, facts, fill, h } from "./dom.js";
import { conditionOf, count, goalsOf, moment, parse, rangeOf, titleOf } from "./format.js";
import { insightPanels, prospectsCard, sourcesCard } from "./insights.js";
import { drawMoleculesWith } from "./molecules.js";
import { plainWords } from "./plain.js";
import { progressPanel } from "./progress.js";
import { bestPoint, tradeOffColumns } from "./recommendation.js";
import { slicesPanel } from "./slices.js";
import { standingOf } from "./standing.js";
import { aimsOf, tilesOf } from "./summary.js";

const LETTERS_ACROSS = 112;
const MOST_BEST = 50;

const findings = parse(document.querySelector("#findings").textContent);
const { study, progress, best, trials, insights, recommendation, slices = [] } = findings;
const points = recommendation?.points ?? [];
const main = document.querySelector("main");
drawMoleculesWith(async (_, name) => findings.structures[name]);

const heading = () =>
  h(
    "div.heading",
    h(
      "div",
      main.querySelector("h1"),
      h("p.hint", `${study.name}, as of ${moment(findings.made_at)}`),
      h("p.badges", aimsOf(study)),
    ),
    button("Print", () => print()),
  );

function recommended() {
  const numbered = column("Trade-off", (point) => points.indexOf(point) + 1);
  return card(
    "Recommended settings",
    null,
    points.length === 1
      ? bestPoint(study, points[0])
      : [
          h("p.hint", "Each row is another trade-off. The charts below are drawn at the first."),
          tablesAcross(LETTERS_ACROSS, [numbered], tradeOffColumns(study), points),
        ],
  );
}

function warnings() {
  const said = [findings.trouble, recommendation?.warnings, insights?.warnings].flat();
  const news = new Set(said.filter(Boolean)).difference(new Set(study.warnings));
  return [...news].map((warning) => h("p.advice", plainWords(warning)));
}

/** Each goal, and what else is measured if a goal is computed from it. */
function explained() {
  const goals = goalsOf(study);
  const computed = goals.some(({ formula }) => formula);
  const outcomes = study.outcomes.filter((o) => o.goal || (computed && insights.outcomes[o.name]));
  return outcomes.map((outcome) => {
    const [curves, contour, explanation] = [slicesPanel(), contourPanel(), insightPanels()];
    const insight = insights.outcomes[outcome.name];
    const { 1: singles = [], 2: [pair] = [] } = Object.groupBy(slices, ({ along }) => along.length);
    return {
      element: [
        outcomes.length > 1 && h("h2.outcome", titleOf(outcome)),
        card("What each setting does", null, curves.element),
        contour.element,
        insight && explanation.element,
      ],
      async draw() {
        await curves.show(study, outcome, points[0], singles);
        await contour.show(study, outcome, points[0], pair);
        await explanation.show(study, outcome, insight);
      },
    };
  });
}

const extent = (parameter) =>
  [rangeOf(parameter), conditionOf(parameter)].filter(Boolean).join(", ");

function listing(title, shown, total) {
  const columns = [
    column("Status", (trial) => standingOf(progress, trial)),
    ...labelColumns(study),
    ...outcomeColumns(study),
    ...settingColumns(study.parameters),
    ...originColumns(shown),
  ];
  const part = shown.length < total && h("p.hint", `${count(shown.length)} of ${count(total)}`);
  const tables = () => tablesAcross(LETTERS_ACROSS, [column("Trial", (t) => t.id)], columns, shown);
  return shown.length > 0 && card(title, part, tables());
}

const [chart, outcomes] = [progressPanel(), insights ? explained() : []];
main.ariaBusy = "true";
fill(
  main,
  heading(),
  study.description && h("p.description", study.description),
  h("section.tiles", { "aria-label": "Summary" }, tilesOf(study, progress, best)),
  points.length > 0 && recommended(),
  warnings(),
  insights && prospectsCard(study, insights.outcomes),
  chart.element,
  outcomes.map(({ element }) => element),
  insights && sourcesCard(insights.sources),
  card("What was varied", null, facts(study.parameters.map((p) => [titleOf(p), extent(p)]))),
  listing("Best measured", best.trials.slice(0, MOST_BEST), best.trials.length),
  listing("Newest trials", trials.toReversed(), progress.ids.length),
);
await chart.update(study, progress);
for (const { draw } of outcomes) await draw();
main.ariaBusy = "false";
