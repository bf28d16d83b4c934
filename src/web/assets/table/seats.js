// The players of a game for several: whose turn it is and the time left, or at the end their places.

import { html } from "../lib/dom.js";
import { createClock } from "./clock.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @param {number} place A player's place, from 1 to 16. */
function ordinal(place) {
  return `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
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
    const isOnTurn = game.status === "active" && game.turns.includes(seat);
    const { name } = game.players[seat];
    const turn = seat === game.you ? "Your turn" : "To move";
    const standing = isOnTurn ? turn : [seat === game.you && "You", place && ordinal(place)].filter(Boolean).join(": ");
    return html("li", { "aria-current": isOnTurn && "true", "data-place": place }, html("bdi", { title: name }, name),
      html("small", {}, standing));
  }

  /** @param {Game} game */
  function show(game) {
    list.replaceChildren(...game.players.map(({ seat }) => drawSeat(game, seat)));
    prompt.replaceChildren(...(game.status === "active" ? whoseTurn(game) : []));
    clock.set(game.status === "active" ? game.turn_deadline : null, game.options.turn_seconds);
  }

  return { element, show };
}
