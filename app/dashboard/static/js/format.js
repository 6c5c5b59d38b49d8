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
  const decimals = 1 - magnitude(high - low);
  if (decimals > 0 && decimals < 6) return `${low.toFixed(decimals)} to ${high.toFixed(decimals)}`;
  const digits = (end) => Math.max(magnitude(end) + decimals + 1, 2);
  return [low, high].map((end) => number(end, Math.min(digits(end), 7))).join(" to ");
}

export const percent = (share) => `${Math.round(100 * share)} %`;

export const SIGNS = { below: "<", above: ">" };

/**
 * A continuous value is rounded for the bench: to three digits, or to a two-hundredth of its range
 * or a twentieth of its largest move if that is finer. A short one, as people type them, is exact.
 */
export function setting(parameter, value) {
  if (value == null) return MISSING;
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (parameter.type !== "float" || parameter.step) return String(value);
  if (Number(number(value)) === value) return number(value);
  const { low, high, max_move } = parameter;
  const range = high - low || value; // a context may have no range
  const finest = Math.min(Math.abs(range) / 200, (max_move ?? Infinity) / 20);
  const rounded = number(value, Math.max(3, magnitude(value) - magnitude(finest) + 1));
  const passed = [low, high].find((end) => (value - end) * (rounded - end) < 0);
  return String(passed ?? rounded);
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

const RELATIONS = { "<=": "≤", ">=": "≥", "==": "=", "!=": "≠" };

/** An expression for reading only: without backticks, and with the signs of print. */
export const ruleText = (expression) =>
  expression.replace(
    /'[^']*'|"[^"]*"|`((?:[^`]|``)+)`|[<>=!]=/g,
    (token, name) => name?.replaceAll("``", "`") ?? RELATIONS[token] ?? token,
  );

export const goalsOf = (study) => study.outcomes.filter((outcome) => outcome.goal);

export const measuredOf = (study) => study.outcomes.filter((outcome) => !outcome.formula);

export function goalText(outcome) {
  if (outcome.goal === "target")
    return `Bring ${outcome.name} to ${withUnit(outcome.target, outcome)}`;
  return `${outcome.goal === "maximize" ? "Maximise" : "Minimise"} ${outcome.name}`;
}

/** [name, value] for each parameter that applies at this point. `beside` may add to a value. */
export const settingsOf = (study, point, beside = () => null) =>
  study.parameters
    .filter(({ name }) => point[name] != null)
    .map((each) => [
      each.name,
      [withUnit(setting(each, point[each.name]), each), beside(each, point[each.name])],
    ]);

/** What a candidate is called in the lab's own list, or any other entry of the metadata. */
export function labelOf({ metadata }, key) {
  const value = metadata[key] ?? MISSING;
  return typeof value === "object" ? Object.entries(value).map(entry).join(", ") : String(value);
}

const entry = ([key, value]) => `${key}: ${labelOf({ metadata: [value] }, 0)}`;

/** On one line, as a field holds it. */
export const noteOf = (trial) =>
  trial.metadata.note ? labelOf(trial, "note").replace(/[\r\n]+/g, " ") : "";

export const isQuantity = ({ type, values }) =>
  type === "float" || type === "int" || (type === "ordinal" && typeof values[0] === "number");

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

// For each `source` of a trial: a word for tables, and why it was chosen.
const ORIGINS = {
  initial: ["first look", "Part of the opening spread over all settings, before a model exists."],
  model: ["model", "Chosen by the model."],
  probe: ["slope", "A small step from another trial, to measure a slope."],
  polish: ["fine-tuning", "Fine-tunes the best settings with the last of the budget."],
  sobol: ["spread", "Part of an even spread over all settings."],
  queued: ["queued", "Put in the queue by hand."],
  fallback: ["spread", "The model gave no answer, so this fills a gap between other trials."],
  user: ["own", "An experiment of your own."],
};

const AIMS = { explore: "explores", exploit: "refines" };

export const originOf = ({ source, reason, metadata }) =>
  metadata.repeat_of ? "repeat" : reason ? AIMS[reason.kind] : ORIGINS[source][0];

export function reasonFor(trial) {
  const { source, reason, metadata } = trial;
  if (metadata.repeat_of) return `A repeat of trial ${labelOf(trial, "repeat_of")}.`;
  if (!reason) return ORIGINS[source][1];
  const { kind, chance_of_improvement, chance_of_failure } = reason;
  const aim = kind === "explore" ? "Explores where the model is unsure" : "Refines what works";
  const rounded = percent(chance_of_improvement);
  const chance = { "0 %": "under 1 %", "100 %": "over 99 %" }[rounded] ?? rounded;
  const risk = chance_of_failure >= 0.005 ? `, ${percent(chance_of_failure)} of failing` : "";
  return `${aim}: ${chance} chance of improving${risk}.`;
}

export const count = (amount) => amount.toLocaleString("en");

export const counted = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;

const CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const moment = (timestamp) => CLOCK.format(new Date(timestamp));

export const sentence = (text) => text.replace(/^./, (c) => c.toUpperCase()).replace(/\.?$/, ".");

const MOST_LISTED = 10;

export function listed(texts, separator) {
  const rest = texts.length - MOST_LISTED;
  return texts.slice(0, MOST_LISTED).join(separator) + (rest > 0 ? ` and ${count(rest)} more` : "");
}

/** The values that a parameter may take. */
export function rangeOf({ type, values, low, high }) {
  if (type === "bool") return "yes / no";
  if (!values) return low == null || high == null ? "any number" : `${low} to ${high}`;
  return listed(values, " / ");
}

export const conditionOf = ({ active_if }) => active_if && `if ${ruleText(active_if)}`;

// Users name the keys, and an outcome called "constructor" must be missing when it is missing.
export const parse = (json) =>
  JSON.parse(json, (_, value) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.setPrototypeOf(value, null)
      : value,
  );
