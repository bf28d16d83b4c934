// The frame around a board: facts and players above it, a line of news below, and a column for controls.

import { html } from "../lib/dom.js";
import { figure } from "../lib/words.js";
import { createCountdown } from "../table/clock.js";
import { app, kind, offersUndo, seatCount } from "../table/kind.js";
import { createSeats } from "../table/seats.js";
import { createContestLine } from "./contest.js";
import { guarded, script } from "./script.js";
import { Surface } from "./surface.js";
/** @import { Actions } from "../lib/types.js" */
/** @import { Game } from "../turnkeep/index.js" */

/** For how many moves the line below the board says how to move. */
const HELPED_MOVES = 5;

/**
 * @param {Game} game
 * @returns {[string, string | number][]}
 */
function factsOf(game) {
  if (game.state !== null) return script.facts(game);
  const seated = `${game.players.length} of ${seatCount(game)}`;
  return game.room ? [["Room", game.room], ["Seated", seated]] : [["Seated", seated]];
}

/** @type {(deadline: string, since: string) => HTMLDivElement} Makes the fact that counts down to a game's time limit. */
function timeLeft(deadline, since) {
  const countdown = createCountdown("Time left", Date.parse(deadline) - Date.parse(since), since);
  return html("div", {}, html("dt", {}, "Time left"), html("dd", {}, countdown));
}

/** @param {Game} game */
export function touchHelp(game) {
  const help = script.touchHelp ?? "Swipe on the board to move.";
  return script.doubleTapUndoes && offersUndo(game) ? `${help} Tap twice to undo.` : help;
}

/**
 * @param {string} variable A CSS variable that layout.css reads.
 * @param {string} value
 */
function setLayout(variable, value) {
  document.body.style.setProperty(variable, value);
}

export class Stage {
  #facts = html("dl", { class: "facts" });
  #news = html("div", { class: "stage-news", role: "status" });
  #seats = createSeats();
  #head = html("div", { class: "stage-head stack" }, this.#facts, this.#seats.element);
  /** The line on a table's last move, which gives way to any news. */
  latest = html("p", { class: "stage-latest", role: "status" });
  line = html("div", { class: "stage-line" }, this.#news, this.latest);
  #help = html("p", { class: "stage-help muted" });
  #element = html("div", { class: "stage" });
  side = html("div", { class: "stage-side stack" });

  /**
   * @param {Game} game
   * @param {Actions | null} actions
   */
  constructor(game, actions) {
    this.surface = new Surface(game, actions);
    if (game.contest) this.#head.prepend(createContestLine(game, game.contest));
    this.#element.append(this.#head, this.surface.element, this.line, this.side);
    app.replaceChildren(this.#element);
    if (!actions || !script.directional) return;
    this.#help.append(html("span", { class: "by-touch" }, touchHelp(game)),
      html("span", { class: "by-keys" }, "Use the arrow keys to move."));
    this.line.append(this.#help);
  }

  /**
   * Limits the board's height so that some controls share the first screen with it.
   * @param {HTMLElement} controls
   */
  leaveRoomFor(controls) {
    const measure = () => {
      setLayout("--above-board", `${Math.ceil(this.surface.element.getBoundingClientRect().top + scrollY)}px`);
      // The board keeps its size when the result takes their place.
      if (controls.isConnected) setLayout("--controls-height", `${controls.offsetHeight}px`);
    };
    // Resizing from within an observer's own call would be reported as a loop.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    for (const element of [document.body, controls, this.#head]) observer.observe(element);
    measure();
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   * @param {boolean} timedOut Whether the turn clock made the move.
   */
  showBoard(game, events, timedOut) {
    this.#help.hidden = game.move_count >= HELPED_MOVES || game.status !== "active";
    this.#seats.element.hidden = kind.isSolo || Boolean(script.drawsSeats) || game.state === null;
    if (!this.#seats.element.hidden) this.#seats.show(game);
    const shape = game.state === null ? undefined : guarded(() => script.shape?.(game));
    this.#element.classList.toggle("boxed", Boolean(shape));
    setLayout("--board-shape", String(shape ?? 1));
    return this.surface.show(game, events, timedOut);
  }

  /**
   * @param {Game} game
   * @param {[string, string | number][]} [more] Facts that the page adds to the script's.
   */
  showFacts(game, more = []) {
    const facts = guarded(() =>
      [...factsOf(game), ...more].map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, figure(value))))
    );
    if (kind.isSolo && game.status === "active" && game.turn_deadline) facts.push(timeLeft(game.turn_deadline, game.updated_at));
    this.#facts.hidden = facts.length === 0;
    this.#facts.replaceChildren(...facts);
  }

  /** @param {...(Node | string)} news The content of the line below the board. Nothing clears it. */
  say(...news) {
    this.#news.replaceChildren(...news.filter(Boolean));
  }
}
