// Rows of cells, in which a click plays a cell's move. Arrow keys move the focus, so the grid is one stop for Tab.

import { html } from "../../lib/dom.js";
/** @import { Actions } from "../../lib/types.js" */
/** @import { Schemas } from "../../turnkeep/index.js" */

/** @type {Record<string, [down: number, across: number] | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };
const BLANK = /^[\s.·]*$/;
const characters = new Intl.Segmenter();

const lengthOf = (/** @type {Schemas["Cell"]} */ { text }) => (text.length < 2 ? 1 : [...characters.segment(text)].length);
const lookOf = (/** @type {Schemas["Cell"]} */ { text, tone }) => `${tone} ${text}`;
const largest = (/** @type {number[]} */ numbers) => numbers.reduce((most, number) => Math.max(most, number), 1);
const clamp = (/** @type {number} */ index, /** @type {unknown[]} */ items) => Math.max(0, Math.min(index, items.length - 1));

/** @param {Actions | null} actions The player's actions. Without them, the grid is a table that is only read. */
export function createCellGrid(actions) {
  const grid = html("div", { class: "cell-grid", role: actions ? "grid" : "table", "aria-label": "The board", onkeydown });
  const element = html("div", { class: "cell-frame", tabindex: actions ? null : 0 }, grid);
  /** @type {HTMLElement[][]} The cells' elements, which are kept from move to move, and so keep the focus. */
  let squares = [];
  /** @type {string[]} */
  let looks = [];
  let cursor = { row: 0, column: 0 };

  const underCursor = () => {
    const row = squares[clamp(cursor.row, squares)] ?? [];
    return row.at(clamp(cursor.column, row));
  };

  /** @param {typeof cursor} place */
  function moveCursor(place) {
    underCursor()?.setAttribute("tabindex", "-1");
    cursor = place;
    underCursor()?.setAttribute("tabindex", "0");
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const row = clamp(cursor.row + step[0], squares);
    // Rows are centred, so the cell below has another index in a row of another length.
    const shift = Math.trunc((squares[row].length - squares[cursor.row].length) / 2);
    squares[row][clamp(cursor.column + shift + step[1], squares[row])].focus();
  }

  /** @param {typeof cursor} place */
  function createSquare(place) {
    if (!actions) return html("span", { class: "cell", role: "img" });
    const square = html("button", { type: "button", class: "cell", tabindex: -1, onfocus: () => moveCursor(place) });
    square.addEventListener("click", () => square.dataset.move && actions.move(square.dataset.move));
    return square;
  }

  /** @param {Schemas["Cell"][][]} rows */
  function layOut(rows) {
    const hadFocus = grid.contains(document.activeElement);
    const columns = largest(rows.map((row) => row.length));
    squares = rows.map((cells, row) => cells.map((_, column) => createSquare({ row, column })));
    grid.replaceChildren(
      ...squares.map((row) =>
        html("div", { role: "row", class: row.length < columns && "short" },
          ...row.map((square) => html("div", { role: actions ? "gridcell" : "cell" }, square)))
      ),
    );
    grid.style.setProperty("--columns", String(columns));
    grid.style.setProperty("--rows", String(rows.length));
    looks = [];
    if (actions) moveCursor(cursor);
    if (hadFocus) underCursor()?.focus({ preventScroll: true });
  }

  /**
   * Outlines what differs from the drawing before. If nothing does, as after a hint, the outlines stay.
   * @param {Schemas["Cell"][]} cells
   */
  function markChanges(cells) {
    const before = looks;
    looks = cells.map(lookOf);
    const isChanged = looks.map((look, index) => before.length > 0 && look !== before[index]);
    if (isChanged.includes(true)) squares.flat().forEach((square, index) => square.classList.toggle("changed", isChanged[index]));
  }

  /**
   * @param {Schemas["Cell"][][]} drawing
   * @param {(move: string) => boolean} canPlay
   */
  function show(drawing, canPlay) {
    const rows = drawing.filter((row) => row.length > 0);
    if (rows.length !== squares.length || rows.some((row, index) => row.length !== squares[index].length)) layOut(rows);
    const cells = rows.flat();
    const moves = cells.map(({ move }) => (actions && move && canPlay(move) ? move : null));
    const idleLooks = new Set(cells.filter((_, index) => !moves[index]).map(lookOf));

    squares.flat().forEach((square, index) => {
      const [cell, move] = [cells[index], moves[index]];
      const isBlank = BLANK.test(cell.text);
      if (square.textContent !== cell.text) square.textContent = cell.text;
      square.ariaLabel = cell.label || `${isBlank ? "empty" : cell.text}${move && move !== cell.text ? `, plays ${move}` : ""}`;
      if (actions) square.ariaDisabled = String(!move);
      square.dataset.move = move ?? "";
      square.dataset.tone = String(cell.tone ?? "");
      square.style.setProperty("--length", String(lengthOf(cell)));
      square.classList.toggle("worded", lengthOf(cell) > 1);
      square.classList.toggle("blank", isBlank);
      // A dot marks a playable cell only where nothing else tells it from one that is not.
      square.classList.toggle("dotted", Boolean(move) && isBlank && idleLooks.has(lookOf(cell)));
    });
    const columns = largest(rows.map((row) => row.length));
    grid.style.setProperty("--longest", String(largest(rows.filter((row) => row.length === columns).flat().map(lengthOf))));
    markChanges(cells);
  }

  return { element, show };
}
