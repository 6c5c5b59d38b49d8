// Keeps drafts and their files while the user is on another page, and over a reload.

import { notify } from "../dom.js";

const held = new Map();
const PREFIX = "asktell-draft ";

export function recall(key) {
  if (!held.has(key)) held.set(key, JSON.parse(sessionStorage.getItem(PREFIX + key)));
  return held.get(key);
}

/** Whether it will outlast a reload. A browser keeps only a few megabytes for a tab. */
function keep(key, value) {
  held.set(key, value);
  sessionStorage.removeItem(PREFIX + key);
  try {
    if (value) sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch (failure) {
    if (failure.name !== "QuotaExceededError") throw failure;
    return false;
  }
}

const PAUSE_MILLISECONDS = 500;
const unsaved = new Set();
let timer;

function flush() {
  for (const draft of unsaved) {
    if (!keep(draft.address, draft)) notify("This form is too large to keep over a reload");
  }
  unsaved.clear();
}
addEventListener("pagehide", flush);

/** Once the typing pauses, for a large draft takes a while to write. */
export function keepSoon(draft) {
  held.set(draft.address, draft);
  unsaved.add(draft);
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MILLISECONDS);
}

// So that a file never takes the room that the typed text needs.
const LARGEST_ATTACHMENT = 1_500_000;

/** For what is large and seldom changes. If it is too large, it lasts only until a reload. */
export function attach(draft, name, value) {
  const key = `${draft.address} ${name}`;
  keep(key, JSON.stringify(value).length <= LARGEST_ATTACHMENT ? value : null);
  held.set(key, value);
}

export const attached = (draft, name) => recall(`${draft.address} ${name}`);

export function discard(draft) {
  unsaved.delete(draft);
  keep(draft.address, null);
  for (const name of ["file", "points"]) attach(draft, name, null);
}
