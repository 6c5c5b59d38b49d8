// The API key: asked for when the service wants one, and kept for this tab alone.

import { h, openDialog } from "./dom.js";

const STORED_AS = "asktell-key";
const forget = document.querySelector("#forget-key");
let asking = null;

forget.hidden = !sessionStorage.getItem(STORED_AS);
forget.addEventListener("click", () => {
  sessionStorage.removeItem(STORED_AS);
  location.reload();
});

export function authorization() {
  const key = sessionStorage.getItem(STORED_AS);
  if (!key) return {};
  // A header holds bytes, and the service reads them as UTF-8.
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}` };
}

/** Resolves to whether a key was given. Requests that are refused together share one dialog. */
export function askForKey(complaint = "That key was not accepted.") {
  asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(STORED_AS, input.value.trim());
      forget.hidden = false;
      dialog.close("given");
    };
    const dialog = openDialog(
      "This service needs a key",
      h(
        "form",
        { onsubmit },
        h("p.hint", "Whoever runs the service has it. It is kept until you close this tab."),
        h("label.field", h("span", "API key"), input),
        !forget.hidden && h("p.error", { role: "alert" }, complaint),
        h("button.primary", "Continue"),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "given"));
  }).finally(() => (asking = null));
  return asking;
}
