// The frame around a board: facts and players above it, a line of news below, and a column for controls.

import { html } from "../lib/dom.js";
import { app, kind, seatCount } from "./kind.js";
import { figure } from "./parts.js";
import { guarded, script } from "./script.js";
import { createSeats } from "./seats.js";
import { Surface } from "./surface.js";

/** @typedef {import("../lib/types.js").Game} Game */

/**
 * @param {Game} game
 * @returns {[string, string | number][]}
 */
function factsOf(game) {
  if (game.state !== null) return script.facts(game);
  const seated = `${game.players.length} of ${seatCount(game)}`;
  return game.room ? [["Room", game.room], ["Seated", seated]] : [["Seated", seated]];
}

export class Stage {
  #facts = html("dl", { class: "facts" });
  #news = html("p", { class: "stage-news", role: "status" });
  #connection = html("div", { class: "stage-connection", role: "alert" });
  #seats = createSeats();
  side = html("div", { class: "stage-side stack" });

  /**
   * @param {Game} game
   * @param {import("../lib/types.js").Actions | null} actions
   */
  constructor(game, actions) {
    this.surface = new Surface(game, actions);
    const main = html("div", { class: "stage-main" }, this.#facts, this.#seats.element, this.surface.element, this.#news);
    app.replaceChildren(html("div", { class: "stage" }, main, this.side), this.#connection);
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   * @param {boolean} timedOut Whether the turn clock made the move.
   */
  showBoard(game, events, timedOut) {
    this.#seats.element.hidden = kind.isSolo || Boolean(script.drawsSeats) || game.state === null;
    if (!this.#seats.element.hidden) this.#seats.show(game);
    return this.surface.show(game, events, timedOut);
  }

  /**
   * @param {Game} game
   * @param {[string, string | number][]} [more] Facts that the page adds to the script's.
   */
  showFacts(game, more = []) {
    const facts = guarded(() => [...factsOf(game), ...more].map(([label, value]) =>
      html("div", {}, html("dt", {}, label), html("dd", {}, figure(value)))));
    this.#facts.hidden = facts.length === 0;
    this.#facts.replaceChildren(...facts);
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
