// The page on which a study is designed: a new one, a copy of another, or a change to one.

import { call, get, pathOf, post } from "../api.js";
import { button, card, fill, h, notify } from "../dom.js";
import { form } from "../forms.js";
import { addressOf, titleOfStudy } from "./actions.js";
import { useCandidates } from "./candidates.js";
import { blankDraft, definitionIn, draftOf } from "./draft.js";
import { editorFor } from "./editor.js";
import { importer } from "./importing.js";
import { textsOf } from "./items.js";
import { openReview } from "./review.js";
import { discard, keepSoon, recall } from "./storage.js";
import { ABOUT, STUDY, nameFor } from "./whole.js";

/** `mode` is new, copy or change. The last two are of the study with this `name`. */
export function designPage(mode, name) {
  const address = mode === "new" ? mode : `${mode} ${name}`;
  const element = h("div.stack.design");
  let checks;

  async function freshDraft(study, studies) {
    if (mode === "new") return { ...blankDraft(), address };
    const definition = definitionIn(study);
    if (mode === "change") return { ...draftOf(definition, true), address };
    const { name: _, seed: __, ...copied } = definition;
    const sources = copied.learn_from.filter((source) => studies.some((s) => s.name === source));
    // Without a model there is nothing that could learn.
    const learn_from = study.algorithm.type === "sobol" ? [] : [name, ...sources];
    const draft = {
      ...draftOf({ ...copied, learn_from, title: `${titleOfStudy(study)} (copy)` }),
      address,
    };
    if (study.candidate_count) {
      const { candidates } = await get(pathOf(study, "candidates"));
      useCandidates(draft, titleOfStudy(study), candidates);
    }
    return draft;
  }

  async function load() {
    const [{ studies }, caller, study] = await Promise.all([
      get("studies"),
      get("whoami"),
      mode !== "new" && get(pathOf({ name })),
    ]);
    const kept = recall(address);
    const draft = kept ?? (await freshDraft(study, studies));
    const current = mode === "change" ? study : null;
    const taken = studies.map((each) => each.name);
    function onEdit() {
      keepSoon(draft);
      drop.hidden = false;
    }
    const editor = editorFor(draft, {
      studies: studies.filter((each) => each.name !== current?.name),
      current,
      name: () => nameFor(textsOf(STUDY, draft.study)("title"), taken, caller.studies),
      onEdit,
    });
    ({ checks } = editor);

    async function create(key) {
      const importInto = importer(draft);
      // The name stays the same if an answer is lost, so that trying again makes no twin.
      let verdict = await checks.insist();
      if (!verdict && checks.isNameTaken()) {
        taken.push(...(await get("studies")).studies.map((each) => each.name));
        verdict = await checks.insist();
      }
      if (!verdict) return;
      const created = await post("studies", verdict.body, key);
      const next = await importInto(created);
      discard(draft);
      addEventListener("hashchange", () => next?.(), { once: true });
      location.hash = addressOf(created);
    }

    async function change() {
      const verdict = await checks.insist();
      if (!verdict) return;
      const { definition, body, preview } = verdict;
      const saved = () => {
        discard(draft);
        notify(Object.keys(body).length ? "The study has been changed" : "Nothing was changed");
        location.hash = addressOf(study);
      };
      if (!Object.keys(body).every((key) => ABOUT.some((field) => field.key === key)))
        return openReview(draft, definition, body, preview, saved);
      await call("PATCH", pathOf(study), { body });
      saved();
    }

    const drop = button(
      "Discard",
      () => {
        if (!confirm("Discard all that you have entered in this form?")) return;
        discard(draft);
        checks = null;
        dispatchEvent(new Event("written"));
      },
      { hidden: !kept },
    );
    const footer = form(
      current ? "Review and save" : "Create the study",
      current ? change : create,
      checks.status,
      drop,
    );
    footer.classList.add("footer");
    const heading =
      { new: "New study", copy: "Copy of ", change: "Change " }[mode] +
      (study ? titleOfStudy(study) : "");
    document.title = `${heading} · asktell`;
    fill(
      element,
      h(
        "div.heading",
        h("h1", heading),
        h(
          "a.back",
          { href: current ? addressOf(study) : "#" },
          current ? "Back to the study" : "Back to the studies",
        ),
      ),
      kept && h("p.hint", "This is the form as you left it. It has not been saved yet."),
      mode === "copy" &&
        !kept &&
        draft.study.base.learn_from.includes(name) &&
        h(
          "p.advice",
          "The copy starts with no trials, and learns from the results of the original. Settings and results are matched by name, so keep the names of those that mean the same.",
        ),
      editor.sheet && startCard(editor.sheet, studies),
      editor.element,
      footer,
    );
    if (kept || mode === "copy") checks.soon();
  }

  return { element, refresh: async () => (checks ? void checks.retry() : load()) };
}

function startCard(sheet, studies) {
  const menu = h(
    "select",
    studies.map((study) => new Option(titleOfStudy(study), study.name)),
  );
  const copy = button("Copy it", () => (location.hash = addressOf({ name: menu.value }, "copy")));
  return card(
    "Start from what you have",
    null,
    h("p.hint", "Or skip this, and fill in the form."),
    h(
      "div.starts",
      sheet.field,
      studies.length > 0 &&
        h("div.other", h("label.field", h("span", "Another study, to learn from"), menu), copy),
    ),
    sheet.element,
  );
}
