// What a finished game did to its players' ratings.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { figure } from "../lib/words.js";
/** @import { Game, Schemas } from "../turnkeep/index.js" */

/** @type {Record<string, string>} */
const WHY_UNRATED = {
  too_few_moved: "it takes two players who have made a move of their own",
  daily_cap: "a player has had five rated games against this opponent in one day (UTC), and guests who share a network count as one",
};

/** @param {Game} game The game whose rating changes to fetch. They are null if the request fails. */
const fetchRatings = (game) => call("GET", `/v1/games/${game.id}/ratings`).catch(() => null);

/**
 * A line that tells the players of a table if its game will not be rated.
 * @param {HTMLElement} usual The line that the notice replaces.
 */
export function createCapNotice(usual) {
  const element = html("p", { class: "stage-note", role: "status", hidden: true });
  let askedFor = "";
  return {
    element,
    /** @param {Game} game */
    async update(game) {
      const players = game.players.flatMap(({ id }) => id ?? []).sort();
      // The cap is settled when the game begins, which a bot's joining can bring about.
      const table = [game.status, players].join();
      if (game.status === "finished" || game.contest || askedFor === table) return;
      askedFor = table;
      element.hidden = players.length < 2 || !(await fetchRatings(game))?.unrated;
      usual.hidden = !element.hidden;
      element.textContent = element.hidden ? "" : `This game will count for no leaderboard: ${WHY_UNRATED.daily_cap}.`;
    },
  };
}

/** @param {Schemas["RatingChange"]} change */
function written({ before, after }) {
  return `${figure(after)} (${after < before ? "−" : "+"}${figure(Math.abs(after - before))})`;
}

/**
 * Makes a line for each rated player, the viewer's first. There is none if the ratings cannot be fetched.
 * @param {Game} game
 * @returns {Promise<HTMLElement[]>}
 */
export async function ratingLines(game) {
  const changes = await fetchRatings(game);
  if (!changes) return [];
  const why = changes.unrated ? `: ${WHY_UNRATED[changes.unrated]}` : "";
  if (changes.items.length === 0) return [html("span", { class: "muted" }, `This game was not rated${why}.`)];
  /** @type {HTMLElement[]} */
  const lines = [];
  for (const { id, seat, name } of game.players) {
    const change = changes.items.find(({ player }) => player === id);
    if (!change && seat === game.you) lines.unshift(html("span", { class: "muted" }, "You made no move, so your rating stays."));
    if (!change) continue;
    if (seat === game.you) lines.unshift(html("strong", {}, `Your rating: ${written(change)}`));
    else lines.push(html("span", { class: "muted" }, html("bdi", {}, name), `: ${written(change)}`));
  }
  return lines;
}
