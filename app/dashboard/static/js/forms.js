// Forms that send once, however often they are clicked, and keep their content when refused.

import { h, notify } from "./dom.js";

// Not crypto.randomUUID, which a page served over plain HTTP does not have.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * `action(key)` runs on submit. Its idempotency key is kept until an attempt is known to have
 * arrived, so sending again after a lost answer does the work only once.
 */
export function form(label, action, ...content) {
  // The first click of two may be answered before the second comes, which would be a new request.
  const onclick = (event) => event.detail > 1 && event.preventDefault();
  const submit = h("button.primary", { type: "submit", onclick }, label);
  const error = h("p.error", { role: "alert" });
  let key = newKey();

  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaBusy) return;
    [submit.ariaBusy, error.textContent] = ["true", ""];
    try {
      await action(key);
      key = newKey();
    } catch (failure) {
      if (failure.kind === "idempotency-key-reused") key = newKey();
      error.textContent = failure.message;
      error.scrollIntoView({ block: "nearest" });
      if (!error.isConnected) notify(`"${label}" did not succeed`, [failure.message]);
    } finally {
      submit.ariaBusy = null;
    }
  }

  return h("form", { onsubmit }, content, error, submit);
}

/** Tells the page that something was written, so that it need not wait for its next poll. */
export const announceChange = () => dispatchEvent(new Event("written"));
