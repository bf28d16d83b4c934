// Where the visitor stands in a contest.

import { call, me } from "../lib/api.js";

/**
 * The API's contest object.
 * @typedef {object} Contest
 * @property {string} id
 * @property {string} series
 * @property {string} name
 * @property {string} kind
 * @property {"upcoming" | "open" | "closed"} status
 * @property {string} opens_at
 * @property {string} closes_at
 * @property {"day" | "week" | null} repeat
 * @property {number} deals
 * @property {"open" | "signed_in" | "listed"} entry
 * @property {boolean} assists
 * @property {string} leaderboard
 * @property {string[]} [entrants] Shown to the admin.
 */

/** @typedef {{deal: number, game_id: string, status: "active" | "finished", counts: boolean}} OwnGame */

/**
 * The visitor's games of a contest.
 * @param {string} id
 * @returns {Promise<OwnGame[]>}
 */
export async function ownGames(id) {
  return me() ? (await call("GET", `/v1/contests/${id}/games?limit=1000`)).items : [];
}

/**
 * Such as "Score 2,340 · moves 212 · rank 3 of 17 so far"; null if the visitor has earned nothing.
 * @param {Contest} contest
 */
export async function describeResult({ leaderboard, deals, status }) {
  const player = me()?.id;
  if (!player) return null;
  /** @type {{items: {rank: number, game_id: string | null, metrics: Record<string, number>}[], order: string[], total: number}} */
  const { items: [entry], order, total } = await call("GET", `/v1/leaderboards/${leaderboard}?around=${player}&limit=1`);
  if (!entry?.game_id) return null;
  const figure = (/** @type {number} */ value) => value.toLocaleString("en");
  const metrics = order.map((metric) => metric.replace(/^-/, "")).filter((name) => name !== "deals");
  const text = [
    ...(deals > 1 ? [`${figure(entry.metrics.deals)} of ${figure(deals)} deals`] : []),
    ...metrics.map((name) => `${name.replaceAll("_", " ")} ${figure(entry.metrics[name])}`),
    `rank ${figure(entry.rank)} of ${figure(total)}${status === "closed" ? "" : " so far"}`,
  ].join(" · ");
  return text[0].toUpperCase() + text.slice(1);
}
