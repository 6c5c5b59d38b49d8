// The API key: asked for when the service wants one, and kept for this tab alone.

import { h, openDialog } from "./dom.js";
import { announceChange, form } from "./forms.js";

const STORED_AS = "asktell-key";
const [enter, forget] = ["#enter-key", "#forget-key"].map((id) => document.querySelector(id));
let asking = null;

forget.hidden = !sessionStorage.getItem(STORED_AS);
forget.addEventListener("click", () => {
  sessionStorage.clear(); // with the drafts, which the next person at this screen should not see
  location.reload();
});
enter.addEventListener("click", () => askForKey().then(announceChange));

export function authorization(key = sessionStorage.getItem(STORED_AS)) {
  if (!key) return {};
  // A header holds bytes, and the service reads them as UTF-8.
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}` };
}

/** After the prompt was closed without a key, the page's own requests do not open it again. */
export const wasDeclined = () => !enter.hidden;

/** Resolves to whether a key was accepted. Requests that are refused together share one dialog. */
export function askForKey(complaint) {
  asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "off" });
    // The key in use is replaced only by one that the service knows.
    async function adopt() {
      const key = input.value.trim();
      const headers = authorization(key);
      const response = await fetch("whoami", { headers, cache: "no-store" }).catch(
        () => null,
      );
      input.select();
      if (response?.status === 401) throw new Error("That key was not accepted.");
      if (!response?.ok) throw new Error("The service cannot be reached. Trying again is safe.");
      sessionStorage.setItem(STORED_AS, key);
      forget.hidden = false;
      dialog.close("accepted");
    }
    const dialog = openDialog(
      "This service needs a key",
      form(
        "Continue",
        adopt,
        complaint && h("p.advice", complaint),
        h("p.hint", "Whoever runs the service has it. It is kept until you close this tab."),
        h("label.field", h("span", "API key"), input),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "accepted"));
  })
    .then((accepted) => {
      enter.hidden = accepted;
      return accepted;
    })
    .finally(() => (asking = null));
  return asking;
}
