// The rows of settings, of results or of limits.

import { button, fill, h } from "../dom.js";
import { fieldsView, foldedView } from "./controls.js";
import { FORMS, isUnused, nameOf } from "./draft.js";

/** `noun` names a row for the keyboard and for screen readers. */
export function rowsView(list, noun, draft, editor) {
  const form = FORMS[list];
  const { true: main, false: rare } = Object.groupBy(form.fields, (field) => Boolean(field.main));
  const [element, undo] = [h("div.rows"), h("span.hint")];
  const views = new Map();

  function rowView(item) {
    const complaints = h("div.complaints");
    const line = fieldsView(main, form, item, editor, complaints);
    const fold = rare && foldedView("More", rare, form, item, editor);
    const remove = button("×", () => removeRow(item), { class: "quiet remove" });
    return {
      element: h("div.row", { role: "group" }, line.element, remove, complaints, fold?.element),
      remove,
      find: (key) => line.find(key) ?? fold?.find(key),
      update: () => [line, fold].forEach((part) => part?.update()),
    };
  }

  const focus = (item) =>
    views
      .get(item)
      .element.querySelector(".design-field:not([hidden]) :is(input, select, textarea)")
      .focus();

  /** Follows the draft's list. Rows that stay are not moved, so they keep the focus. */
  function arrange() {
    const wanted = new Set(draft[list]);
    for (const [item, view] of views) {
      if (!wanted.has(item) && views.delete(item)) view.element.remove();
    }
    let previous;
    for (const [index, item] of draft[list].entries()) {
      if (!views.has(item)) {
        views.set(item, rowView(item));
        if (previous) previous.element.after(views.get(item).element);
        else element.prepend(views.get(item).element);
      }
      previous = views.get(item);
      previous.element.ariaLabel = `${noun} ${index + 1}`;
      previous.remove.ariaLabel = `Remove ${noun.toLowerCase()} ${index + 1}`;
    }
  }

  function add(item, index = draft[list].length) {
    draft[list].splice(index, 0, item);
    editor.rearranged();
    focus(item);
  }

  function removeRow(item) {
    const index = draft[list].indexOf(item);
    draft[list].splice(index, 1);
    editor.rearranged();
    const back = button("Undo", () => fill(undo) && add(item, index), { class: "link" });
    fill(
      undo,
      !isUnused(item) && [`Removed ${nameOf(item) || `the ${noun.toLowerCase()}`}. `, back],
    );
    (undo.parentElement.querySelector("button.link") ?? undo.parentElement.firstChild).focus();
  }

  arrange();
  return { element, undo, add, arrange, views };
}
