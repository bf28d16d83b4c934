// The 2048 board: a tray of tiles that slide, merge and spawn.

import { animate, html } from "../../lib/dom.js";
import { createCheer } from "./cheer.js";
import { createTile, describe, grouped, shortened } from "./tiles.js";
/** @import { Actions, Board } from "../../lib/types.js" */
/** @import { Game } from "../../turnkeep/index.js" */

export { createSetup } from "./setup.js";

/** @typedef {[number, number]} Square */

const SLIDE_MS = 100;
const GROW = { delay: SLIDE_MS, duration: 150, fill: /** @type {const} */ ("backwards") };
const MERGE = [{ opacity: 0 }, { opacity: 1, scale: 1, offset: 0.01 }, { scale: 1.16 }, { opacity: 1, scale: 1 }];
const SPAWN = [{ scale: 0 }, { scale: 1 }];

export const directional = true;

/**
 * @param {Game} game
 * @returns {[string, string | number][]}
 */
export function facts(game) {
  const goal = `${shortened(game.options.goal, 6)}${game.state.won ? " ✓" : ""}`;
  return [["Score", grouped(game.score ?? 0)], ["Moves", grouped(game.move_count)], ["Goal", goal]];
}

/**
 * @param {Game} first
 * @param {Actions | null} actions
 * @returns {Board}
 */
export function createBoard(first, actions) {
  const [rows, columns] = [first.state.board.length, first.state.board[0].length];
  const side = Math.max(rows, columns);
  const wells = html("div", { class: "tile-grid" }, ...Array.from({ length: rows * columns }, () => html("i")));
  const tiles = html("div", { class: "tile-grid" });
  const tray = html("div", { class: "tile-tray", role: "img" }, wells, tiles);
  const element = html("div", { class: "board tile-board", tabindex: -1 }, tray);
  element.style.setProperty("--columns", String(columns));
  element.style.setProperty("--rows", String(rows));
  const cheer = actions && createCheer(element);
  let shown = first;

  /**
   * @param {number} value
   * @param {Square} square
   */
  function place(value, [x, y]) {
    const tile = createTile(value, side);
    tile.style.gridArea = `${y + 1} / ${x + 1}`;
    return tile;
  }

  /**
   * @param {number[][]} board
   * @returns {Map<string, HTMLElement>} The drawn tiles, by square.
   */
  function draw(board) {
    const drawn = new Map();
    board.forEach((row, y) => row.forEach((value, x) => value && drawn.set(String([x, y]), place(value, [x, y]))));
    tiles.replaceChildren(...drawn.values());
    tray.setAttribute("aria-label", describe(board));
    return drawn;
  }

  /**
   * Animates a move whose new position is already drawn. Tiles come from where they were, and the two halves of a merge are stand-ins.
   * @param {Map<string, HTMLElement>} drawn
   * @param {any[]} events
   */
  async function play(drawn, events) {
    const slides = events.filter(({ type }) => type === "slide");
    const merges = events.filter(({ type }) => type === "merge");
    const halves = merges.flatMap(({ at, value }) => [place(value / 2, at), place(value / 2, at)]);
    tiles.prepend(...halves);
    for (const { type, at } of events.filter(({ type }) => type !== "slide")) {
      const tile = drawn.get(String(at));
      if (tile) animate(tile, type === "merge" ? MERGE : SPAWN, GROW);
    }
    const resting = new Map(merges.map(({ at }, index) => [String(at), halves.slice(2 * index, 2 * index + 2)]));
    await Promise.all(slides.map(({ from, to }) => {
      const tile = resting.get(String(to))?.pop() ?? drawn.get(String(to));
      const start = `${(from[0] - to[0]) * 100}% ${(from[1] - to[1]) * 100}%`;
      return tile && animate(tile, [{ translate: start }, { translate: "0 0" }], { duration: SLIDE_MS });
    }));
    // The merged halves stay a moment longer, so that no frame shows the square empty.
    setTimeout(() => halves.forEach((half) => half.remove()), SLIDE_MS / 2);
  }

  /** @type {Board["show"]} */
  async function show(game, events) {
    const drawn = draw(game.state.board);
    cheer?.update(shown, game);
    shown = game;
    element.dataset.version = String(game.version);
    if (events.length > 0) await play(drawn, events);
  }

  show(first, []);
  return { element, show };
}
