// What the model's figures come to, in words.

import { interval, number, withUnit } from "./format.js";

// With fewer results, a fit that looks good may be luck.
const ENOUGH_RESULTS = 8;
// The share of the variation that is predicted, R², from which a model is called useful or good.
const [USEFUL, GOOD] = [0.3, 0.7];

const predictsNothing = ({ importance }) => Object.values(importance).every((share) => !share);

/** Whether the model predicts anything yet: {kind, answer, why}. */
export function quality(outcome, insight) {
  const { results, fit } = insight;
  if (results < ENOUGH_RESULTS) {
    return { kind: "pending", answer: "Too early to tell", why: "There are too few results." };
  }
  if (predictsNothing(insight) || !(fit.r2 >= USEFUL)) {
    const why = `It predicts ${outcome.name} little better than the average of the results does.`;
    return { kind: "failed", answer: "Not yet", why };
  }
  const why = `It foresees a result to within about ${withUnit(number(fit.rmse, 2), outcome)}.`;
  return fit.r2 >= GOOD
    ? { kind: "completed", answer: "Yes", why }
    : { kind: "pending", answer: "Roughly", why };
}

/** Whether more runs are worth it for a goal: {kind, answer, why}. */
export function prospect(goal, insight) {
  if (!insight?.headroom) {
    const why = goal.formula
      ? "It is computed from other outcomes, so its room to improve is not estimated."
      : "Its room to improve cannot be estimated yet.";
    return { kind: "abandoned", answer: "No estimate", why };
  }
  const { headroom, noise } = insight;
  const { kind } = quality(goal, insight);
  if (insight.results < ENOUGH_RESULTS || kind === "failed") {
    const why = "The model needs more results before it can say how much is left to gain.";
    return { kind: "pending", answer: "Too early to tell", why };
  }
  const amount = (value) => withUnit(number(value, 2), goal);
  const why =
    `The best possible may beat the recommendation by about ${amount(headroom.mean)} ` +
    `(${interval(headroom)}). Repeats scatter by about ${amount(noise)}.`;
  // A gain counts if a repeat would not hide it, and it shows on the scale of the results.
  const measured = insight.fit.points.map((point) => point.measured);
  const noticeable = Math.max(noise, 0.01 * (Math.max(...measured) - Math.min(...measured)));
  if (headroom.mean > noticeable) return { kind: "completed", answer: "Yes", why };
  if (headroom.interval[1] > noticeable || kind !== "completed") {
    return { kind: "pending", answer: "Perhaps", why };
  }
  return { kind: "abandoned", answer: "Probably not", why };
}

/** What the correlation between an earlier study and this one means for the search. */
export function trustText(trust) {
  if (trust == null) return "too early to tell";
  if (Math.abs(trust) < 0.3) return "looks unrelated";
  if (trust < 0) return "points the opposite way";
  return trust < 0.7 ? "agrees in part" : "agrees";
}
