// What can be done to a study as a whole, from its card or from its own page.

import { call, get, pathOf } from "../api.js";
import { button, h, notify, openDialog } from "../dom.js";
import { download } from "../files.js";
import { counted } from "../format.js";
import { announceChange, form } from "../forms.js";

export const addressOf = ({ name }, page = "study") => `#${new URLSearchParams({ [page]: name })}`;

export const titleOfStudy = ({ title, name }) => (title?.trim() ? title : name);

/** `label(verb)` names each control, for a page that shows those of several studies. */
export const studyActions = (study, label = () => null) => [
  h("a.action", { href: addressOf(study, "change"), "aria-label": label("Change") }, "Change"),
  h("a.action", { href: addressOf(study, "copy"), "aria-label": label("Copy") }, "Copy"),
  button(
    "Delete",
    () => openDeletion(study).catch(({ message }) => notify("It could not be deleted", [message])),
    { class: "action", "aria-label": label("Delete") },
  ),
];

/** Says what would be lost as of now, and not as of the page's last refresh. */
async function openDeletion({ name }) {
  const [study, { studies }] = await Promise.all([get(pathOf({ name })), get("studies")]);
  const learners = studies.filter(({ learn_from }) => learn_from.includes(name));
  const { completed, pending } = study.counts;
  const trials = Object.values(study.counts).reduce((sum, each) => sum + each);
  const force = trials > 0 || learners.length > 0;

  async function remove() {
    await call("DELETE", pathOf(study), { query: { force } });
    notify(`Deleted ${titleOfStudy(study)}`);
    dialog.close();
    location.hash = "";
    announceChange();
  }

  const held = `${counted(trials, "trial")}, with ${counted(completed, "result")} and ${pending} pending`;
  const asking = form(
    "Delete for good",
    remove,
    h("p", trials ? `This also deletes its ${held}. It cannot be undone.` : "It has no trials."),
    learners.length > 0 &&
      h(
        "p.advice",
        `These studies learn from it, and will carry on without it: ${learners.map(titleOfStudy).join(", ")}.`,
      ),
    trials > 0 && button("Export its trials first", () => download(study)),
    force &&
      h(
        "div.ticks",
        h(
          "label",
          h("input", { type: "checkbox", required: true }),
          "I no longer need its results",
        ),
      ),
  );
  asking.classList.add("danger");
  const dialog = openDialog(`Delete ${titleOfStudy(study)}?`, asking);
}
