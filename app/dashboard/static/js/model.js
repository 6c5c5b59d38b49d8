// Decides when the model is asked. Its workers also serve the rigs, so questions go one at a time,
// only after a result has changed or someone has asked, and with a rest between rounds.

import { get, idsWith, isPassing, newestTrials, pathOf } from "./api.js";
import { card, empty, fill, h, menu } from "./dom.js";
import { goalsOf } from "./format.js";
import { insightPanels, prospectsCard, sourcesCard } from "./insights.js";
import { plainWords } from "./plain.js";
import { recommendedPanel } from "./recommended.js";
import { responsePanels } from "./response.js";

// A round is followed by a rest this many times as long.
const REST = 4;

export function modelPanels(onTrials) {
  let study, progress, insights, answered;
  let [queue, waiting, restUntil] = [Promise.resolve(), 0, 0];

  const recommended = recommendedPanel({
    onAsk: () => inTurn(round),
    onChoose: () => inTurn(slice),
  });
  const outcome = menu("Outcome", () => inTurn(explain));
  const response = responsePanels(outcome.element, () => inTurn(slice));
  const explanation = insightPanels(onTrials);
  const error = h("p.error", { role: "alert" });
  const warnings = h("div.stack", { hidden: true });
  const [prospects, sources] = [h("div.stack"), h("div.stack")];
  const panels = h(
    "div.stack",
    error,
    recommended.element,
    warnings,
    prospects,
    response.element,
    explanation.element,
    sources,
  );
  const waitingForResults = card(
    "The model",
    null,
    empty("After the first results: the recommended settings, and what each setting does."),
  );

  /** Runs `work` after all that was asked before it. */
  function inTurn(work) {
    waiting++;
    panels.ariaBusy = "true";
    queue = queue
      .then(() => panels.isConnected && work())
      .then(
        () => "",
        (failure) => {
          if (isPassing(failure)) answered = null; // so that a later poll asks again
          return failure.message;
        },
      )
      .then((message) => {
        error.textContent = message;
        if (!--waiting) panels.ariaBusy = "false";
      });
    return queue;
  }

  const chosenOutcome = () => study.outcomes.find(({ name }) => name === outcome.value());

  const slice = () =>
    response.show(study, chosenOutcome(), recommended.chosen(), insights?.[outcome.value()]);

  async function explain() {
    await explanation.show(study, chosenOutcome(), insights?.[outcome.value()]);
    await slice();
  }

  async function round() {
    const started = performance.now();
    // Also after a refusal, which would otherwise be repeated for as long as the page is open.
    answered = progress.results_version;
    try {
      const [newest] = await newestTrials(study, idsWith(progress, "completed"), 1, "completed");
      await recommended.ask(study, newest);
      const learned = await get(pathOf(study, "insights"));
      insights = learned.outcomes;
      const news = learned.warnings.filter((warning) => !recommended.warnings().includes(warning));
      warnings.hidden = !news.length;
      fill(
        warnings,
        news.map((warning) => h("p.advice", plainWords(warning))),
      );
      fill(prospects, prospectsCard(study, insights));
      fill(sources, sourcesCard(learned.sources));
      await explain();
    } finally {
      restUntil = performance.now() + REST * (performance.now() - started);
    }
  }

  return {
    element: [waitingForResults, panels],
    update(...news) {
      [study, progress] = news;
      const known = Object.values(progress.goals).some((values) => values.some((v) => v !== null));
      [waitingForResults.hidden, panels.hidden] = [known, !known];
      outcome.offer(
        study.outcomes.map(({ name }) => name),
        goalsOf(study)[0].name,
      );
      recommended.define(study);
    },
    catchUp() {
      const stale = !panels.hidden && answered !== progress.results_version;
      panels.ariaBusy = String(stale || waiting > 0);
      if (stale && !waiting && performance.now() >= restUntil) inTurn(round);
    },
    /** Someone who has just entered a result should not have to sit out the rest. */
    hurry() {
      restUntil = 0;
    },
  };
}
