// The home page: the visitor's own unfinished games above all else, and where they stand in today's challenges.

import { startCountdowns } from "./contests/countdown.js";
import { connectPlayButtons } from "./contests/enter.js";
import { describeResult } from "./contests/result.js";
import { call, me } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { explainSignups, hasProvider, isOpenToGuests, signInLink } from "./lib/signups.js";
import { unfinishedGames } from "./lib/unfinished.js";
import { counted } from "./lib/words.js";
/** @import { Game } from "./turnkeep/index.js" */

const MOST_SHOWN = 6;

/** @param {Game} game */
function isMultiplayer({ status, players }) {
  return status === "waiting" || players.length > 1;
}

/**
 * Whether a game belongs under "Your games". One that was only opened, or a playtest, does not.
 * @param {Game} game
 */
function isWorthResuming(game) {
  return isMultiplayer(game) || (game.move_count > 0 && game.unranked !== "custom_start");
}

/**
 * A game's place in the list, which is earlier for games in which others wait for the visitor.
 * @param {Game} game
 */
function sortOrder(game) {
  if (!isMultiplayer(game)) return 2;
  return game.turn === game.you ? 0 : 1;
}

/**
 * @param {Game} game
 * @param {string} kindName
 */
function drawGame(game, kindName) {
  const { id, level, players, you, turn, status, move_count, contest } = game;
  const others = players.filter(({ seat }) => seat !== you).flatMap(({ name }, index) => [index ? ", " : "With ", html("bdi", {}, name)]);
  const standing = status === "waiting" ? "Waiting for players" : turn === you ? "Your turn" : "In play";
  return html("li", {},
    html("div", {}, html("a", { href: `/games/${id}` }, html("bdi", {}, level ? `${kindName} ${level.number}` : kindName)),
      html("div", { class: "muted" }, ...others, others.length > 0 && " · ", counted(move_count, "move"))),
    contest && html("a", { class: "badge", href: `/contests/${contest.id}` }, "Contest"),
    isMultiplayer(game) && html("span", { class: turn === you ? "badge strong" : "badge" }, standing));
}

/** @param {HTMLElement} place */
async function showYourGames(place) {
  const games = (await unfinishedGames())
    .filter(isWorthResuming)
    .sort((a, b) => sortOrder(a) - sortOrder(b) || Date.parse(b.updated_at) - Date.parse(a.updated_at))
    .slice(0, MOST_SHOWN);
  const kinds = await Promise.all(
    [...new Set(games.map(({ kind }) => kind))].map((id) => call("GET", `/v1/kinds/${id}`).catch(() => ({ id, name: id }))),
  );
  const names = new Map(kinds.map(({ id, name }) => [id, name]));
  place.replaceChildren(
    html("section", { class: "card stack" }, html("h2", {}, "Your games"),
      html("ul", { class: "lines" }, ...games.map((game) => drawGame(game, names.get(game.kind) ?? game.kind)))),
  );
  place.hidden = games.length === 0;
}

/** @param {HTMLElement} place */
function showHowToJoin(place) {
  place.replaceChildren(
    html("section", { class: "card stack" }, html("p", {}, explainSignups()),
      html("p", { class: "row" }, hasProvider && signInLink(), html("a", { class: "button", href: "/you" }, "Use a link code or token"))),
  );
  place.hidden = false;
}

/** @param {HTMLElement} place */
async function showOwnResult(place) {
  const result = await describeResult(await call("GET", `/v1/contests/${place.dataset.ownResult}`));
  place.textContent = result && `You: ${result}`;
}

const yourGames = /** @type {HTMLElement} */ (document.getElementById("your-games"));
const ownResults = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-own-result]")]);

startCountdowns();
connectPlayButtons();
addEventListener("pageshow", () => {
  // The page is whole without these, so a failure is not worth an alert.
  if (me()) Promise.allSettled([showYourGames(yourGames), ...ownResults.map(showOwnResult)]);
  else if (!isOpenToGuests) showHowToJoin(yourGames);
});
