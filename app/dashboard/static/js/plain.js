// The service's refusals and warnings, which are written for programs, in words for the bench.

import { ruleText, sentence } from "./format.js";

/** Refusals whose own detail would not say what to do, by their kind. */
const REFUSALS = {
  unauthorised: "This service needs a key.",
  forbidden: "Without a key, this service answers only on its own computer. Ask whoever runs it.",
  "read-only": "This key can only read. Changes need a key that allows them.",
  "study-not-found": "There is no study of this name. It may have been deleted.",
  "result-conflict":
    "This trial has been given another result meanwhile. Open it again to correct that.",
  "idempotency-key-reused":
    "Your previous attempt did arrive, with other values. Check the trials before sending this.",
  "not-found":
    "The service does not know this request. It may have been upgraded: reload the page.",
};

// Whole phrases, since a single word such as "low" may as well be a user's value.
const PHRASES = [
  // Any field
  [/^("[^"]+" is required|a "type" is required)$/, "fill this in"],
  [/^Input should be a valid integer.*/, "this must be a whole number"],
  [/^Input should be a (valid|finite) number.*/, "this must be a number"],
  [/^Input should be (.*), but got .*/, "this must be $1"],
  [/greater than or equal to/, "at least"],
  [/less than or equal to/, "at most"],
  [/^(List|String|Value|Dictionary) should have at least 1 .*/, "at least one is needed"],
  [/^\w+ should have (at \w+ \d+) (items|characters).*/, "this takes $1 $2"],
  [/^String should match pattern .*/, "use letters, digits and . _ ~ - only, with no dot in front"],
  [/^must not be blank or hold control characters.*/, "this must be one line of text"],
  [/, but got .*/, ""],
  // Settings
  [/^low \((.+)\) must be less than high \((.+)\)/, "$1 must be below the highest value, $2"],
  [/^log needs low \((.+)\) to be .*/, "a logarithmic scale needs a lowest value above 0, not $1"],
  [/^step \((.+)\) is wider than/, "a step of $1 is wider than the range"],
  [/^"low" and "high" are needed; .*/, "give the lowest and the highest value"],
  [/^a "step" needs .*/, "a step needs a lowest and a highest value"],
  [/^must all differ/, "a value is listed twice"],
  [/^must be all strings .*/, "a value has at most 1000 characters, and a number 100 digits"],
  [/^smiles lacks/, "there is no structure yet for"],
  [/^(smiles|descriptors): /, ""],
  [/^give "mean" and "std".*/, "give both the value that you expect, and how far off it may be"],
  [
    /^context and fidelity have .*/,
    "a measured condition or a stand-in has no best value to expect",
  ],
  [/^the optimiser picks the fidelity, .*/, "a measured condition cannot choose between stand-ins"],
  [/^only one parameter can be the fidelity/, "only one setting can choose between stand-ins"],
  [
    /^the fidelity is picked for every point.*/,
    "a setting that chooses stand-ins cannot have this",
  ],
  [
    /is the fidelity: the optimiser picks it/,
    "chooses between stand-ins, so the list leaves it out",
  ],
  [/is context: each suggest gives it/, "is measured on the day, so the list leaves it out"],
  [/^context is not set .*/, "a measured condition is not set, so its moves cannot be limited"],
  [/is no quantity, so it takes no .*/, "is no quantity, so it cannot have this"],
  [/could not get across: it needs/, "could not get from one value to the next: it needs"],
  [/is used twice; parameters and outcomes all differ/, "is used twice; give each its own name"],
  [/takes true or false/, "takes yes or no"],
  [/, as (".*") is null/, ", as $1 is not used"],
  [/^a range takes "mean".*/, "a range takes a best value that you expect"],
  [/^values that are no quantities .*/, "levels that are no numbers take favourites instead"],
  // Results and limits
  [/^"goal": "target" and .*/, "give the value to aim for"],
  [/^"low" \((.+)\) must be below "high" \((.+)\)/, "$1 must be below the most possible, $2"],
  [/^the "target" /, "the target "],
  [
    /^a binary outcome .* no "target".*/,
    "a pass or a fail has no target; aim for passes or for fails",
  ],
  [/^at least one outcome needs a goal.*/, "give at least one result a goal"],
  [
    /^at least one outcome must be measured.*/,
    "at least one result must be measured, not calculated",
  ],
  [/; for a pass or a fail, give the outcome .*/, ""],
  [/takes true, false, 1 or 0/, "takes a pass or a fail"],
  [
    /^== on a measurement needs a "tolerance"/,
    "a measurement is never exactly equal: set a tolerance",
  ],
  [
    /^this names no measured outcome; put it .*/,
    "this names no result, so it always holds: untick Safety",
  ],
  [/^found no point within the bounds that meets/, "no experiment within the ranges meets"],
  [/^at character (\d+) of ".*?": /, "at character $1: "],
  [/; the choices are \[\]/, ""],
  [
    /\(odd names go in backticks, and values in quotes\)/,
    "(insert names from the menu, and put choices in quotes)",
  ],
  [/a name (that holds it )?goes in backticks/, "insert names from the menu"],
  [/(below|above) its (low|high) of/, "$1 its possible limit of"],
  // The study as a whole
  [/^a budget needs the study to have a "cost"/, "a budget needs the cost of an experiment"],
  [/^the study needs a "cost" that depends on/, "give a cost of an experiment that depends on"],
  [
    /^polish is the last of .*/,
    "these are the last of the experiments allowed, so allow at least as many",
  ],
  [/^sobol has no model/, "an even spread has no model"],
  [/^"gradients": "none" .*/, "ignored gradients leave no use for the other gradient options"],
  [/^"gradient_\w+" is about .*/, "this does not apply to the chosen use of gradients"],
  [/: give "previous_value", the value that .*/, " yet: give the value that it had so far"],
  [/so it needs a "previous_value"/, "so give the value that it had so far"],
  [/^the study (".*") exists with other .*/, "another study has the short name $1"],
  [/; add \?force=true .*/, ""],
  [/^a label is a number, null or/, "a cell beside the settings holds a number, or"],
  [/a parameter, or in "candidate_labels"/, "a setting"],
  // Running it
  [
    /^all (\d+) trials of stop.max_trials have been issued/,
    "all $1 experiments that the study allows have been suggested. Change the study to allow more",
  ],
  [/stop\.max_trials/, "the number of experiments allowed"],
  [/stop\.max_cost/, "the budget"],
  [/lower safe\.confidence/, "lower the certainty of the safety limits"],
  [
    /(?<=^no result meets |sure enough to meet )\["(.*)"\](?= yet| here)/,
    (_, rules) => `"${rules.split('", "').map(ruleText).join('", "')}"`,
  ],
  [/Report pending trials/, "Enter the results that are pending"],
  [/(?<=; see the log, or )queue a point/, "add an experiment of your own"],
  [/within max_move of/, "within the largest move from"],
  [/within max_move/, "within the largest move"],
  [/beyond max_move/, "beyond the largest move"],
  [/and observe a result/, "and enter a result"],
  [/raise max_move/, "allow larger moves"],
  [/\b[Oo]bserve or queue a point/g, "add an experiment of your own"],
  [/; observe one/, "; enter one"],
  [/; give a "count" up to/, "; ask for at most"],
  [/"status": "completed" brings it back|PATCH can bring it back/, "open it to bring it back"],
  [/To correct it or set it aside, use PATCH .*/, "Open the trial to correct it"],
  [
    /^give "outcomes", or a "status" .*/,
    "enter a result, or mark the trial as failed or abandoned",
  ],
  [/; give the bound in "outcomes"/, ""],
  [/^this key was answered with/, "your previous attempt gave"],
  [/Ask again with a new Idempotency-Key/, "Reload the page, and ask again"],
  [/^a (request|JSON) body has at most/, "the service takes at most"],
  [/, as in encoding=.*/, ""],
  [/is not utf-8 text\. .*/, "has letters that cannot be read. Say below how the file was saved"],
  [/ \(To ignore the column, .*/, ""],
  [/ To import results for a value that is not .*/, " If it is new, add it to the study first"],
  [/; send a CSV, .*/, ""],
  [/^batch= is for .*/, "leave the batch blank, unless the file names its trials by wells alone"],
  [/^queued trials beyond max_move/, "queued trials that need too large a move"],
  [/map (it|the column) to null with columns=/, "leave the column out below"],
  [/map (it|one|them)( to "status")? with columns=(\{.*\})?/, "say below what the column holds"],
  [/(say which|choose( it, or another,)?) with (columns|sheet)=/, "choose below"],
  [/([Gg])ive trust_ids=true if/, "$1o on with the choice below if"],
  [/give batch= or add/, "give the batch below, or add"],
  [/^batch= is for/, "a batch is for"],
  [
    /^rows without an outcome are kept as pending trials/,
    "these rows have no result, and become pending trials",
  ],
  [/characters of JSON/, "characters"],
  [/is not valid JSON.*/, "cannot be read"],
  [/^(no more of the body arrived|the body was cut off).*/, "it did not arrive whole; try again"],
  [/lower its learning_rate/, "lower its learning rate"],
  [/has no "smiles"/, "has no structures"],
  [/see the log/, "the service's log says why"],
];

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const FOR_PROGRAMS = /\bJSON\b|\b(GET|POST|PATCH|DELETE)\b|\b[a-z_]+=(?!=)|ASKTELL_|Idempotency/;
// Holds the place of a quoted text, and cannot be in a message: the service escapes it.
const PLACEHOLDER = /\0(\d+)\0/g;

/** A warning or a refusal's detail, as sentences. What users named and wrote stays as it is. */
export function plainWords(text) {
  const reworded = PHRASES.reduce((said, [phrase, plain]) => said.replace(phrase, plain), text);
  const quoted = [];
  const [statement, ...advice] = reworded
    .replace(QUOTED, (words) => `\0${quoted.push(words) - 1}\0`)
    .replace(/\[((?:(?:\0\d+\0|[-+.\de]+)(?:, )?)+)(?:\]|[^\]]*\.\.\.$)/g, "$1")
    .replace(/\{(\0\d+\0: [^{}]*)\}/g, (_, pairs) => pairs.replaceAll(": ", " = "))
    .replace(/(?<=\d)\.0(?!\.?\d)/g, "")
    .split(/(?=[.;] )/);
  // Advice that only a program could follow, and that has no plain form above, is left out.
  const kept = [statement, ...advice.filter((clause) => !FOR_PROGRAMS.test(clause))].join("");
  const capitals = kept.replace(/(?<=\. )add /g, "Add ");
  const whole = capitals.replace(PLACEHOLDER, (_, index) =>
    quoted[index].replace(/\\(["\\])/g, "$1"),
  );
  return whole.endsWith("?") ? sentence(whole).slice(0, -1) : sentence(whole);
}

// These say what a field should be, and not which field it is.
const WITHOUT_SUBJECT = /^(\w+ should|must|"[^"]+" is required)/;

function located({ pointer, detail }) {
  const place = pointer.split("/").findLast((part) => /\D/.test(part));
  if (!place || !WITHOUT_SUBJECT.test(detail)) return plainWords(detail);
  return `${place.replaceAll("~1", "/").replaceAll("~0", "~")}: ${plainWords(detail)}`;
}

/** All that a refusal has to say, a line for each fault. */
export function plainRefusal(kind, { detail, errors }) {
  const lines = errors?.length ? errors.map(located) : [plainWords(detail)];
  return REFUSALS[kind] ?? [...new Set(lines)].join("\n");
}
