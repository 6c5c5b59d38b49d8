// Saving what the service gives as a file.

import { pathOf, send } from "./api.js";
import { h, notify } from "./dom.js";

/** Through fetch, because a link could not carry the API key. */
export async function download(study, route = "trials.csv", filename = `${study.name}.csv`, query) {
  try {
    const file = await (await send("GET", pathOf(study, route), { query })).blob();
    const link = h("a", { href: URL.createObjectURL(file), download: filename });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (failure) {
    notify("The download failed", [failure.message]);
  }
}
