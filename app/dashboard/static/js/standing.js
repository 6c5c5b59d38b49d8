// Where a trial stands: its status, and what keeps it from counting or from being run.

import { badge, h } from "./dom.js";
import { ruleText } from "./format.js";

const known = new WeakMap();

/** A Map by trial id. */
export function obstaclesOf(progress) {
  const byId = (obstacle) => obstacle.ids.map((id) => [id, obstacle]);
  if (!known.has(progress)) known.set(progress, new Map(progress.obstacles.flatMap(byId)));
  return known.get(progress);
}

export const obstacleText = ({ kind, subject }) =>
  ({
    range: `${subject} is out of range`,
    constraint: `Breaks ${ruleText(subject)}`,
    "stand-in": `A stand-in, by its ${subject}`,
    impossible: `An impossible result for ${ruleText(subject)}`,
    waiting: `Waiting for ${subject}`,
  })[kind];

/** For a pending trial that today's limits rule out. */
export function warningFor(progress, { id, status }) {
  const obstacle = status === "pending" && obstaclesOf(progress).get(id);
  return obstacle && `Do not run: ${obstacleText(obstacle).replace(/^Breaks/, "breaks")}`;
}

/** For trials that wait: each is within reach only of the one before it. */
export const orderAdvice = (study, trials) =>
  study.parameters.some(({ max_move }) => max_move) &&
  trials.filter(({ status }) => status === "pending").length > 1 &&
  h("p.advice", "Run the lowest trial number first, to keep within the largest move.");

export function standingOf(progress, trial) {
  const [obstacle, warning] = [obstaclesOf(progress).get(trial.id), warningFor(progress, trial)];
  if (warning) return badge(warning, "failed");
  if (trial.status !== "completed") return badge(trial.status);
  if (!obstacle) return badge(progress.best.includes(trial.id) ? "best" : "completed");
  return badge(obstacleText(obstacle), obstacle.kind === "waiting" ? "pending" : "abandoned");
}
