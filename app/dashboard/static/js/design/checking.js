// Asks the service whether the draft would do, as it is typed, and shows each fault at its field.

import { call, isPassing, pathOf } from "../api.js";
import { fill, h } from "../dom.js";
import { counted } from "../format.js";
import { FORMS, amendmentOf, assemble } from "./draft.js";
import { faultsIn } from "./faults.js";
import { isBlank, textsOf } from "./items.js";
import { STUDY } from "./whole.js";

const PAUSE_MILLISECONDS = 400;
// Without any result, the service would stop before it looked at the settings together.
const STAND_IN = { name: "…", goal: "maximize" };

/**
 * `find(item, key)` gives a field's view, and `sections` have an element for the faults of each.
 * `name()` is the name of a new study.
 */
export function checker(draft, { find, sections, name }) {
  const status = h(
    "p.status",
    { role: "status" },
    draft.original ? "Nothing changed yet" : "Not complete yet",
  );
  const visited = new WeakMap();
  let [faults, complained, insisting, trouble] = [[], [], false, null];
  let [timer, running, edits] = [null, null, 0];

  /** The body that creates or changes the study, and the service's verdict on it. */
  async function judge(unasked) {
    const assembled = assemble(draft);
    const { definition } = assembled;
    const { original } = draft;
    const body = original ? amendmentOf(draft, definition) : { name: name(), ...definition };
    const bare = !definition.outcomes.length;
    const found = [...assembled.faults];
    if (bare) found.push({ section: "outcomes", text: "Name at least one result.", missing: true });
    const asked = bare ? { ...body, outcomes: [STAND_IN], learn_from: [] } : body;
    const [method, path] = original ? ["PATCH", pathOf(original)] : ["POST", "studies"];
    try {
      const preview = await call(method, path, { body: asked, query: { dry_run: true }, unasked });
      return { definition, body, preview, found };
    } catch (failure) {
      const located = failure.problem ? faultsIn(failure, draft, assembled) : [];
      if (!located.length) return { found, failure };
      // What could not be read was left out, which the service then misses in that row.
      const fresh = (fault) =>
        !fault.item ||
        !assembled.faults.some(
          ({ item, key }) => item === fault.item && (key === fault.key || isMissing(fault)),
        );
      return { found: [...found, ...located.filter(fresh)] };
    }
  }

  function isMissing({ item, key, missing }) {
    if (!item) return missing;
    const form = Object.entries(FORMS).find(([list]) => draft[list].includes(item))?.[1];
    return (form || item === draft.study) && isBlank(textsOf(form ?? STUDY, item)(key));
  }

  /** A blank field is no mistake until it has been left, unless nobody would think of it. */
  const isDue = (fault) =>
    insisting ||
    !isMissing(fault) ||
    visited.get(fault.item)?.has(fault.key) ||
    fault.key === "previous_value";

  function show() {
    for (const view of complained) view.complain(null);
    const due = faults.filter(isDue);
    complained = due.flatMap(({ item, key, text }) => {
      const view = item && find(item, key);
      if (view) view.complain(text);
      return view || [];
    });
    for (const [section, element] of Object.entries(sections)) {
      const texts = due.filter((fault) => fault.section === section).map(({ text }) => text);
      fill(element, texts.join("\n") || null);
      if (texts.length) element.parentElement.open = true;
    }
    const words = due.length
      ? `${counted(due.length, "thing")} to mend`
      : faults.length
        ? "Not complete yet"
        : "No mistakes found";
    status.classList.toggle("bad", due.length > 0 || Boolean(trouble));
    const jump =
      due.length > 0 && h("button.link", { type: "button", onclick: focusFirst }, "Show");
    const text = trouble?.message ?? words;
    if (status.firstChild?.textContent !== text) fill(status, h("span", text), jump);
  }

  function focusFirst() {
    const first = status
      .closest(".design")
      .querySelector("[aria-invalid], .section-fault:not(:empty)");
    for (let fold = first?.closest("details"); fold; fold = fold.parentElement.closest("details"))
      fold.open = true;
    first?.scrollIntoView({ block: "center" });
    first?.focus({ preventScroll: true });
  }

  async function run(unasked) {
    const asked = edits;
    const verdict = await judge(unasked);
    if (asked !== edits && unasked) return verdict;
    [faults, trouble] = [verdict.found, verdict.failure];
    status.ariaBusy = null;
    show();
    return verdict;
  }

  /** One at a time, however slow the service is. */
  function soon() {
    edits++;
    status.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (running) return soon();
      if (status.isConnected) running = run(true).finally(() => (running = null));
    }, PAUSE_MILLISECONDS);
  }

  return {
    status,
    soon,
    /** Tries again if the service could not be asked. */
    retry: () => trouble && isPassing(trouble) && !status.ariaBusy && soon(),
    isNameTaken: () => faults.some(({ item, key }) => item === draft.study && key === "name"),
    left(item, key) {
      visited.set(item, (visited.get(item) ?? new Set()).add(key));
      // Later, or the page would shift under the click that left the field.
      if (faults.some((fault) => fault.item === item && fault.key === key)) soon();
    },
    /** Resolves to `{definition, body, preview}`, or shows every fault and resolves to null. */
    async insist() {
      insisting = true;
      clearTimeout(timer);
      edits++;
      const verdict = await run(false);
      if (verdict.failure) throw verdict.failure;
      if (verdict.found.length) focusFirst();
      return verdict.found.length ? null : verdict;
    },
  };
}
