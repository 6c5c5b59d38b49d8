// Shows the fields of an item, and writes what is typed into it.
//
// `editor` is the page: `changed(item, key)` and `left(item, key)` hear of each edit and of each
// field that is left, and `names()`, `results()`, `conditions(item)` and `studies` fill the menus.

import { fill, h } from "../dom.js";
import { applies, isBlank, textsOf } from "./items.js";
import { spelled } from "./limits.js";

const MOST_LINES = 8;
let count = 0;

/** A menu whose `offer` leaves it alone while its options stay the same, since it may be open. */
function liveMenu(attributes) {
  const select = h("select", attributes);
  let offered;
  const offer = (options) => {
    if (offered !== (offered = JSON.stringify(options)))
      fill(
        select,
        options.map(([value, words]) => new Option(words, value)),
      );
  };
  return [select, offer];
}

// Each gives `{input, show(text)}`, and may give `read()` and something to stand `beside` it.
const CONTROLS = {
  line({ example }) {
    const input = h("input", { autocomplete: "off", placeholder: example });
    return { input, show: (text) => input.value === text || (input.value = text) };
  },

  lines({ example }) {
    const input = h("textarea", { placeholder: example, spellcheck: "false" });
    const show = (text) => {
      if (input.value !== text) input.value = text;
      input.rows = Math.min((text || example || "").split("\n").length, MOST_LINES);
    };
    return { input, show };
  },

  menu({ kind }) {
    const input = h(
      "select",
      kind.options.map(([value, words]) => new Option(words, value)),
    );
    return { input, show: (text) => (input.value = text) };
  },

  tick() {
    const input = h("input", { type: "checkbox" });
    return { input, show: (on) => (input.checked = on), read: () => input.checked };
  },

  result(_, editor) {
    const [input, offer] = liveMenu();
    const show = (text) => {
      offer([...new Set([text, ...editor.results()])].sort().map((name) => [name, name]));
      input.value = text;
    };
    return { input, show };
  },

  /** With a menu of the names, which spells those that need backticks. */
  expression(field, editor, item) {
    const { input, show } = CONTROLS.lines(field);
    const what = field.conditions ? "Condition" : "Name";
    const [names, offer] = liveMenu({ "aria-label": `${what} to insert in ${field.label}` });
    const insert = () => {
      if (field.conditions)
        input.value = [input.value.trim(), names.value].filter(Boolean).join(" or ");
      else input.setRangeText(names.value, input.selectionStart, input.selectionEnd, "end");
      input.dispatchEvent(new Event("input"));
      input.focus();
    };
    // A button of its own, because arrow keys change a menu at every step.
    const go = h("button", { type: "button", onclick: () => names.value && insert() }, "Insert");
    const prompt = ["", `${what}…`];
    const options = () =>
      field.conditions
        ? editor.conditions(item)
        : editor.names().map((name) => [spelled(name), name]);
    // Only for the field in use: all names in all menus would take a while at every keystroke.
    const list = () => offer([prompt, ...options()]);
    for (const control of [input, names]) control.addEventListener("focus", list);
    names.addEventListener("pointerdown", list);
    offer([prompt]);
    return { input, show, beside: [names, go] };
  },

  studies({ label }, editor) {
    const input = h("div.ticks", { role: "group", "aria-label": label, tabindex: -1 });
    const titles = new Map(editor.studies.map(({ name, title }) => [name, title || name]));
    let chosen;
    const show = (names) => {
      if (!chosen) {
        const box = (value) =>
          h("input", { type: "checkbox", value, checked: names.includes(value) });
        const all = [...new Set([...names, ...titles.keys()])];
        fill(
          input,
          all.map((name) => h("label", box(name), titles.get(name) ?? `${name} (deleted)`)),
        );
        if (!all.length) fill(input, h("p.hint", "There is no other study yet."));
      }
      chosen = names;
    };
    const read = () => {
      const ticked = [...input.querySelectorAll(":checked")].map(({ value }) => value);
      return [...new Set([...chosen.filter((name) => ticked.includes(name)), ...ticked])];
    };
    return { input, show, read };
  },
};

function fieldView(field, form, item, editor, complaints) {
  const {
    input,
    show,
    beside,
    read = () => input.value,
  } = CONTROLS[field.kind.control](field, editor, item);
  const id = (input.id = `field-${++count}`);
  const label = h("label", { for: id }, field.label);
  const hint = field.hint && h("p.hint", { id: `${id}-hint` });
  let complaint;
  const element = h(
    `div.design-field.${field.size ?? "usual"}.as-${field.kind.control}`,
    field.kind.control === "tick"
      ? h("div", input, label)
      : [label, beside ? h("div", input, beside) : input],
    hint,
  );
  input.setAttribute("aria-describedby", `${id}-fault ${id}-hint`);
  input.addEventListener("input", () => {
    item.typed[field.key] = read();
    editor.changed(item, field.key);
  });
  input.addEventListener("blur", () => editor.left(item, field.key));
  return {
    element,
    input,
    update(text) {
      element.hidden = !applies(field, text, item);
      if (element.hidden) return;
      show(text(field.key));
      if (hint) hint.textContent = (field.hint.call ? field.hint(text, item) : field.hint) || "";
    },
    /** Without text, the fault is taken back. */
    complain(text) {
      complaint?.remove();
      input.ariaInvalid = text ? "true" : null;
      if (!text) return;
      // On a row's own line the fields are too narrow for it.
      complaint = h(
        "p.fault",
        { id: `${id}-fault` },
        complaints ? `${field.label}: ${text}` : text,
      );
      (complaints ?? element).append(complaint);
    },
  };
}

/** `{element, update(), find(key)}`. With `complaints`, faults go there and not under a field. */
export function fieldsView(fields, form, item, editor, complaints) {
  const views = new Map(fields.map((f) => [f.key, fieldView(f, form, item, editor, complaints)]));
  const groups = Map.groupBy(fields, ({ group }) => group);
  const boxes = [...groups].map(([title, members]) => {
    const entries = members.map(({ key }) => views.get(key).element);
    const box = h(complaints ? "div.line" : "div.entries", entries);
    return title ? h("fieldset.group", h("legend", title), box) : box;
  });
  const view = {
    element: boxes,
    find: (key) => views.get(key),
    update() {
      const text = textsOf(form, item);
      for (const each of views.values()) each.update(text);
    },
  };
  view.update();
  return view;
}

/** The same, folded away and made only once it is opened. Its summary names what is filled in. */
export function foldedView(title, fields, form, item, editor, isListed = () => true) {
  const filled = h("span.chosen");
  let inner;
  const open = () => {
    if (!inner) element.append(...(inner = fieldsView(fields, form, item, editor)).element);
    element.open = true;
    return inner;
  };
  const element = h(
    "details",
    { ontoggle: () => element.open && open() },
    h("summary", h("span", title), filled),
  );
  const view = {
    element,
    find: (key) => fields.some((field) => field.key === key) && open().find(key),
    update() {
      const text = textsOf(form, item);
      const shown = fields.filter((field) => applies(field, text, item));
      const isFilled = ({ key }) =>
        !isBlank(text(key)) && text(key) !== false && text(key).length !== 0;
      const labels = shown.filter((f) => isListed(f) && isFilled(f)).map(({ label }) => label);
      filled.textContent = labels.length ? `: ${labels.join(" · ")}` : "";
      element.hidden = !shown.length;
      inner?.update();
    },
  };
  view.update();
  return view;
}
