// The place of the board: the waiting room until the game begins, and then the game's own picture.

import { html } from "../lib/dom.js";
import { fallBack, guarded, script, scriptEvents } from "./script.js";
/** @import { Actions, Board } from "../lib/types.js" */
/** @import { Game } from "../turnkeep/index.js" */

export class Surface {
  element = html("div", { class: "stage-surface" });
  #actions;
  #game;
  /** @type {{createBoard?: Board, createWaitingRoom?: Board}} The boards made so far, by the export that made each. */
  #made = {};

  /**
   * @param {Game} game
   * @param {Actions | null} actions
   */
  constructor(game, actions) {
    this.#game = game;
    this.#actions = actions;
    scriptEvents.addEventListener("fallback", () => {
      this.#made = {};
      this.show(this.#game, []);
    });
    this.#mount();
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   * @param {boolean} [timedOut]
   */
  async show(game, events, timedOut = false) {
    this.#game = game;
    try {
      await this.#mount().show(game, events, timedOut);
    } catch (error) {
      fallBack(error);
    }
  }

  /** @param {string} move */
  showHint(move) {
    guarded(() => this.#mount().showHint?.(move));
  }

  /** Puts the right picture for the game in the page, and passes the keyboard's focus on to it. */
  #mount() {
    return guarded(() => {
      const maker = this.#game.state === null ? "createWaitingRoom" : "createBoard";
      const board = (this.#made[maker] ??= script[maker](this.#game, this.#actions));
      if (!(board?.element instanceof Element)) throw new TypeError(`${maker} must return {element, show}`);
      if (board.element.parentNode === this.element) return board;
      const hadFocus = this.element.contains(document.activeElement);
      this.element.replaceChildren(board.element);
      if (hadFocus) {
        if (board.element.tabIndex < 0) board.element.tabIndex = -1;
        board.element.focus({ preventScroll: true });
      }
      return board;
    });
  }
}
