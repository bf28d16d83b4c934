// Dunslip's board.

import { html } from "../../lib/dom.js";
import { drawMap } from "./picture.js";
import { createScene } from "./scene.js";
import { advice, describe } from "./words.js";

export const directional = true;
export const words = { undo: "Rewind", redo: "Fast-forward" };
export const miniature = drawMap;

/** @type {NonNullable<import("../../lib/types.js").GameScript["facts"]>} */
export function facts({ move_count, score, state, options: { map } }) {
  /** @type {[string, string | number][]} */
  const shown = [["Moves", move_count]];
  if (state.turns_left !== null) shown.push(["Turns left", state.turns_left]);
  if (map.treasures.length) shown.push(["Loot", `${score} / ${map.treasures.length}`]);
  shown.push(["Exit", state.exit_open ? "Open" : "Closed"]);
  return shown;
}

/** @type {import("../../lib/types.js").GameScript["createBoard"]} */
export function createBoard(first, actions) {
  const { stage, settle, act } = createScene(first.options.map);
  const note = stage.element.appendChild(html("p", { class: "dungeon-note", "aria-live": "polite" }));
  let shown = first.state;

  /** @type {import("../../lib/types.js").Board["show"]} */
  async function show(game, events) {
    const isLatest = stage.begin(game.version, describe(game));
    const before = shown;
    shown = game.state;
    if (events.length) await act(before, events, isLatest);
    if (!isLatest()) return;
    settle(game.state);
    const text = advice(game, actions !== null);
    // Writing the same words again would have them read out again.
    if (note.textContent !== text) note.textContent = text;
    stage.element.classList.toggle("failed", game.state.failed !== null);
  }

  return { element: stage.element, show };
}
