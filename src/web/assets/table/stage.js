// The frame around a board: facts above it, a line of news below, and a column for controls.

import { html } from "../lib/dom.js";
import { app, script } from "./kind.js";
import { figure } from "./parts.js";

/** @typedef {import("../lib/types.js").Game} Game */

export class Stage {
  #facts = html("dl", { class: "facts" });
  #news = html("p", { class: "stage-news", role: "status" });
  #connection = html("div", { class: "stage-connection", role: "alert" });
  #board;
  side = html("div", { class: "stage-side stack" });

  /**
   * @param {Game} game
   * @param {import("../lib/types.js").Actions | null} actions
   */
  constructor(game, actions) {
    this.#board = script.createBoard(game, actions);
    this.surface = html("div", { class: "stage-surface" }, this.#board.element);
    const main = html("div", { class: "stage-main" }, this.#facts, this.surface, this.#news);
    app.replaceChildren(html("div", { class: "stage" }, main, this.side), this.#connection);
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   */
  showBoard(game, events) {
    return this.#board.show(game, events);
  }

  /**
   * @param {Game} game
   * @param {[string, string | number][]} [more] Facts that the page adds to the script's.
   */
  showFacts(game, more = []) {
    const facts = [...script.facts(game), ...more];
    this.#facts.hidden = facts.length === 0;
    this.#facts.replaceChildren(...facts.map(([label, value]) =>
      html("div", {}, html("dt", {}, label), html("dd", {}, figure(value)))));
  }

  /** @param {...(Node | string)} news None clears the line. */
  say(...news) {
    this.#news.replaceChildren(...news);
  }

  /** @param {boolean} isUp */
  showConnection = (isUp) => {
    const text = isUp ? "" : "Connection lost. Trying again…";
    if (this.#connection.textContent !== text) this.#connection.textContent = text;
  };
}
