// Building the page. Strings become text nodes, so nothing that a user named is read as markup.

/** `h("p.hint", {title: "..."}, "text", node)`. Attributes are optional; `on...` ones listen. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces the children. Lists are flattened, and `condition && node` may stand among them. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** `fill` for a live refresh: the control of the same label keeps the keyboard's focus. */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.ariaLabel;
  fill(element, children);
  const controls = focused ? [...element.querySelectorAll("[aria-label]")] : [];
  controls.find((control) => control.ariaLabel === focused)?.focus({ preventScroll: true });
}

const isPresent = (value) => value != null && value !== false;

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const empty = (text) => h("p.empty", text);

export const badge = (text, kind = text) => h(`span.badge.${kind}`, text);

/** A named region of the page, with tools beside its heading. */
export const card = (title, tools, ...content) =>
  h("section.card", { "aria-label": title }, h("header", h("h2", title), tools), content);

/** `pairs` are [term, description]. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

export const table = (headings, rows) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** A labelled menu. It is left alone while its options stay the same, since it may be open. */
export function menu(label, onchange) {
  const select = h("select", { onchange, "aria-label": label });
  const element = h("label.menu", label, select);
  return {
    element,
    value: () => select.value,
    offer(names, preferred = names[0]) {
      element.hidden = names.length < 2;
      if (names.join("\n") === [...select.options].map((option) => option.value).join("\n")) return;
      const chosen = names.includes(select.value) ? select.value : preferred;
      fill(
        select,
        names.map((name) => new Option(name, name, false, name === chosen)),
      );
    },
  };
}

/** Opens a modal dialog, which leaves the page when it is closed. */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const close = button("×", () => dialog.requestClose(), { class: "quiet", "aria-label": "Close" });
  document.body.append(fill(dialog, h("header", h("h2", title), close), content));
  dialog.showModal();
  dialog.querySelector("input:not([type=radio]), textarea")?.focus();
  return dialog;
}

const NOTICE_MILLISECONDS = 5000;

/** Says how an action went. With warnings, the notice stays until it is dismissed. */
export function notify(text, warnings = []) {
  const dismiss = () => notice.remove();
  const notice = h(
    "div.notice",
    h(
      "div",
      h("strong", text),
      warnings.map((warning) => h("p", warning)),
    ),
    button("×", dismiss, { class: "quiet", "aria-label": "Dismiss" }),
  );
  document.querySelector("#notices").append(notice);
  if (!warnings.length) setTimeout(dismiss, NOTICE_MILLISECONDS);
}
