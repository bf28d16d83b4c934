// The players of a game for several: who has yet to move, who has left and their clocks, or at the end their places and scores.

import { html, isolated } from "../lib/dom.js";
import { counted, series } from "../lib/words.js";
import { createClock, createCountdown } from "./clock.js";
import { isYourTurn, nameOf } from "./kind.js";
import { turnLimit } from "./time-control.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @param {number} place A player's place, from 1 to 16. */
function ordinal(place) {
  return `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
}

/** @type {(game: Game) => Game["players"]} The players who have yet to move. The server moves at once for one who has left. */
const awaited = ({ players, turns }) => players.filter(({ seat, retired }) => turns.includes(seat) && !retired);

/** @param {Game} game */
function whoseTurn(game) {
  const names = awaited(game).map(({ name }) => isolated(name));
  return isYourTurn(game) ? "Your turn" : names.length > 0 ? `${series(names)} to move` : "";
}

/** @type {(game: Game, player: Game["players"][number]) => HTMLElement} */
function drawSeat(game, player) {
  const { seat, retired } = player;
  const name = nameOf(game, player);
  const [place, score, bank] = [game.places?.[seat], game.scores?.[seat], game.clocks?.[seat]];
  const [isYou, isOnTurn] = [seat === game.you, awaited(game).includes(player)];
  const standing = [isYou && name === player.name && "You", [place && ordinal(place), retired && "left"].filter(Boolean).join(", ")].filter(
    Boolean,
  ).join(": ");
  // A replay's past versions have no deadline, and their clocks stand still.
  const runsSince = isOnTurn && game.turn_deadline ? game.updated_at : null;
  return html("li", { "aria-current": isOnTurn && "true", "data-place": place, class: retired && "retired" },
    html("bdi", { title: name }, name), html("small", {}, isOnTurn ? (isYou ? "Your turn" : "To move") : standing),
    score !== undefined && html("span", { class: "seat-score" }, counted(score, "point")),
    bank !== undefined && !retired && score === undefined &&
      createCountdown(`Time left for ${nameOf(game, player, "you")}`, bank, runsSince));
}

export function createSeats() {
  const list = html("ol", { "aria-label": "Players" });
  const prompt = html("p", { class: "visually-hidden", role: "status" });
  const clock = createClock();
  const element = html("div", { class: "stage-seats", hidden: true }, list, clock.element, prompt);

  /** @param {Game} game */
  function show(game) {
    list.replaceChildren(...game.players.map((player) => drawSeat(game, player)));
    // Another seat's move should not announce the same turn again.
    if (prompt.textContent !== whoseTurn(game)) prompt.textContent = whoseTurn(game);
    const limit = turnLimit(game.options);
    clock.set(game.status === "active" && (limit || !game.clocks) ? game.turn_deadline : null, limit || undefined);
  }

  return { element, show };
}
