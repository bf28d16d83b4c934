// Dunslip's board.

import { boxShape } from "../../grid/camera.js";
import { html } from "../../lib/dom.js";
import { createTutor } from "./lessons.js";
import { drawMap } from "./picture.js";
import { createScene } from "./scene.js";
import { advice, describe, news } from "./words.js";
/** @import { Board, GameScript } from "../../lib/types.js" */
/** @import { Game } from "../../turnkeep/index.js" */

export const directional = true;
export const words = { undo: "Rewind", redo: "Fast-forward" };
export const miniature = drawMap;

/** @param {Game} game */
export const shape = ({ options }) => boxShape(options.map);

/** @type {NonNullable<GameScript["facts"]>} */
export function facts({ move_count, score, state, options: { map } }) {
  /** @type {[string, string | number][]} */
  const shown = [["Moves", move_count]];
  if (state.turns_left !== null) shown.push(["Turns left", state.turns_left]);
  if (map.treasures.length) shown.push(["Loot", `${score} / ${map.treasures.length}`]);
  shown.push(["Exit", state.exit_open ? "Open" : "Closed"]);
  return shown;
}

/**
 * Sets a live region's text only if it differs, since a screen reader would read the same words again.
 * @param {HTMLElement} line
 * @param {string} text
 */
function write(line, text) {
  if (line.textContent !== text) line.textContent = text;
}

/** @type {GameScript["createBoard"]} */
export function createBoard(first, actions) {
  const { gridView, settle, act } = createScene(first.options.map);
  const tutor = actions && createTutor();
  const [report, lesson] = [html("p", { class: "dungeon-report" }), html("p", { class: "dungeon-lesson" })];
  gridView.footer.prepend(html("div", { class: "dungeon-note", "aria-live": "polite" }, report, lesson));
  let shown = first.state;

  /** @type {Board["show"]} */
  async function show(game, events) {
    const isLatest = gridView.begin(game.version, describe(game));
    const before = shown;
    shown = game.state;
    const rule = tutor?.lessonAfter(game, events) ?? "";
    if (events.length) await act(before, events, isLatest);
    if (!isLatest()) return;
    settle(game.state);
    write(report, [...news(events), advice(game, actions !== null)].join(" "));
    write(lesson, rule);
    if (rule) gridView.element.classList.add("teaching");
    gridView.element.classList.toggle("failed", game.state.failed !== null);
  }

  return { element: gridView.element, show };
}
