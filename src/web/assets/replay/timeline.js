// Any version of a game, fetched when it is wanted, so that the length of the game does not matter.

import { call } from "../lib/api.js";
import { kind } from "../table/kind.js";
/** @import { Game, HistoryEntry } from "../turnkeep/index.js" */

const WINDOW_ENTRIES = 100;
const KEPT_ANSWERS = 200;
const SEATING = ["join", "leave"];

export class Timeline {
  /** @type {Map<string, Promise<any>>} The cached answers by address, oldest first. The past never changes, so none goes stale. */
  #answers = new Map();
  /** The version of the deal. */
  start = 0;

  /** @param {Game} latest */
  constructor(latest) {
    this.latest = latest;
  }

  /** @param {Game} latest The game whose timeline to open. A table is dealt at the last of the entries that seat its players. */
  static async of(latest) {
    const timeline = new Timeline(latest);
    if (kind.isSolo || latest.state === null) return timeline;
    while (timeline.start < latest.version && SEATING.includes((await timeline.#entry(timeline.start + 1)).type)) timeline.start += 1;
    return timeline;
  }

  /** @param {Game} game The version that follows the latest. */
  extend(game) {
    if (this.latest.state === null && game.state !== null) this.start = game.version;
    this.latest = game;
  }

  /**
   * The game at a version, and the entry that led to it.
   * @param {number} version
   * @returns {Promise<{game: Game, entry: HistoryEntry | null}>}
   */
  async frame(version) {
    const [game, entry] = await Promise.all([
      version === this.latest.version ? this.latest : this.#fetch(`?version=${version}`),
      version <= this.start ? null : this.#entry(version),
    ]);
    // A clock that ran out long ago is not worth showing.
    return { game: game === this.latest ? game : { ...game, turn_deadline: null }, entry };
  }

  /** @param {number} version */
  async #entry(version) {
    const find = async (/** @type {number} */ after, /** @type {number} */ limit) =>
      (await this.#fetch(`/history?after=${after}&limit=${limit}`)).items[version - after - 1];
    // A window is short if the game has grown since, or if its entries are very large.
    return (await find(version - 1 - ((version - 1) % WINDOW_ENTRIES), WINDOW_ENTRIES)) ?? find(version - 1, 1);
  }

  /** @param {string} suffix */
  #fetch(suffix) {
    const known = this.#answers.get(suffix);
    if (known) return known;
    const answer = call("GET", `/v1/games/${this.latest.id}${suffix}`);
    answer.catch(() => this.#answers.delete(suffix));
    this.#answers.set(suffix, answer);
    const [oldest] = this.#answers.keys();
    if (this.#answers.size > KEPT_ANSWERS) this.#answers.delete(oldest);
    return answer;
  }
}
