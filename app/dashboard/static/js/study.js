// One study's page: polls for changes, and hands them to its panels.

import { get, pathOf } from "./api.js";
import { benchPanel } from "./bench.js";
import { button, fill, h } from "./dom.js";
import { download, openUpload } from "./files.js";
import { goalsOf, goalText } from "./format.js";
import { modelPanels } from "./model.js";
import { progressPanel } from "./progress.js";
import { openOwnExperiment } from "./result.js";
import { summaryPanel } from "./summary.js";
import { trialsPanel } from "./trials.js";

export function studyPage(name) {
  let study, version;
  const aims = h("p.badges");
  const actions = h(
    "div.actions",
    button("Add own experiment", () => openOwnExperiment(study)),
    button("Upload results", () => openUpload(study)),
    button("Export CSV", () => download(study)),
  );
  const [summary, chart, bench, model, trials] = [
    summaryPanel(),
    progressPanel(),
    benchPanel(),
    modelPanels(),
    trialsPanel(),
  ];
  const element = h(
    "div.stack",
    { hidden: true },
    h("div.heading", h("div", h("h1", name), aims), actions),
    summary.element,
    h("div.pair.wide-first", chart.element, bench.element),
    model.element,
    trials.element,
  );

  async function refresh() {
    const progress = await get(pathOf({ name }, "progress"), { since: version });
    if (progress) {
      study = await get(pathOf({ name }));
      element.hidden = false;
      fill(
        aims,
        goalsOf(study).map((goal) => h("span.badge.goal", goalText(goal))),
        study.constraints.map((constraint) => h("span.badge", constraint)),
      );
      const panels = [summary, bench, trials, model, chart];
      await Promise.all(panels.map((panel) => panel.update(study, progress)));
      version = progress.version;
    }
    model.catchUp();
  }

  return { element, refresh, hurry: model.hurry };
}
