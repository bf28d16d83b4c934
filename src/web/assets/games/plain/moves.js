// Moves that are not played on the drawing: a button for each that is listed, or a field to type one in.

import { html } from "../../lib/dom.js";
import { isYourTurn } from "../../table/kind.js";
/** @import { Actions } from "../../lib/types.js" */
/** @import { Game } from "../../turnkeep/index.js" */

/** The most move buttons shown at once. With more moves, a search field narrows them down. */
const MOST_BUTTONS = 60;
const LONGEST_MOVE = 256;
const VERBATIM = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @param {Actions} actions */
export function createMoveButtons(actions) {
  const search = html("input", { type: "search", ...VERBATIM, oninput: drawButtons });
  const count = html("p", { class: "muted", role: "status" });
  const finder = html("form", { class: "plain-finder", hidden: true, onsubmit }, html("label", { class: "field" }, "Find a move", search),
    count);
  const buttons = html("div", { class: "row plain-moves", role: "group", "aria-label": "Moves", tabindex: -1 });
  const element = html("div", { class: "stack plain-choices" }, finder, buttons);
  /** @type {string[]} */
  let moves = [];
  let hasMoved = false;

  /** @param {string} move */
  function play(move) {
    hasMoved = true;
    actions.move(move);
  }

  function matches() {
    const wanted = search.value.trim().toLowerCase();
    const found = moves.filter((move) => move.toLowerCase().includes(wanted));
    // A move that is typed in full comes first, however many others contain it.
    return found.sort((a, b) => Number(b.toLowerCase() === wanted) - Number(a.toLowerCase() === wanted));
  }

  function onsubmit() {
    const found = matches();
    const move = found.length === 1 ? found[0] : found.find((move) => move === search.value.trim());
    if (move) play(move);
  }

  function drawButtons() {
    const focused = buttons.contains(document.activeElement) ? document.activeElement : null;
    const focusedMove = focused?.getAttribute("data-move");
    const found = matches();
    const shown = found.slice(0, MOST_BUTTONS)
      .map((move) => html("button", { type: "button", "data-move": move, onclick: () => play(move) }, move));
    buttons.replaceChildren(...shown);
    count.textContent = `${shown.length} of ${moves.length.toLocaleString("en")} shown`;
    // Between turns the focus rests on the group, so that it comes back to the buttons.
    if (focused) (shown.find((button) => button.dataset.move === focusedMove) ?? shown[0] ?? buttons).focus({ preventScroll: true });
  }

  /** @param {string[]} legal */
  function show(legal) {
    // Another seat may move while this one is choosing, which must cost it neither its search nor the button under its finger.
    if (!hasMoved && JSON.stringify(legal) === JSON.stringify(moves)) return;
    moves = legal;
    finder.hidden = moves.length <= MOST_BUTTONS;
    if (hasMoved || finder.hidden) search.value = "";
    hasMoved = false;
    drawButtons();
  }

  return { element, show };
}

/** @param {Actions} actions */
export function createMoveField(actions) {
  const input = html("input", { required: true, maxlength: LONGEST_MOVE, enterkeyhint: "send", ...VERBATIM });
  const submit = html("button", { class: "primary" }, "Play");
  const element = html("form", { class: "field-and-button", onsubmit }, html("label", { class: "field" }, "Your move", input), submit);

  async function onsubmit() {
    const typed = input.value;
    if (!typed.trim() || input.readOnly) return;
    // A second Enter must not play the move twice.
    input.readOnly = true;
    const wasPlayed = await actions.move(typed.trim());
    input.readOnly = false;
    if (wasPlayed) input.value = "";
  }

  return {
    element,
    /** @param {Game} game */
    show(game) {
      element.hidden = game.status !== "active";
      submit.ariaDisabled = String(!isYourTurn(game));
    },
    /** @param {string} move */
    suggest: (move) => (input.value = move),
  };
}
