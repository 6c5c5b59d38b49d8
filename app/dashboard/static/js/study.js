// One study's page: polls for changes, and hands them to its panels.

import { get, pathOf } from "./api.js";
import { benchPanel } from "./bench.js";
import { studyActions, titleOfStudy } from "./design/actions.js";
import { badge, button, fill, h, refill } from "./dom.js";
import { download } from "./files.js";
import { goalsOf } from "./format.js";
import { modelPanels } from "./model.js";
import { progressPanel } from "./progress.js";
import { chooseTrial, openOwnExperiment } from "./result.js";
import { aimsOf, tilesOf } from "./summary.js";
import { trialsPanel } from "./trials.js";
import { openUpload } from "./upload.js";

export function studyPage(name) {
  let study, progress, version;
  const onTrials = (ids) => chooseTrial(study, progress, ids);
  const [title, about, aims] = [h("h1"), h("p.hint.about"), h("p.badges")];
  async function report({ currentTarget: pressed }) {
    if (pressed.ariaBusy) return;
    pressed.ariaBusy = "true";
    await download(study, "report.html", `${name}.html`);
    pressed.ariaBusy = null;
  }
  const actions = h(
    "div.actions",
    button("Add own experiment", () => openOwnExperiment(study)),
    button("Upload results", () => openUpload(study)),
    button("Export CSV", () => download(study)),
    button("Download report", report),
    h("div.actions", studyActions({ name })),
  );
  const tiles = h("section.tiles", { "aria-label": "Summary" });
  const [chart, bench, model, trials] = [
    progressPanel(onTrials),
    benchPanel(),
    modelPanels(onTrials),
    trialsPanel(),
  ];
  const element = h(
    "div.stack",
    { hidden: true },
    h("div.heading", h("div", title, about, aims), actions),
    tiles,
    h("div.pair.wide-first", chart.element, bench.element),
    model.element,
    trials.element,
  );

  async function summarise() {
    // A Pareto front may be long, and the summary only counts it.
    const counted = goalsOf(study).length > 1 && progress.best.length > 0;
    const best = counted ? {} : await get(pathOf(study, "best"));
    refill(
      tiles,
      tilesOf(study, progress, best, (id) => onTrials([id])),
    );
  }

  async function refresh() {
    const news = await get(pathOf({ name }, "progress"), { since: version });
    if (news) {
      [study, progress] = [await get(pathOf({ name })), news];
      element.hidden = false;
      title.textContent = titleOfStudy(study);
      about.textContent = study.description;
      fill(
        aims,
        aimsOf(study),
        study.tags.map((tag) => badge(tag, "tag")),
      );
      const panels = [bench, trials, model, chart];
      await Promise.all([summarise(), ...panels.map((panel) => panel.update(study, progress))]);
      version = progress.version;
    }
    model.catchUp();
  }

  return { element, refresh, hurry: model.hurry };
}
