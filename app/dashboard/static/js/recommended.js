// The settings that the model expects to be best, under a context that the reader may set.

import { isPassing, pathOf, post } from "./api.js";
import { column, tableOf } from "./columns.js";
import { card, empty, fill, h } from "./dom.js";
import { contextFields } from "./fields.js";
import { form } from "./forms.js";
import { plainWords } from "./plain.js";
import { bestPoint, tradeOffColumns } from "./recommendation.js";

export function recommendedPanel({ onAsk, onChoose }) {
  let [points, choice, shown] = [[], 0, []];
  // Until a context is submitted it is the newest result's. What is half typed is never used.
  let [submitted, touched] = [null, false];
  const context = contextFields();
  const answer = h("div.stack", empty("Asking the model…"));
  const rows = h("div.scroll.short");
  const submit = () => {
    submitted = context.read();
    return onAsk();
  };
  const question = form("Update", submit, context.elements);
  question.classList.add("inline");
  question.addEventListener("input", () => (touched = true));

  async function ask(study, newest) {
    const measured = study.parameters.filter((parameter) => parameter.context);
    const recent = Object.fromEntries(measured.map(({ name }) => [name, newest?.parameters[name]]));
    if (!touched && !submitted) context.set(recent);
    try {
      const reply = await post(pathOf(study, "recommend"), { context: submitted ?? recent });
      [points, shown] = [reply.points, reply.warnings];
      choice = Math.min(choice, points.length - 1);
      const warnings = reply.warnings.map((warning) => h("p.advice", plainWords(warning)));
      const { scrollTop, scrollLeft } = rows;
      fill(answer, points.length > 1 ? choices(study) : bestPoint(study, points[0]), warnings);
      rows.scrollTo(scrollLeft, scrollTop);
    } catch (failure) {
      if (isPassing(failure)) throw failure;
      [points, choice, shown] = [[], 0, []];
      fill(answer, h("p.error", { role: "alert" }, failure.message));
    }
  }

  function choices(study) {
    const radio = (index) =>
      h("input", {
        type: "radio",
        name: "trade-off",
        checked: index === choice,
        "aria-label": `Trade-off ${index + 1}`,
        onchange() {
          choice = index;
          onChoose();
        },
      });
    const choosing = column("Show", (point) => radio(points.indexOf(point)));
    return [
      h("p.hint", "Each row is another trade-off between the goals. Choose one to see it below."),
      fill(rows, tableOf([choosing, ...tradeOffColumns(study)], points)),
    ];
  }

  return {
    element: card("Recommended settings", null, h("div.recommendation", answer, question)),
    define: context.define,
    ask,
    chosen: () => points[choice],
    warnings: () => shown,
  };
}
