// The list of studies, and a search through it.

import { get } from "./api.js";
import { addressOf, studyActions, titleOfStudy } from "./design/actions.js";
import { badge, button, empty, h, refill } from "./dom.js";
import { count, counted, goalsOf, goalText, moment } from "./format.js";

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const wordsOf = ({ name, title, description, tags, parameters, outcomes }) =>
  searchable(
    [name, title, description, ...tags, ...[...parameters, ...outcomes].map((v) => v.name)].join(
      "\n",
    ),
  );

const design = (label) => button(label, () => (location.hash = "new"), { class: "primary" });

export function homePage() {
  const [list, tags] = [
    h("div.studies"),
    h("div.badges.tags", { role: "group", "aria-label": "Tags" }),
  ];
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: show,
  });
  const tools = h("div.actions", search, design("New study"));
  const chosen = new Set();
  let [studies, shown] = [[], null];

  function tagButton(tag) {
    const toggle = () => show(chosen.delete(tag) || chosen.add(tag));
    return button(tag, toggle, {
      "aria-label": `Tag ${tag}`,
      "aria-pressed": String(chosen.has(tag)),
    });
  }

  function show() {
    const words = searchable(search.value).split(/\s+/);
    const found = studies.filter(
      ({ study, text }) =>
        words.every((word) => text.includes(word)) && chosen.isSubsetOf(new Set(study.tags)),
    );
    const all = new Set([...chosen, ...studies.flatMap(({ study }) => study.tags)]);
    search.hidden = !studies.length;
    tags.hidden = !all.size;
    refill(tags, [...all].sort((a, b) => a.localeCompare(b)).map(tagButton));
    const none = studies.length ? empty("No study matches.") : welcome();
    refill(list, found.length ? found.map(({ study }) => studyCard(study)) : none);
  }

  return {
    element: [h("div.heading", h("h1", "Studies"), tools), tags, list],
    async refresh() {
      const answer = await get("studies");
      if (shown === (shown = JSON.stringify(answer))) return;
      studies = answer.studies
        .toSorted((a, b) =>
          titleOfStudy(a).localeCompare(titleOfStudy(b), undefined, { numeric: true }),
        )
        .map((study) => ({ study, text: wordsOf(study) }));
      show();
    },
  };
}

function studyCard(study) {
  const { completed, pending, failed } = study.counts;
  const title = titleOfStudy(study);
  return h(
    "article.card",
    h("h2", h("a", { href: addressOf(study), "aria-label": title }, title)),
    study.description && h("p.description", study.description),
    h("p", goalsOf(study).map(goalText).join(" · ")),
    h(
      "p.badges",
      badge(counted(completed, "result"), "completed"),
      pending > 0 && badge(`${count(pending)} pending`, "pending"),
      failed > 0 && badge(`${count(failed)} failed`, "failed"),
      study.convergence && badge("converged", "best"),
      study.tags.map((tag) => badge(tag, "tag")),
    ),
    h("p.hint", `${counted(study.parameters.length, "setting")} · ${moment(study.created_at)}`),
    h(
      "div.actions",
      studyActions(study, (verb) => `${verb} ${title}`),
    ),
  );
}

const welcome = () =>
  h(
    "section.card.welcome",
    h("h2", "No study yet"),
    h(
      "p",
      "A study says what you can set, what you measure and what you want. It then suggests each next experiment.",
    ),
    h(
      "p.hint",
      "Describe yours in a form, or start from a spreadsheet of the results that you have.",
    ),
    design("Create the first one"),
  );
