// The list of studies, and a way to create one.

import { get, post } from "./api.js";
import { badge, button, fill, h, openDialog } from "./dom.js";
import { count, counted, goalsOf, goalText, moment } from "./format.js";
import { form } from "./forms.js";
import { authorization } from "./key.js";

const EXAMPLE = `{
  "name": "coupling",
  "parameters": [
    {"name": "temperature", "type": "float", "low": 30, "high": 110, "unit": "°C"},
    {"name": "ligand", "type": "categorical", "values": ["XPhos", "SPhos", "RuPhos"]}
  ],
  "outcomes": [{"name": "yield", "goal": "maximize", "unit": "%"}]
}`;

const addressOf = (study) => `#${new URLSearchParams({ study: study.name })}`;

export function homePage() {
  const list = h("div.studies");
  const heading = h("div.heading", h("h1", "Studies"), button("New study", openCreation));
  let shown;
  return {
    element: [heading, list],
    async refresh() {
      const { studies } = await get("studies");
      const content = JSON.stringify(studies);
      if (content !== shown) fill(list, studies.length ? studies.map(studyCard) : welcome());
      shown = content;
    },
  };
}

function studyCard(study) {
  const { completed, pending, failed } = study.counts;
  return h(
    "a.card",
    { href: addressOf(study) },
    h("h2", study.name),
    h("p", goalsOf(study).map(goalText).join(" · ")),
    h(
      "p.badges",
      badge(counted(completed, "result"), "completed"),
      pending > 0 && badge(`${count(pending)} pending`, "pending"),
      failed > 0 && badge(`${count(failed)} failed`, "failed"),
      study.convergence && badge("converged", "best"),
    ),
    h("p.hint", `${counted(study.parameters.length, "parameter")} · ${moment(study.created_at)}`),
  );
}

function welcome() {
  const header = authorization().Authorization
    ? `-H "Authorization: Bearer $ASKTELL_API_KEY" `
    : "";
  return h(
    "section.card.welcome",
    h("h2", "No study yet"),
    h("p", "A study says what you can set, what you measure and what you want."),
    button("Create the first one", openCreation, { class: "primary" }),
    h("p.hint", "Or from a terminal. The study appears here as soon as it exists."),
    h("pre", `curl ${header}${new URL("studies", location.href)} -d '${EXAMPLE}'`),
  );
}

function openCreation() {
  const definition = h("textarea", { rows: 14, spellcheck: "false", required: true }, EXAMPLE);
  const create = async (key) => {
    location.hash = addressOf(await post("studies", definition.value, key));
  };
  const help =
    "A parameter is a float, int, ordinal, categorical or bool. " +
    "A goal is maximize, minimize or target.";
  openDialog(
    "New study",
    form(
      "Create",
      create,
      h("p.hint", help),
      h("label.field", h("span", "Definition"), definition),
    ),
  );
}
