// Shows the page that the address names, and keeps it up to date while it is visible.

import { get, pathOf } from "./api.js";
import { batchPage } from "./batch.js";
import { designPage } from "./design/page.js";
import { fill } from "./dom.js";
import { homePage } from "./home.js";
import { drawMoleculesWith } from "./molecules.js";
import { studyPage } from "./study.js";

const POLL_MILLISECONDS = 2000;
const [main, trouble, live] = ["main", "#trouble", "#live"].map((s) => document.querySelector(s));
let current;

function navigate() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [name, batch] = [address.get("study"), Number(address.get("batch"))];
  document.title = name ? `${name} · asktell` : "asktell";
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const mode = ["new", "copy", "change"].find((each) => address.has(each));
  const other = () => (mode ? designPage(mode, address.get(mode)) : homePage());
  const page = !name ? other() : batch ? batchPage(name, batch) : studyPage(name);
  current = { page, running: false, again: false };
  fill(main, current.page.element);
  refresh();
}

/** One refresh at a time, so that an old answer never overwrites a newer one. */
async function refresh() {
  const visit = current;
  visit.again = visit.running;
  if (visit.running) return;
  visit.running = true;
  const failure = await visit.page.refresh().catch((error) => error);
  visit.running = false;
  if (visit !== current) return;
  const message = failure?.message ?? "";
  if (trouble.textContent !== message) trouble.textContent = message;
  live.hidden = Boolean(failure);
  if (visit.again) refresh();
}

const poll = () => document.hidden || current.running || refresh();

drawMoleculesWith(async (study, parameter, value) => {
  return (await get(pathOf(study, "structures"), { parameter, value })).structures;
});
addEventListener("hashchange", navigate);
addEventListener("written", () => {
  current.page.hurry?.();
  refresh();
});
document.addEventListener("visibilitychange", poll);
setInterval(poll, POLL_MILLISECONDS);
navigate();
