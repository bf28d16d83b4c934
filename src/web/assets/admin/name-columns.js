// The field for a pasted list, in which the admin chooses the columns that make a name.

import { html, isolated } from "../lib/dom.js";
import { choice, field } from "../ui/forms.js";
import { guessLayout, namesIn, readTable } from "./shared/spreadsheet.js";

const SAMPLE_CHARS = 30;

/** @param {() => void} onChange */
export function createNamesField(onChange) {
  const text = html("textarea", { rows: 6, spellcheck: "false", oninput: read });
  const headings = html("input", { type: "checkbox", onchange: onChange });
  const columns = html("div", {});
  const choices = html("fieldset", { class: "admin-columns", hidden: true }, html("legend", {}, "The columns that make the public name"),
    columns, choice("The first row holds headings", headings));
  /** @type {string[][]} */
  let rows = [];
  /** @type {HTMLInputElement[]} */
  let boxes = [];

  function read() {
    const firstBefore = JSON.stringify(rows[0]);
    rows = readTable(text.value);
    // What the admin has chosen holds while the first row stays the same.
    if (JSON.stringify(rows[0]) !== firstBefore || rows.length <= 2) {
      const guess = guessLayout(rows);
      headings.checked = guess.hasHeadings;
      boxes = guess.columns.map((checked) => html("input", { type: "checkbox", checked, onchange: onChange }));
    }
    const sample = (/** @type {number} */ column) =>
      rows.map((cells) => cells[column]).filter(Boolean).slice(0, 2).map((cell) => isolated(cell.slice(0, SAMPLE_CHARS))).join(" · ");
    columns.replaceChildren(...boxes.flatMap((box, column) => (sample(column) ? [choice(`${sample(column)} …`, box)] : [])));
    choices.hidden = rows.length === 0;
    onChange();
  }

  return {
    elements: [field("Names, one a line", text), choices],
    /** Gives a name for each pasted row, which is empty where the chosen columns hold none. */
    names: () => namesIn(rows, { hasHeadings: headings.checked, columns: boxes.map(({ checked }) => checked) }),
    clear() {
      text.value = "";
      read();
    },
  };
}
