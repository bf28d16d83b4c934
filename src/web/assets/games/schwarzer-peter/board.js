// Schwarzer Peter's board: the card table, and its own look for the waiting room.

import { html } from "../../lib/dom.js";
import { createRoomForm } from "../../table/room-form.js";
import { createWaitingRoom as createPlainWaitingRoom } from "../../table/waiting-room.js";
import { cardFace, PETER } from "./cards.js";

export { createBoard } from "./table.js";

/** @typedef {Required<import("../../lib/types.js").GameScript>} GameScript */

export const drawsSeats = true;

/** @type {GameScript["facts"]} */
export function facts(game) {
  /** @type {[string, string | number][]} */
  const room = game.room ? [["Room", game.room]] : [];
  return [...room, ["Draws", game.move_count], ["Pairs", `${game.state.pairs.flat().length} of 8`]];
}

/** @type {GameScript["canResign"]} */
export function canResign({ state, you }) {
  return you !== null && state.hand_sizes[you] > 0;
}

/** @type {GameScript["describeMove"]} */
export function describeMove(move) {
  return `drew card ${Number(move.replace("draw:", "")) + 1}`;
}

/** @type {GameScript["createSetup"]} */
export function createSetup(start, current) {
  return createRoomForm(start, current, { players: { type: "integer", default: 2, minimum: 2, maximum: 4 } });
}

/** @type {GameScript["createWaitingRoom"]} */
export function createWaitingRoom(first, actions) {
  const fan = html("div", { class: "fan", "aria-hidden": "true" }, ...["QH", "QS", PETER].map(cardFace));
  return createPlainWaitingRoom(first, actions, html("div", { class: "felt lobby" }, fan));
}
