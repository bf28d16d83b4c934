// The card table, from the deal to the loser.

import { html } from "../../lib/dom.js";
import { createClock } from "../../table/clock.js";
import { flyDraw, flyPair } from "./flight.js";
import { drawSeat } from "./seat.js";
import { situation, story } from "./words.js";
/** @import { Board, GameScript } from "../../lib/types.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const LINES_TOLD = 2;
/** How long after a draw a second click is ignored as a slip. A later one is a retry. */
const SLIP_MS = 1500;

/** @type {GameScript["createBoard"]} */
export function createBoard(_game, actions) {
  const clock = createClock();
  const prompt = html("p", { role: "status" });
  const seats = html("div", { class: "seats" });
  const air = html("div", { class: "air", "aria-hidden": "true" });
  const log = html("div", { class: "table-talk", role: "log" });
  const felt = html("div", { class: "felt" }, html("div", { class: "middle" }, clock.element, prompt), seats, air);
  const element = html("div", { class: "board card-table", tabindex: -1, onkeydown }, felt, log);
  const offered = () => [...seats.querySelectorAll("button")];
  const focusedCard = () => offered().findIndex((card) => card === document.activeElement);
  let version = -1;
  let takenAt = -Infinity;

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const cards = offered();
    if (!(event.key in STEPS) || event.altKey || cards.length === 0) return;
    event.preventDefault();
    cards.at((focusedCard() + STEPS[event.key]) % cards.length)?.focus();
  }

  /** @param {number} index */
  function take(index) {
    if (performance.now() - takenAt < SLIP_MS) return;
    takenAt = performance.now();
    actions?.move(`draw:${index}`);
  }

  /**
   * Redraws the seats. The focus goes to the cards on offer, or between turns to the table, unless the reader is elsewhere.
   * @param {HTMLElement[]} elements
   */
  function replaceSeats(elements) {
    const index = Math.max(focusedCard(), 0);
    const hadFocus = element.contains(document.activeElement);
    seats.replaceChildren(...elements);
    const card = offered()[index] ?? offered()[0];
    const focusIsIdle = document.activeElement === document.body;
    if (hadFocus || (card && focusIsIdle)) (card ?? element).focus({ preventScroll: true });
  }

  /** @type {Board["show"]} */
  async function show(game, events, timedOut = false) {
    const canDraw = Boolean(actions) && game.legal_moves.length > 0;
    const takeFrom = (/** @type {number} */ seat) => (canDraw && seat === game.state.draw_from ? take : null);
    const places = game.players.map(({ seat }) => drawSeat(game, seat, takeFrom(seat)));
    const words = situation(game, canDraw);
    air.replaceChildren();
    replaceSeats(places.map((place) => place.element));
    element.dataset.version = String(game.version);
    felt.dataset.seats = String(places.length);
    if (prompt.textContent !== words) prompt.textContent = words;
    clock.set(game.status === "active" ? game.turn_deadline : null, game.options.turn_seconds);
    if (game.version === version) return;

    const [draw, pair] = ["draw", "pair"].map((wanted) => events.find(({ type }) => type === wanted));
    if (!draw || game.version !== version + 1) log.replaceChildren();
    version = game.version;
    takenAt = -Infinity;
    if (game.move_count === 0) log.append(html("p", {}, "The cards are dealt."));
    if (!draw) return;

    log.append(html("p", {}, story(game, draw, pair, timedOut)));
    if (log.children.length > LINES_TOLD) log.firstElementChild?.remove();
    const [giver, taker] = [places[draw.from], places[draw.seat]];
    if (!pair) return flyDraw(air, giver, taker, draw.card);
    return flyPair(air, giver, taker, pair.cards[1] === draw.card ? [draw.card, pair.cards[0]] : pair.cards);
  }

  return { element, show };
}
