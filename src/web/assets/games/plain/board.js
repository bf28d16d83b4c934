// The board of a game that has no board.js: the server's drawing, as cells or as text, and the moves that it leaves out.

import { call } from "../../lib/api.js";
import { html } from "../../lib/dom.js";
import { explain } from "../../lib/problem.js";
import { canPlay, kind } from "../../table/kind.js";
import { TurnkeepError } from "../../turnkeep/index.js";
import { createCellGrid } from "./cells.js";
import { createMoveButtons, createMoveField } from "./moves.js";
import { createTextView } from "./text.js";
/** @import { GameScript } from "../../lib/types.js" */
/** @import { Game, Schemas } from "../../turnkeep/index.js" */

const RETRY_MS = 1000;

/** @type {GameScript["createBoard"]} */
export function createBoard(_game, actions) {
  /** Whether the drawing is older than the game, so that a click on it would be a move made blind. */
  let isStale = false;
  const grid = createCellGrid(actions && { ...actions, move: async (move) => !isStale && actions.move(move) });
  const text = createTextView();
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  const buttons = actions && createMoveButtons(actions);
  const field = actions && kind.hasFreeMoves ? createMoveField(actions) : null;
  const element = html("div", { class: "board plain-board stack" }, problem, grid.element, text.element, buttons?.element, field?.element);
  grid.element.hidden = text.element.hidden = true;
  let asked = 0;
  let drawn = 0;
  /** @type {string | null} */
  let hint = null;

  /**
   * @param {Game} game
   * @param {Schemas["Drawing"] | null} drawing The server's drawing. Without one, the moves can still be played.
   */
  function draw(game, drawing) {
    const cells = drawing?.cells;
    grid.element.hidden = !cells;
    text.element.hidden = !drawing || Boolean(cells);
    if (cells) grid.show(cells, (move) => canPlay(game, move));
    else if (drawing) text.show(drawing.text);
    const offered = new Set(cells?.flat().map(({ move }) => move));
    buttons?.show(game.legal_moves.filter((move) => !offered.has(move)));
    field?.show(game);
    markHint();
    element.dataset.version = String(game.version);
  }

  /**
   * @param {Game} game
   * @param {number} request The number of the call of `show` that asked for this.
   */
  async function fetchAndDraw(game, request) {
    const [answer] = await Promise.allSettled([call("GET", `/v1/games/${game.id}/drawing?version=${game.version}`)]);
    // Only an overtaken answer is dropped, so that a fast replay on a slow connection still moves.
    if (request < drawn) return;
    drawn = request;
    const failure = answer.status === "rejected" ? answer.reason : null;
    isStale = failure instanceof TurnkeepError && failure.isTemporary;
    element.classList.toggle("stale", isStale);
    const words = isStale ? "The board is out of date. Trying again…" : failure ? `The board cannot be drawn. ${explain(failure)}` : "";
    problem.hidden = !words;
    if (problem.textContent !== words) problem.textContent = words;
    if (!isStale) return draw(game, answer.status === "fulfilled" ? answer.value : null);
    buttons?.show([]);
    // The retry is not awaited, since the page holds back later versions until `show` is done.
    setTimeout(() => request === asked && fetchAndDraw(game, request), RETRY_MS);
  }

  function markHint() {
    for (const button of element.querySelectorAll("button")) button.classList.toggle("hinted", button.dataset.move === hint);
    element.querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  }

  return {
    element,
    show(game) {
      hint = null;
      return fetchAndDraw(game, ++asked);
    },
    showHint(move) {
      hint = move;
      markHint();
      field?.suggest(move);
    },
  };
}

/** @type {NonNullable<GameScript["facts"]>} */
export function facts({ score, move_count }) {
  if (score !== null) return [["Score", score], ["Moves", move_count]];
  return kind.isSolo ? [["Moves", move_count]] : [];
}
