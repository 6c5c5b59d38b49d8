// An item is one part of a definition while it is edited: `{base, typed}`. `base` is that part as
// it was, and `typed` has the text of each field that was touched. So what was not touched, or has
// no field at all, goes back to the service exactly as it came.
//
// It is `stored` if it is part of a study that is being changed, `late` if it is a setting that old
// trials lack, `plain` if it is a limit on one result, and has a `header` if a spreadsheet gave it.
//
// A field is `{key, label, kind}`, where `key` is its path in the base. It may also have:
//   when(text, item)  false where it does not apply: it is then hidden, and its value left out
//   from(base)        its text, if it has no place in the base and the form's `finish` uses it
//   needed            true if the service would take a blank for a choice
//   main              true on a row's own line, and not in its fold
//   conditions        true if its menu offers conditions on other settings, and not names
//   hint, example, size

export const newItem = (base = {}, more = {}) => ({ base, typed: {}, ...more });

export const isBlank = (text) => typeof text === "string" && !text.trim();

const isObject = (value) => typeof value === "object" && value !== null;

/** The fields of one kind of item. `finish(built, text, item)` may complete what is built. */
export function formOf(fields, finish = () => {}) {
  return { fields, finish, byKey: new Map(fields.map((field) => [field.key, field])) };
}

const valueAt = (object, key) => key.split(".").reduce((part, name) => part?.[name], object);

function initialText({ key, kind, from }, base) {
  const value = from ? from(base) : valueAt(base, key);
  return value == null ? (kind.blank ?? "") : kind.format(value);
}

/** A function from a field's key to what it shows. */
export const textsOf = (form, item) => (key) =>
  key in item.typed ? item.typed[key] : initialText(form.byKey.get(key), item.base);

export const applies = (field, text, item) => !field.when || Boolean(field.when(text, item));

/** A copy with the value at that path. Without a value, the path goes, and what it leaves empty. */
function withValue(object, [name, ...rest], value) {
  if (value === undefined && !isObject(object)) return object;
  const { [name]: old, ...others } = isObject(object) ? object : {};
  const part = rest.length ? withValue(old, rest, value) : value;
  const gone = part === undefined || (rest.length && isObject(part) && !Object.keys(part).length);
  return gone ? others : { ...others, [name]: part };
}

/** The item as the service takes it. `complain(field, text)` hears of what cannot be read. */
export function build(form, item, complain) {
  const text = textsOf(form, item);
  let built = { ...item.base };
  for (const field of form.fields) {
    const wanted = applies(field, text, item);
    if (wanted && field.needed && isBlank(text(field.key))) complain(field, "Fill this in.");
    if (field.from || (wanted && !(field.key in item.typed))) continue;
    let value;
    try {
      const typed = item.typed[field.key];
      if (wanted && !isBlank(typed))
        value = field.kind.parse(typed, { old: valueAt(item.base, field.key), built });
    } catch (failure) {
      complain(field, failure.message);
    }
    built = withValue(built, field.key.split("."), value);
  }
  form.finish(built, text, item, complain);
  return built;
}

/** The fields whose text is no longer what it was, each with both texts. */
export function changesIn(form, item) {
  const [now, was] = [textsOf(form, item), textsOf(form, newItem(item.base))];
  return form.fields
    .filter((field) => field.key in item.typed && applies(field, now, item))
    .map((field) => ({ field, before: was(field.key), after: now(field.key) }))
    .filter(({ before, after }) => !same(before, after));
}

export function same(a, b) {
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}
