// Shows the page that the address names, and keeps it up to date while it is visible.

import { fill } from "./dom.js";
import { homePage } from "./home.js";
import { studyPage } from "./study.js";

const POLL_MILLISECONDS = 2000;
const [main, trouble, live] = ["main", "#trouble", "#live"].map((s) => document.querySelector(s));
let current;

function navigate() {
  const name = new URLSearchParams(location.hash.slice(1)).get("study");
  document.title = name ? `${name} · asktell` : "asktell";
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  current = { page: name ? studyPage(name) : homePage(), running: false, again: false };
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

addEventListener("hashchange", navigate);
addEventListener("written", () => {
  current.page.hurry?.();
  refresh();
});
document.addEventListener("visibilitychange", poll);
setInterval(poll, POLL_MILLISECONDS);
navigate();
