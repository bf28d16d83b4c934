// Where the visitor stands in a contest.

import { allItems, call, me } from "../lib/api.js";
import { capitalized, figure, metricValue } from "../lib/words.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/**
 * The visitor's games of a contest.
 * @param {string} id
 */
export async function ownGames(id) {
  return me() ? allItems(`/v1/contests/${id}/games`) : [];
}

/**
 * Describes the visitor's result, as in "Score 2,340 · moves 212 · rank 3 of 17 so far". Null if they have earned nothing.
 * @param {Schemas["Contest"]} contest
 */
export async function describeResult({ leaderboard, format, deals, status }) {
  const player = me()?.id;
  if (!player) return null;
  const board = await call("GET", `/v1/leaderboards/${leaderboard}?around=${player}&limit=1`);
  const { items: [entry], order, total } = board;
  if (!entry?.game_id) return null;
  const metrics = order.map((metric) => metric.replace(/^-/, "")).filter((name) => name !== "deals");
  const text = [
    ...(format === "deals" && deals > 1 ? [`${figure(entry.metrics.deals)} of ${figure(deals)} deals`] : []),
    ...metrics.map((name) => `${name.replaceAll("_", " ")} ${metricValue(board, name, entry.metrics[name])}`),
    `rank ${figure(entry.rank)} of ${figure(total)}${status === "closed" ? "" : " so far"}`,
  ].join(" · ");
  return capitalized(text);
}
