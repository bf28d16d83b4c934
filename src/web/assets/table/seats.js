// The players of a game for several: whose turn it is and the time left, or at the end their places.

import { html } from "../lib/dom.js";
import { createClock } from "./clock.js";

/** @typedef {import("../lib/types.js").Game} Game */

/** @param {number} place From 1 to 16. */
function ordinal(place) {
  return `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
}

/**
 * A player's name, with a badge for the reader's own and for a program's.
 * @param {Game} game
 * @param {number} seat
 */
export function nameTag(game, seat) {
  const { name, bot, server_bot } = game.players[seat];
  const badge = seat === game.you ? "you" : bot && !server_bot && "bot";
  return [html("bdi", { title: name }, name), badge && html("span", { class: "badge" }, badge)];
}

/** @param {Game} game */
function whoseTurn({ turn, you, players }) {
  if (turn === null) return [];
  return turn === you ? ["Your turn"] : [html("bdi", {}, players[turn].name), " to move"];
}

export function createSeats() {
  const list = html("ol", { "aria-label": "Players" });
  const prompt = html("p", { class: "visually-hidden", role: "status" });
  const clock = createClock();
  const element = html("div", { class: "stage-seats", hidden: true }, list, clock.element, prompt);

  /**
   * @param {Game} game
   * @param {number} seat
   */
  function drawSeat(game, seat) {
    const place = game.places?.[seat];
    const isOnTurn = game.status === "active" && game.turn === seat;
    const standing = isOnTurn ? (seat === game.you ? "Your turn" : "To move") : place && ordinal(place);
    return html("li", { "aria-current": isOnTurn && "true", "data-place": place },
      html("span", {}, ...nameTag(game, seat)), html("small", {}, standing || "\u00a0"));
  }

  /** @param {Game} game */
  function show(game) {
    list.replaceChildren(...game.players.map(({ seat }) => drawSeat(game, seat)));
    prompt.replaceChildren(...(game.status === "active" ? whoseTurn(game) : []));
    clock.set(game.status === "active" ? game.turn_deadline : null, game.options.turn_seconds);
  }

  return { element, show };
}
