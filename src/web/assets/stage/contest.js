// What a game's page adds for a game of a contest.

import { enter } from "../contests/enter.js";
import { ownGames } from "../contests/result.js";
import { createShare, shareText } from "../contests/share.js";
import { visit } from "../lib/address.js";
import { client } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { localTime } from "../lib/words.js";
/** @import { Game, Schemas } from "../turnkeep/index.js" */

/**
 * The first deal after this game's that the visitor has not finished, going round. Null if none can be played.
 * @param {Game} game
 */
export async function nextDeal({ contest }) {
  if (!contest?.deal) return null;
  const current = contest.deal;
  const [{ status, deals }, games] = await Promise.all([client.contest(contest.id), ownGames(contest.id)]);
  const finished = new Set(games.filter((game) => game.status === "finished").map(({ deal }) => deal));
  const others = Array.from({ length: deals - 1 }, (_, index) => ((current + index) % deals) + 1);
  return status === "open" ? (others.find((deal) => !finished.has(deal)) ?? null) : null;
}

/**
 * Goes to the next deal, or to the contest's page if there is none. The game stays as it is, to come back to.
 * @param {Game} game
 */
export async function goToNextDeal(game) {
  if (!game.contest) return;
  const deal = await nextDeal(game);
  if (deal) await enter(game.contest.id, deal);
  else visit(`/contests/${game.contest.id}`);
}

/**
 * Says how far into its contest a game is, as in "Deal 2 of 5", or to a player of a round robin "Game 3 of 8".
 * @param {Game} game
 * @param {Schemas["Contest"]} contest
 */
async function placeInContest(game, { id, deals, games_each }) {
  if (game.contest?.deal) return deals > 1 && `Deal ${game.contest.deal} of ${deals}`;
  if (game.you === null || (game.status === "finished" && game.state === null)) return false;
  const games = await ownGames(id);
  const number = games.findIndex(({ game_id }) => game_id === game.id) + 1 || games.length + 1;
  return `Game ${number} of ${games_each}`;
}

/**
 * Creates the line that names a game's contest, its place in that, and the deadline.
 * @param {Game} game
 * @param {NonNullable<Game["contest"]>} contest
 */
export function createContestLine(game, { id, deal }) {
  const name = html("bdi", {}, "Contest");
  const details = html("span", {}, deal && `Deal ${deal}`);
  // The line is true without the answer.
  client.contest(id).then(async (contest) => {
    name.textContent = contest.name;
    const deadline = `${contest.status === "closed" ? "Closed" : "Closes"} ${localTime(contest.closes_at)}`;
    details.textContent = [await placeInContest(game, contest), deadline].filter(Boolean).join(" · ");
  }).catch(() => {});
  return html("p", { class: "stage-contest" }, html("a", { href: `/contests/${id}` }, name), details);
}

/**
 * Creates the box with the visitor's result to share, which stays hidden until that has loaded.
 * @param {string} id The contest's id.
 */
export function createShareBox(id) {
  const box = html("div", { class: "result-share", hidden: true });
  // The contest's page has the same text.
  shareText(id).then((text) => {
    if (text) box.append(createShare(text));
    box.hidden = !text;
  }, () => {});
  return box;
}
