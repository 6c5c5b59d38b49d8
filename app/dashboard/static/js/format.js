// Numbers, settings and goals as people read them.

export const MISSING = "–";

export function number(value, digits = 7) {
  if (value == null) return MISSING;
  const rounded = Number(value.toPrecision(Math.min(Math.max(digits, 1), 17)));
  const size = Math.abs(rounded);
  return size >= 1e9 || (size && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

const magnitude = (value) => Math.floor(Math.log10(Math.abs(value) || Number.MIN_VALUE));

/** "71.3 ± 6.2": the mean is cut where the doubt has two digits. */
export function estimate(predicted) {
  if (!predicted) return MISSING;
  const { mean, std } = predicted;
  if (std <= 1e-9 * Math.abs(mean)) return number(mean, 5);
  const decimals = 1 - magnitude(std);
  if (decimals > 0 && decimals < 6) return `${mean.toFixed(decimals)} ± ${std.toFixed(decimals)}`;
  return `${number(mean, magnitude(mean) + decimals + 1)} ± ${number(std, 2)}`;
}

/** "58 to 83": where the true value lies with 95 % probability. */
export function interval({ interval: [low, high] }) {
  const digits = (end) => Math.max(magnitude(end) - magnitude(high - low) + 2, 2);
  return [low, high].map((end) => number(end, Math.min(digits(end), 7))).join(" to ");
}

export const percent = (share) => `${Math.round(100 * share)} %`;

export const SIGNS = { below: "<", above: ">" };

/** A continuous value is rounded to a ten-thousandth of its range or finer. Others are exact. */
export function setting(parameter, value) {
  if (value == null) return MISSING;
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (parameter.type !== "float" || parameter.step) return String(value);
  const range = parameter.high - parameter.low;
  return number(value, Math.max(5, magnitude(value) - magnitude(range) + 5));
}

/** A measurement keeps its digits. What a formula makes of it has more than it deserves. */
export function result(outcome, { outcomes, censored }) {
  const value = outcomes[outcome.name];
  if (isBinary(outcome) && (value === 0 || value === 1)) return value ? "pass" : "fail";
  return (SIGNS[censored[outcome.name]] ?? "") + number(value, outcome.formula ? 5 : 7);
}

export const isBinary = (outcome) => outcome.type === "binary";

export const withUnit = (text, { unit }) => (unit && text !== MISSING ? `${text} ${unit}` : text);

export const titleOf = ({ name, unit }) => (unit ? `${name} (${unit})` : name);

export const goalsOf = (study) => study.outcomes.filter((outcome) => outcome.goal);

export const measuredOf = (study) => study.outcomes.filter((outcome) => !outcome.formula);

export function goalText(outcome) {
  if (outcome.goal === "target")
    return `Bring ${outcome.name} to ${withUnit(outcome.target, outcome)}`;
  return `${outcome.goal === "maximize" ? "Maximise" : "Minimise"} ${outcome.name}`;
}

/** [name, value] for each parameter. */
export const settingsOf = (study, point) =>
  study.parameters.map((each) => [each.name, withUnit(setting(each, point[each.name]), each)]);

/** [name, estimate] for each outcome that the model can predict. */
export const estimatesOf = (study, predicted) =>
  study.outcomes
    .filter(({ name }) => predicted?.[name])
    .map((outcome) => [outcome.name, expectation(outcome, predicted[outcome.name])]);

function expectation(outcome, predicted) {
  const ends = predicted.interval;
  if (isBinary(outcome)) {
    const doubt = ends ? ` (${ends.map(percent).join(" to ")})` : "";
    return `${percent(predicted.mean)} chance of a pass${doubt}`;
  }
  const doubt = ends && ends[0] < ends[1] ? ` (${interval(predicted)})` : "";
  return withUnit(estimate(predicted), outcome) + doubt;
}

export function reasonText({ kind, chance_of_improvement, chance_of_failure }) {
  const aim = kind === "explore" ? "Explores where the model is unsure" : "Exploits what is known";
  const risk = chance_of_failure >= 0.005 ? `, ${percent(chance_of_failure)} of failing` : "";
  return `${aim}: ${percent(chance_of_improvement)} chance of improving${risk}.`;
}

export const count = (amount) => amount.toLocaleString("en");

export const counted = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;

const CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const moment = (timestamp) => CLOCK.format(new Date(timestamp));

export const sentence = (text) => text.replace(/^./, (c) => c.toUpperCase()).replace(/\.?$/, ".");
