// The score over the course of a game, with a line at the version shown.

import { call } from "../lib/api.js";
import { html, svg } from "../lib/dom.js";
import { figure } from "../lib/words.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @typedef {{version: number, score?: number | null}} Point */

const LONGEST_PLOTTED_IN_FULL = 500;
const MOST_POINTS = 1000;
const SAMPLES = 12;
const [WIDTH, HEIGHT] = [300, 80];

/**
 * @param {Game} game
 * @returns {Promise<Point[]>}
 */
async function fetchPoints({ id, version }) {
  const entries = async (/** @type {number} */ after, /** @type {number} */ limit) =>
    (await call("GET", `/v1/games/${id}/history?states=true&after=${after}&limit=${limit}`)).items;
  const start = call("GET", `/v1/games/${id}?version=0`);
  const rest = version <= LONGEST_PLOTTED_IN_FULL
    ? [entries(0, LONGEST_PLOTTED_IN_FULL)]
    : Array.from({ length: SAMPLES - 1 }, (_, index) => entries(Math.floor((version * (index + 1)) / SAMPLES), 1));
  return (await Promise.all([start, ...rest])).flat();
}

export class ScorePlot {
  /** @type {Map<number, number>} Scores by version. */
  #scores = new Map();
  #shown = 0;
  #last = 1;
  #area = svg("path", { class: "plot-area" });
  #line = svg("path", { class: "plot-line" });
  #cursor = svg("path", { class: "plot-cursor" });
  #peak = html("span");
  element = html("figure", { class: "replay-plot" },
    html("figcaption", { class: "row spread muted" }, html("span", {}, "Score over the game"), this.#peak),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" }, this.#area, this.#line,
      this.#cursor));

  /** @param {Game} game */
  async load(game) {
    this.add([game]);
    // Without its samples the plot is only poorer, and the replay still works.
    if (game.score !== null) this.add(await fetchPoints(game).catch(() => []));
  }

  /** @param {Point[]} news */
  add(news) {
    for (const { version, score } of news) if (score != null) this.#scores.set(version, score);
    const points = [...this.#scores].sort(([a], [b]) => a - b);
    if (points.length > MOST_POINTS) this.#thin(points[points.length - 1][0]);
    this.element.hidden = points.length === 0;
    if (points.length === 0) return;
    const peak = points.reduce((most, [, score]) => Math.max(most, score), 0);
    this.#last = Math.max(points[points.length - 1][0], 1);
    const places = points.map(([version, score]) => `${this.#x(version)} ${HEIGHT * (1 - score / (peak || 1))}`);
    this.#line.setAttribute("d", `M${places.join("L")}`);
    this.#area.setAttribute("d", `M${places.join("L")}V${HEIGHT}H${this.#x(points[0][0])}z`);
    this.#peak.textContent = `up to ${figure(peak)}`;
    this.mark(this.#shown);
  }

  /** @param {number} version */
  mark(version) {
    this.#shown = version;
    this.#cursor.setAttribute("d", `M${this.#x(version)} 0V${HEIGHT}`);
  }

  /**
   * Keeps about a point for each unit of width, so that hours of watching live do not slow the page.
   * @param {number} last
   */
  #thin(last) {
    const byColumn = new Map([...this.#scores].map((point) => [Math.ceil((WIDTH * point[0]) / last), point]));
    this.#scores = new Map(byColumn.values());
  }

  /** @param {number} version */
  #x(version) {
    return (WIDTH * version) / this.#last;
  }
}
