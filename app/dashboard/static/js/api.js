// Calls to the public API. Paths are relative, so the page also works under a proxy's prefix.

import { parse } from "./format.js";
import { askForKey, authorization, wasDeclined } from "./key.js";
import { plainRefusal } from "./plain.js";

const WEAK_KEY = ["read-only", "not-permitted"];

/** Its message is in plain words, and `problem` is the service's own answer. */
class Refusal extends Error {
  constructor(problem) {
    const kind = problem.type.replace("urn:asktell:", "");
    super(plainRefusal(kind, problem));
    Object.assign(this, { kind, problem });
  }
}

const outage = (what) =>
  Object.assign(new Error(`${what} Trying again is safe.`), { passing: true });

/**
 * The response, if it is a success. `body` is a file or text to send as it is, or else JSON.
 * `unasked` marks a request that the user did not make, and that should not interrupt them.
 */
export async function send(
  method,
  path,
  { query = {}, body, key, unasked = method === "GET" } = {},
) {
  const given = Object.entries(query)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value != null);
  const url = given.length ? `${path}?${new URLSearchParams(given)}` : path;
  const raw = body instanceof Blob || typeof body === "string";
  for (;;) {
    const { Authorization: used } = authorization();
    const response = await fetch(url, {
      method,
      headers: { ...authorization(), ...(key && { "Idempotency-Key": key }) },
      body: raw ? body : JSON.stringify(body),
      cache: "no-store",
    }).catch(() => {
      throw outage("The service cannot be reached.");
    });
    if (response.ok) return response;
    const refusal = await failure(response);
    const [wrong, weak] = [response.status === 401, WEAK_KEY.includes(refusal.kind)];
    if ((wrong || weak) && used !== authorization().Authorization) continue;
    // Asked for on the spot, so that a filled-in form need not be typed again.
    const ask = unasked ? wrong && !wasDeclined() : wrong || weak;
    const complaint = weak ? refusal.message : used && "The key is no longer accepted.";
    if (!ask || !(await askForKey(complaint))) throw refusal;
  }
}

async function failure(response) {
  if (response.headers.get("Content-Type") === "application/problem+json") {
    return new Refusal(await response.json());
  }
  return outage(`The service did not answer properly (error ${response.status}).`);
}

/** The JSON answer, or null if there is none. */
export async function call(method, path, options) {
  const text = await (await send(method, path, options)).text().catch(() => {
    throw outage("The service's answer broke off.");
  });
  return text ? parse(text) : null;
}

/** Whether the same request may well succeed in a moment, as after a restart. */
export const isPassing = (failure) => failure.passing || failure.kind === "unavailable";

export const get = (path, query) => call("GET", path, { query });

export const post = (path, body, key) => call("POST", path, { body, key });

export const pathOf = (study, ...route) =>
  ["studies", encodeURIComponent(study.name), ...route].join("/");

/** The last `count` of these trials, newest first. `ids` are all those of that status, rising. */
export async function newestTrials(study, ids, count, status) {
  const wanted = ids.slice(-count);
  if (!wanted.length) return [];
  const query = { status, after: wanted[0] - 1, limit: wanted.length };
  return (await get(pathOf(study, "trials"), query)).trials.reverse();
}

export const idsWith = (progress, status) =>
  progress.ids.filter((_, index) => progress.statuses[index] === status);
