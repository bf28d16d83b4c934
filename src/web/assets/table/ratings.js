// What a finished game did to its players' ratings.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { figure } from "./parts.js";

/** @typedef {import("../lib/types.js").Game} Game */
/** @typedef {{player: string, place: number, before: number, after: number}} RatingChange */

/** @param {RatingChange} change */
function written({ before, after }) {
  return `${figure(after)} (${after < before ? "−" : "+"}${figure(Math.abs(after - before))})`;
}

/**
 * A line for each rated player, the viewer's first. There is none if they cannot be had.
 * @param {Game} game
 * @returns {Promise<HTMLElement[]>}
 */
export async function ratingLines(game) {
  /** @type {{items: RatingChange[]} | null} */
  const changes = await call("GET", `/v1/games/${game.id}/ratings`).catch(() => null);
  if (!changes) return [];
  if (changes.items.length === 0) return [html("span", { class: "muted" }, "This game was not rated.")];
  /** @type {HTMLElement[]} */
  const lines = [];
  for (const { id, seat, name } of game.players) {
    const change = changes.items.find(({ player }) => player === id);
    if (!change) continue;
    if (seat === game.you) lines.unshift(html("strong", {}, `Your rating: ${written(change)}`));
    else lines.push(html("span", { class: "muted" }, html("bdi", {}, name), `: ${written(change)}`));
  }
  return lines;
}
