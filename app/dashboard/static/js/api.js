// Calls to the public API. Paths are relative, so the page also works under a proxy's prefix.

import { sentence } from "./format.js";
import { askForKey, authorization } from "./key.js";

// Where the API's own wording speaks to a program, or would not say what to do at the bench.
const PLAIN_WORDS = {
  "result-conflict":
    "This trial has been given another result meanwhile. Open it again to correct that.",
  "idempotency-key-reused":
    "Your previous attempt did arrive, with other values. Check the trials before sending this.",
  "read-only": "This key can only read. Changes need the full key.",
  "study-not-found": "There is no study of this name. It may have been deleted.",
};

/** A fault's detail, after its place unless it names that itself. */
function located({ pointer, detail }) {
  const place = pointer.split("/").slice(1);
  const names = place.map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  const named =
    !names.length || names[0] === "rows" || detail.includes(JSON.stringify(names.at(-1)));
  return named ? detail : `at ${names.join(" › ")}: ${detail}`;
}

class Refusal extends Error {
  constructor({ type, detail, errors }) {
    const kind = type.replace("urn:asktell:", "");
    const details = errors?.length ? errors.map(located) : [detail];
    super(PLAIN_WORDS[kind] ?? [...new Set(details)].map(sentence).join("\n"));
    this.kind = kind;
  }
}

/** The response, if it is a success. `body` is a file or text to send as it is, or else JSON. */
export async function send(method, path, { query = {}, body, key } = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const url = given.length ? `${path}?${new URLSearchParams(given)}` : path;
  const raw = body instanceof Blob || typeof body === "string";
  for (;;) {
    const response = await fetch(url, {
      method,
      headers: { ...authorization(), ...(key && { "Idempotency-Key": key }) },
      body: raw ? body : JSON.stringify(body),
      cache: "no-store",
    }).catch(() => {
      throw new Error("The service cannot be reached. Trying again is safe.");
    });
    if (response.ok) return response;
    const refusal = await failure(response);
    // Asked for on the spot, so that a filled-in form need not be typed again.
    if (response.status === 401) await askForKey();
    else if (refusal.kind !== "read-only" || !(await askForKey(refusal.message))) throw refusal;
  }
}

async function failure(response) {
  if (response.headers.get("Content-Type") === "application/problem+json") {
    return new Refusal(await response.json());
  }
  return new Error(`The service answered with status ${response.status}. Trying again is safe.`);
}

/** The JSON answer, or null if there is none. */
export async function call(method, path, options) {
  const text = await (await send(method, path, options)).text();
  return text ? JSON.parse(text, withoutPrototype) : null;
}

// Users name the keys, and an outcome called "constructor" must be missing when it is missing.
const withoutPrototype = (_, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.setPrototypeOf(value, null)
    : value;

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
