// One trial in the grid of results: what is stored, and what has been typed over it.

import { h } from "./dom.js";
import { entryOf, readResult } from "./entries.js";
import { isBinary, measuredOf, noteOf } from "./format.js";
import { differences } from "./saving.js";

const MARKS = ["", "failed", "abandoned"];

/**
 * Its `cells` are {input, title, outcome, stored(trial)}: one for each measured outcome, then the
 * note and the status. It takes over what was typed in the `earlier` row, which had other columns.
 */
export function resultRow(study, initial, earlier) {
  let trial = earlier?.trial() ?? initial;
  const name = (title) => ({ "aria-label": `${title} of trial ${trial.id}` });
  const text = (title) => h("input", { autocomplete: "off", ...name(title) });
  const results = measuredOf(study).map((outcome) => ({
    outcome,
    title: outcome.name,
    input: text(outcome.name),
    stored: () => entryOf(outcome, trial),
  }));
  const note = { title: "Note", input: text("Note"), stored: () => noteOf(trial) };
  const options = MARKS.map((status) => new Option(status, status));
  const status = {
    title: "Mark",
    input: h("select", name("Mark"), options),
    stored: () => (MARKS.includes(trial.status) ? trial.status : ""),
  };
  const cells = [...results, note, status];
  const isEdited = ({ input, stored }) => input.value.trim() !== stored().trim();
  const reset = (cell) => (cell.input.value = cell.stored());
  cells.forEach(reset);
  for (const { title, input } of earlier?.cells ?? []) {
    const same = cells.find((cell) => cell.title === title);
    if (same) same.input.value = input.value;
  }

  /** {edits, faults}, with the cells marked accordingly. The edits are null if there are none. */
  function check() {
    const [outcomes, censored, faults] = [Object.create(null), Object.create(null), []];
    for (const cell of cells) {
      const { input, outcome } = cell;
      let [edited, fault] = [isEdited(cell), null];
      try {
        if (edited && outcome) {
          const { value, side } = readResult(outcome, input.value);
          const same = (field, given) => (trial[field][outcome.name] ?? null) === given;
          edited = !same("outcomes", value) || !same("censored", side);
          if (edited) [outcomes[outcome.name], censored[outcome.name]] = [value, side];
        }
      } catch (failure) {
        fault = failure.message;
        faults.push({ input, message: `Trial ${trial.id}: ${fault}` });
      }
      input.classList.toggle("edited", edited);
      input.ariaInvalid = fault && "true";
    }
    const edits = { outcomes, censored, metadata: {} };
    if (isEdited(note)) edits.metadata.note = note.input.value.trim() || null;
    if (isEdited(status)) edits.status = status.input.value || "completed";
    if (edits.status === "completed" && results.every(({ input }) => !input.value.trim())) {
      faults.push({
        input: results[0].input,
        message: `Trial ${trial.id}: enter a result to make it count.`,
      });
    }
    const any = Object.keys(outcomes).length || isEdited(note) || isEdited(status);
    return { edits: any ? edits : null, faults };
  }

  /** Takes a later reading of the trial. Cells that hold nothing typed follow it. */
  function rebase(latest) {
    const untouched = cells.filter((cell) => !isEdited(cell));
    const news = differences(study, trial, latest);
    trial = latest;
    untouched.forEach(reset);
    return news;
  }

  return {
    cells,
    trial: () => trial,
    check,
    rebase,
    /** Call the result with the trial once it is saved. What is typed in between stays. */
    sending() {
      const sent = cells.map(({ input }) => input.value);
      return (saved) => {
        trial = saved;
        cells.filter(({ input }, index) => input.value === sent[index]).forEach(reset);
      };
    },
    /** A sheet may say "failed" where a number would be. That marks the trial. */
    takeMarks() {
      for (const cell of results.filter(({ outcome }) => !isBinary(outcome))) {
        const word = cell.input.value.trim().toLowerCase();
        if (!word || !MARKS.includes(word)) continue;
        status.input.value = word;
        reset(cell);
      }
    },
    giveUp() {
      const isBlank = [...results, status].every(({ input }) => !input.value.trim());
      if (trial.status === "pending" && isBlank) status.input.value = "abandoned";
    },
    discard: () => cells.forEach(reset),
  };
}
