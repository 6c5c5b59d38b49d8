// Ways to a batch's page.

import { h } from "./dom.js";
import { count } from "./format.js";

const MOST_WAITING = 6;

export const addressOf = ({ name }, batch) =>
  `#${new URLSearchParams({ study: name, ...(batch && { batch }) })}`;

export const batchLink = (study, batch, text = `batch ${batch}`) =>
  h("a.link", { href: addressOf(study, batch), "aria-label": `Open batch ${batch}` }, text);

/** The newest batches of several trials of which any is pending. */
export function waitingBatches(study, { batches, statuses }) {
  const link = ([batch, members]) => {
    const pending = members.filter((status) => status === "pending").length;
    const waiting = ` · ${count(pending)} of ${count(members.length)} waiting`;
    return h(
      "a.batch",
      { href: addressOf(study, batch), "aria-label": `Batch ${batch}: sheet and results` },
      h("span", h("strong", `Batch ${batch}`), waiting),
      h("span", "Sheet and results ›"),
    );
  };
  return [...Map.groupBy(statuses, (_, index) => batches[index])]
    .filter(([batch, members]) => batch && members.length > 1 && members.includes("pending"))
    .sort(([a], [b]) => b - a)
    .slice(0, MOST_WAITING)
    .map(link);
}
