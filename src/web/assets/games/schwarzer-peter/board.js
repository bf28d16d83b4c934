// Schwarzer Peter's board: the waiting room until the deal, and then the card table.

import { html } from "../../lib/dom.js";
import { createTable } from "./table.js";
import { createWaitingRoom } from "./waiting.js";

export { createSetup } from "./setup.js";

/** @typedef {import("../../lib/types.js").Game} Game */

/**
 * @param {Game} game
 * @returns {[string, string | number][]}
 */
export function facts(game) {
  /** @type {[string, string | number][]} */
  const room = game.room ? [["Room", game.room]] : [];
  if (!game.state) return [...room, ["Seated", `${game.players.length} of ${game.options.players}`]];
  return [...room, ["Draws", game.move_count], ["Pairs", `${game.state.pairs.flat().length} of 8`]];
}

/**
 * @param {Game} first
 * @param {import("../../lib/types.js").Actions | null} actions
 * @returns {import("../../lib/types.js").Board}
 */
export function createBoard(first, actions) {
  const waitingRoom = createWaitingRoom(first, actions);
  const table = createTable(actions);
  const element = html("div", { class: "board peter-board" }, waitingRoom.element, table.element);

  /** @type {import("../../lib/types.js").Board["show"]} */
  async function show(game, events) {
    const focusIsLost = Boolean(game.state) && waitingRoom.element.contains(document.activeElement);
    waitingRoom.element.hidden = Boolean(game.state);
    table.element.hidden = !game.state;
    if (focusIsLost) table.element.focus({ preventScroll: true });
    element.dataset.version = String(game.version);
    await (game.state ? table : waitingRoom).show(game, events);
  }

  show(first, []);
  return { element, show };
}
