// A drawing that is text, in a size that fits.

import { html } from "../../lib/dom.js";

const PROSE_COLUMNS = 36;

/** Whether a line is long prose, which may wrap. Any other line may be part of a picture, and must not. */
const isProse = (/** @type {string} */ line) => line.length > PROSE_COLUMNS && /\p{L}{2} \p{L}+ \p{L}{3}/u.test(line);

/**
 * Splits a drawing into lines. A game without `draw` is drawn as one line of JSON, which becomes a line for each field.
 * @param {string} text
 * @returns {{line: string, wraps: boolean}[]}
 */
function linesOf(text) {
  try {
    const fields = text.startsWith("{") ? Object.entries(JSON.parse(text)) : [];
    if (fields.length > 0) return fields.map(([name, value]) => ({ line: `${name}: ${JSON.stringify(value)}\n`, wraps: true }));
  } catch {
    // The drawing only begins like JSON.
  }
  return text.replace(/\n$/, "").split(/(?<=\n)/).map((line) => ({ line, wraps: isProse(line) }));
}

export function createTextView() {
  const element = html("pre", { tabindex: 0, role: "group", "aria-label": "The board" });

  /** @param {string} text */
  function show(text) {
    const lines = linesOf(text);
    const block = html("span");
    let columns = 1;
    for (const { line, wraps } of lines) {
      block.append(wraps ? html("span", { class: "prose" }, line) : line);
      columns = Math.max(columns, wraps ? PROSE_COLUMNS : line.length);
    }
    element.replaceChildren(block);
    element.style.setProperty("--columns", String(columns));
    element.style.setProperty("--rows", String(lines.length));
  }

  return { element, show };
}
