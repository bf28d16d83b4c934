// How a game ended, and where to go from there.

import { visit } from "../lib/address.js";
import { call, explain } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { ANOTHER_TABLE, kind } from "./kind.js";
import { offerNewGame, switchGame } from "./new-game.js";
import { button, figure } from "./parts.js";
import { ratingLines } from "./ratings.js";
import { script } from "./script.js";
import { fetchStanding, standingNote } from "./standing.js";

/** @typedef {import("../lib/types.js").Game} Game */

/**
 * @param {Game} game
 * @param {number[]} places
 */
function placesHeadline({ players, you }, places) {
  const winners = players.filter(({ seat }) => places[seat] === 1);
  if (winners.length === players.length) return "A draw";
  const losers = players.filter(({ seat }) => places[seat] !== 1);
  if (losers.length === 1 && winners.length > 1) return `${losers[0].seat === you ? "You" : isolated(losers[0].name)} lost`;
  const others = winners.filter(({ seat }) => seat !== you).map(({ name }) => isolated(name));
  const haveYouWon = others.length < winners.length;
  return `${new Intl.ListFormat("en").format(haveYouWon ? ["You", ...others] : others)} won${haveYouWon ? "!" : ""}`;
}

/** @param {Game} game */
function headline(game) {
  const { outcome, you, places } = game;
  if (places) return placesHeadline(game, places);
  if (outcome === "won" && kind.hasLevels) return "Solved!";
  if (outcome === "won") return you === null ? "Won!" : "You won!";
  if (outcome === "lost" || outcome === "completed" || !outcome) return "Game over";
  return outcome[0].toUpperCase() + outcome.slice(1).replaceAll("_", " ");
}

/** @param {Game} game */
function summary({ score, move_count, outcome, places }) {
  const moves = `${figure(move_count)} ${move_count === 1 ? "move" : "moves"}`;
  if (places && outcome === "resigned") return `A player resigned or ran out of time, after ${moves}.`;
  return score === null || kind.hasLevels ? `After ${moves}.` : `${figure(score)} points in ${moves}.`;
}

/**
 * @param {Game} game
 * @param {HTMLElement} line
 */
async function showRank(game, line) {
  const [board] = game.leaderboards;
  if (game.state === null) return;
  if (!board) return line.append(...standingNote(game));
  const link = html("a", { href: `/leaderboards/${board}` }, "See the leaderboard");
  line.append(link);
  const player = game.players[game.you ?? 0]?.id;
  if (!kind.isSolo && game.you !== null) link.search = `around=${player}`;
  // A rank on the leaderboard would read as a place at this table.
  if (!kind.isSolo) return line.prepend(...(await ratingLines(game)));
  const standing = await fetchStanding(game);
  const entry = standing?.items[0];
  if (!standing || !entry) return;
  const place = `${figure(entry.rank)} of ${figure(standing.total)}`;
  const whose = game.you === null ? "Their" : "Your";
  link.search = `around=${player}`;
  line.prepend(html("strong", {}, entry.game_id === game.id ? `Rank ${place}` : `${whose} best ranks ${place}`), " ");
}

/** @param {Game} game */
async function playAgain({ id, options }) {
  if (kind.isSolo) return switchGame({ options }, null);
  const rematch = await call("POST", `/v1/games/${id}/rematch`);
  visit(`/games/${rematch.id}`);
}

/**
 * @param {Game} game
 * @param {(error: unknown) => void} onError
 */
function waysOn(game, onError) {
  const link = (/** @type {string} */ label, /** @type {Record<string, string>} */ query) =>
    html("a", { class: "button", href: `/play/${kind.id}?${new URLSearchParams(query)}`.replace(/\?$/, "") }, label);
  const { level } = game;
  if (game.you === null) {
    return [level ? link("Play this level", { level: `${level.pack}/${level.number}` }) : link("Play this game", {})];
  }
  const another = html("a", { class: "button", href: ANOTHER_TABLE }, "Another table");
  if (game.state === null) return [another];

  const again = button("Play again", async () => {
    again.disabled = true;
    await playAgain(game).catch(onError);
    again.disabled = false;
  });
  if (!kind.isSolo) return [again, another];
  return [
    ...(game.outcome === "won" && level?.next ? [link("Next level", { level: level.next })] : []),
    again,
    ...(script.createSetup ? [button("New game", () => offerNewGame(game))] : []),
    ...(level ? [html("a", { class: "button", href: `/packs/${level.pack}` }, "All levels")] : []),
  ];
}

/**
 * @param {Game} game A finished one.
 * @param {{offersReplay: boolean}} choices
 */
export function createResult(game, { offersReplay }) {
  const rank = html("p", { class: "result-rank" });
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  const ways = waysOn(game, (error) => {
    problem.textContent = explain(error);
    problem.hidden = false;
  });
  ways[0].classList.add("primary");
  if (offersReplay && game.state !== null) ways.push(html("a", { class: "button", href: `/games/${game.id}?version=0` }, "Watch the replay"));
  showRank(game, rank);
  return html("section", { class: "result card stack", "data-outcome": game.outcome, "aria-labelledby": "outcome" },
    html("div", {}, html("h2", { id: "outcome" }, headline(game)), html("p", { class: "muted" }, summary(game))),
    rank,
    html("div", { class: "result-ways" }, ...ways),
    problem);
}
