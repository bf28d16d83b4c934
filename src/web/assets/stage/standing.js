// Where a game and its player stand on the leaderboards.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { hasRetired } from "../lib/unfinished.js";
import { counted, figure, gameTime } from "../lib/words.js";
import { isPairing } from "../table/kind.js";
/** @import { Game, Schemas } from "../turnkeep/index.js" */

/** @typedef {Schemas["BoardPage"]} Standing */

/** @type {Record<string, string>} */
const WHY_UNRANKED = {
  chosen_seed: "its luck was fixed beforehand",
  custom_start: "it has a start of its own",
  custom_rules: "it has rules of its own",
  assisted: "it was played with help",
  too_few_players: "it takes two players who are not bots of this site",
};

/** @param {Game} game */
export function isAssisted(game) {
  return game.leaderboards.some((id) => id.endsWith(id.includes(".") ? ".assisted" : "-assisted"));
}

/**
 * The standing of the viewer, or else of the first seat, on the game's main leaderboard.
 * @param {Game} game
 * @param {"all" | "day"} [period]
 * @returns {Promise<Standing | null>} The standing, or null if it cannot be fetched, which never stops play.
 */
export async function fetchStanding(game, period = "all") {
  const [board] = game.leaderboards;
  const player = game.players[game.you ?? 0]?.id;
  if (!board || !player) return null;
  return call("GET", `/v1/leaderboards/${board}?around=${player}&period=${period}&limit=1`).catch(() => null);
}

/** @param {Standing} standing A standing whose first entry to write by what ranks it, as in "1,200 points" or "33 moves". */
export function writtenResult({ order, by_clock, items: [{ metrics }] }) {
  const metric = order[0].replace(/^-/, "");
  if (by_clock && metric === "time") return gameTime(metrics.time);
  if (metric === "score" || metric === "moves") return counted(metrics[metric], metric === "score" ? "point" : "move");
  return `${figure(metrics[metric])} ${metric.replaceAll("_", " ")}`;
}

/**
 * Makes a sentence on the leaderboard or contest that a game counts for.
 * @param {Game} game
 * @returns {(string | Node)[]}
 */
export function standingNote(game) {
  const [board] = game.leaderboards;
  const reason = WHY_UNRANKED[game.unranked ?? ""];
  if (game.status === "waiting") return [];
  if (game.status === "active" && hasRetired(game)) return [];
  if (isPairing(game)) return ["A win earns 2 points, and a draw 1. Anyone can watch."];
  const shared = game.deal_seed_hash ? "start" : "deal";
  if (game.contest) {
    return [`Everyone gets this ${shared}, once, with no undo and no hints. Nobody else sees your moves until the contest closes.`];
  }
  if (!board) return [reason ? `This game is unranked: ${reason}.` : "This game is unranked."];
  const name = isAssisted(game) ? "leaderboard of games with help" : "leaderboard";
  return ["Playing for the ", html("a", { href: `/leaderboards/${board}` }, name), "."];
}

/** The player's best on whichever leaderboard their game plays for just now. */
export class PersonalBest {
  /** @type {Map<string, Standing | null>} */
  #byBoard = new Map();
  #onLoad;

  /** @param {() => void} onLoad */
  constructor(onLoad) {
    this.#onLoad = onLoad;
  }

  /**
   * @param {Game} game
   * @returns {[string, string | number][]}
   */
  facts(game) {
    const [board] = game.leaderboards;
    if (!board || game.contest || (game.score === null && game.players.length > 1)) return [];
    if (!this.#byBoard.has(board)) this.#load(board, game);
    const standing = this.#byBoard.get(board);
    if (!standing) return [];
    const metric = standing.order[0].replace(/^-/, "");
    const best = standing.items[0]?.metrics[metric];
    if (metric === "score" && game.score !== null) return [["Best", Math.max(best ?? 0, game.score)]];
    return best === undefined ? [] : [["Best", writtenResult(standing)]];
  }

  /** @param {Game} game The game on whose leaderboard to give the player's standing, as it was when the page first saw that. */
  former({ leaderboards: [board] }) {
    return this.#byBoard.get(board);
  }

  /**
   * @param {string} board
   * @param {Game} game
   */
  async #load(board, game) {
    this.#byBoard.set(board, null);
    this.#byBoard.set(board, await fetchStanding(game));
    this.#onLoad();
  }
}
