// Moves through a game's versions: by hand, or by itself at a chosen speed.

import { pause } from "../lib/dom.js";
/** @import { Game, HistoryEntry } from "../turnkeep/index.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * @typedef {object} Screen
 * @property {(game: Game, entry: HistoryEntry | null, events: any[]) => Promise<void>} onFrame
 * @property {() => void} onChange Called when the position changes, or playback starts or stops.
 * @property {(isUp: boolean) => void} onConnection
 */

const STEP_MS = 400;
/** The highest speed at which every version is drawn. Beyond it, versions are skipped. */
const FASTEST_DRAWN = 8;
const FRAMES_AHEAD = 4;
const RETRY_MS = 1000;

export class Playback {
  #timeline;
  #screen;
  /** @type {number | null} */
  #drawn = null;
  #drawing = Promise.resolve();
  #animation = Promise.resolve();
  /** @type {symbol | null} The id of the current run of playback, which tells it from one that was paused. */
  #run = null;
  /** The version asked for, which the picture may still be catching up with. */
  position = 0;
  speed = 1;

  /**
   * @param {Timeline} timeline
   * @param {Screen} screen
   */
  constructor(timeline, screen) {
    this.#timeline = timeline;
    this.#screen = screen;
  }

  get isPlaying() {
    return this.#run !== null;
  }

  get start() {
    return this.#timeline.start;
  }

  get end() {
    return this.#timeline.latest.version;
  }

  /** @param {number} version */
  seek(version) {
    this.#run = null;
    return this.#goTo(version);
  }

  async toggle() {
    if (this.isPlaying) return this.seek(this.position);
    const run = (this.#run = Symbol());
    const startsOver = this.position === this.end;
    await this.#goTo(startsOver ? this.start : this.position);
    if (startsOver) await pause(STEP_MS);
    while (run === this.#run) {
      const stride = Math.ceil(this.speed / FASTEST_DRAWN);
      const beat = pause((STEP_MS * stride) / this.speed);
      if (this.position + stride >= this.end) this.#run = null;
      const arrival = this.#goTo(this.position + stride);
      this.#fetchAhead(stride);
      await Promise.all([arrival, beat]);
      if (this.speed <= 1) await this.#animation;
    }
  }

  /**
   * Takes in a new version of a game in play, and shows it to a viewer who is at the end.
   * @param {Game} game
   */
  extend(game) {
    const wasAtEnd = this.position === this.end;
    this.#timeline.extend(game);
    if (wasAtEnd || this.position < this.start) this.#goTo(game.version);
    else this.#screen.onChange();
  }

  /** @param {number} stride */
  #fetchAhead(stride) {
    for (let ahead = 1; ahead <= FRAMES_AHEAD; ahead++) {
      // A failure is dealt with when the frame is due.
      this.#timeline.frame(Math.min(this.position + ahead * stride, this.end)).catch(() => {});
    }
  }

  /** @param {number} version */
  #goTo(version) {
    this.position = Math.max(this.start, Math.min(version, this.end));
    this.#screen.onChange();
    return (this.#drawing = this.#drawing.then(() => this.#catchUp()));
  }

  /** Draws frames up to the position, one at a time, so that dragging the slider skips what the connection cannot carry. */
  async #catchUp() {
    while (this.#drawn !== this.position) {
      const version = this.position;
      const frame = await this.#timeline.frame(version).catch(() => null);
      this.#screen.onConnection(frame !== null);
      if (!frame) {
        await pause(RETRY_MS);
        continue;
      }
      const isNextMove = this.#drawn === version - 1 && frame.entry?.type === "move";
      this.#drawn = version;
      this.#animation = this.#screen.onFrame(frame.game, frame.entry, (isNextMove && frame.entry?.events) || []);
    }
  }
}
