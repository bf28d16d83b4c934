// How a finished game for one compares: with its player's best, with today's games, and with a level's best solution.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { figure, gameTime } from "../lib/words.js";
import { fetchStanding, writtenResult } from "./standing.js";
/** @import { Game } from "../turnkeep/index.js" */
/** @import { Standing } from "./standing.js" */

/** @type {(standing: Standing) => string} */
const place = ({ items, total }) => `${figure(items[0].rank)} of ${figure(total)}`;

/**
 * @param {Game} game
 * @param {Standing} leaders The top of the level's leaderboard.
 */
function bestSolution(game, leaders) {
  const [best] = leaders.items;
  const metric = leaders.order[0];
  if (best.game_id === game.id) return "Nobody has a better solution.";
  const isEqual = metric === "moves" && best.metrics.moves === game.move_count;
  return isEqual ? "Nobody has solved it in fewer moves." : `The best solution: ${writtenResult(leaders)}.`;
}

/**
 * Fetches the lines that compare a game. There are fewer if the server cannot be asked.
 * @param {Game} game A game that played for a leaderboard.
 * @param {Standing | null} [former] The player's standing before this game, if the page saw it.
 * @returns {Promise<{lines: HTMLElement[], isListed: boolean, isBest: boolean}>} The lines, whether the player is on the leaderboard,
 *   and whether that is by this game.
 */
export async function compare(game, former) {
  const [standing, today, leaders] = await Promise.all([
    fetchStanding(game),
    game.level ? null : fetchStanding(game, "day"),
    game.level && call("GET", `/v1/leaderboards/${game.leaderboards[0]}?limit=1`).catch(() => null),
  ]);
  const whose = game.you === null ? "Their" : "Your";
  const isBest = standing?.items[0]?.game_id === game.id;
  const lines = [];
  if (standing?.by_clock) lines.push(`Time: ${gameTime(Date.parse(game.updated_at) - Date.parse(game.created_at))}`);
  if (standing?.items[0]) {
    const isNew = isBest && former?.items[0] && former.items[0].game_id !== game.id;
    if (isNew) lines.push(html("strong", { class: "result-best" }, "A new best!"), `Your best before: ${writtenResult(former)}.`);
    else lines.push(isBest ? `${whose} best so far.` : `${whose} best: ${writtenResult(standing)}, which ranks ${place(standing)}.`);
    if (isBest) lines.push(html("strong", {}, `Rank ${place(standing)}`));
  }
  // On a board that has only today's entries, it would say the same again.
  if (today?.items[0] && (today.total !== standing?.total || today.items[0].game_id !== standing.items[0]?.game_id)) {
    lines.push(today.items[0].game_id === game.id ? `Today it ranks ${place(today)}.` : `${whose} best today ranks ${place(today)}.`);
  }
  if (leaders?.items[0]) lines.push(bestSolution(game, leaders));
  return { lines: lines.map((line) => (typeof line === "string" ? html("span", {}, line) : line)), isListed: Boolean(standing?.items[0]),
    isBest };
}
