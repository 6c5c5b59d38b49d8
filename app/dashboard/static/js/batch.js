// One batch's page: its sheet for the bench, its plate, and the grid for its results.

import { get, pathOf } from "./api.js";
import { addressOf } from "./batches.js";
import { badge, button, card, fill, h, menu, refill } from "./dom.js";
import { download } from "./files.js";
import { count } from "./format.js";
import { resultsGrid } from "./grid.js";
import { extentOf, layersOf, plateMap } from "./plate.js";
import { benchSheet, commonSettings } from "./sheet.js";
import { orderAdvice } from "./standing.js";
import { openUpload } from "./upload.js";

// Pages by address. One with unsaved results is shown again as it was left.
const pages = new Map();
const hasUnsaved = () => pages.values().some((page) => page.hasUnsaved());
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
addEventListener("beforeprint", () => pages.forEach((page) => page.prepareSheet()));

export function batchPage(name, batch) {
  for (const [address, page] of pages) if (!page.hasUnsaved()) pages.delete(address);
  const address = addressOf({ name }, batch);
  if (!pages.has(address)) pages.set(address, newPage(name, batch));
  return pages.get(address);
}

function newPage(name, batch) {
  let study, progress, trials, version;
  const read = async () => (await get(pathOf({ name }, "trials"), { batch })).trials;
  const grid = resultsGrid(read);
  const back = h("a.link", { href: addressOf({ name }) });
  // By keyboard, the link at the top is a whole grid away from Save.
  const onward = h("p", h("a.link", { href: addressOf({ name }) }, "‹ Back to the study"));
  const [counts, advice, common, wells, sheet] = [
    h("p.badges"),
    h("div.stack"),
    h("div.card"),
    h("div.map"),
    h("div.printed"),
  ];
  let chosen = false;
  const layer = menu("Colour by", () => {
    chosen = true;
    drawPlate();
  });
  const plate = card("Plate", layer.element, wells);
  const actions = h(
    "div.actions",
    button("Print bench sheet", () => print(), { class: "primary" }),
    button("Download for the robot", () =>
      download(study, "trials.csv", `${name}-batch-${batch}.csv`, { view: "bench", batch }),
    ),
    button("Upload results", () => openUpload(study, { batch })),
  );
  const screen = h(
    "div.stack.unprinted",
    { hidden: true },
    h("div.heading", h("div", back, h("h1", `Batch ${batch}`), counts), actions),
    advice,
    common,
    plate,
    grid.element,
    onward,
  );

  function map() {
    const layers = layersOf(study, trials);
    const filled = layers.filter(({ text }) => trials.some(text));
    if (!chosen) layer.offer([]); // until one is chosen, the first result takes over from a setting
    layer.offer(
      layers.map(({ title }) => title),
      filled[0]?.title,
    );
    return plateMap(
      trials,
      layers.find(({ title }) => title === layer.value()),
      grid.focus,
    );
  }

  function drawPlate() {
    plate.hidden = !extentOf(trials);
    if (!plate.hidden) refill(wells, map());
  }

  async function refresh() {
    const news = await get(pathOf({ name }, "progress"), { since: version });
    if (!news) return;
    const found = await Promise.all([get(pathOf({ name })), read()]);
    if (!found[1].length) throw new Error(`This study has no batch ${batch}.`);
    [progress, study, trials, version] = [news, ...found, news.version];
    screen.hidden = false;
    back.textContent = `‹ ${study.title ?? name}`;
    const byStatus = Object.entries(Object.groupBy(trials, ({ status }) => status));
    fill(
      counts,
      ...byStatus.map(([status, { length }]) => badge(`${count(length)} ${status}`, status)),
    );
    fill(advice, orderAdvice(study, trials));
    common.hidden = !fill(common, commonSettings(study, trials)).hasChildNodes();
    drawPlate();
    grid.update(study, progress, trials);
  }

  return {
    element: [screen, sheet],
    refresh,
    hasUnsaved: grid.hasUnsaved,
    /** Only when it is printed, since the sheet has every setting of every trial. */
    prepareSheet() {
      if (!study || !sheet.isConnected) return;
      fill(sheet, benchSheet(study, progress, batch, grid.trials(), !plate.hidden && map()));
    },
  };
}
