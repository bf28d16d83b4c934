// Running clocks: a ring that empties around the time left for a move, and a countdown in figures.

import { html } from "../lib/dom.js";
import { serverNow } from "../lib/server-time.js";

const URGENT_SECONDS = 10;

/** @param {number} seconds */
function written(seconds) {
  if (seconds < 100) return `${seconds}s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)}m`;
  return seconds <= 48 * 3600 ? `${Math.round(seconds / 3600)}h` : `${Math.round(seconds / 86_400)}d`;
}

/** @param {number} seconds The seconds to write as in "4:07", or from an hour on as in "2h 05m". */
function inFigures(seconds) {
  const [larger, smaller] = seconds < 3600 ? [seconds / 60, seconds % 60] : [seconds / 3600, (seconds / 60) % 60];
  const [first, second] = [Math.floor(larger), String(Math.floor(smaller)).padStart(2, "0")];
  return seconds < 3600 ? `${first}:${second}` : `${first}h ${second}m`;
}

/**
 * Creates a countdown, which runs for as long as it is in the page.
 * @param {string} label
 * @param {number} milliseconds The time that was left at `since`.
 * @param {string | null} since When the countdown began to run, or null if it stands still.
 */
export function createCountdown(label, milliseconds, since) {
  const element = html("span", { class: "countdown", role: "timer", "aria-label": label });
  function tick() {
    const left = Math.max(milliseconds - (since ? Math.max(serverNow() - Date.parse(since), 0) : 0), 0) / 1000;
    element.textContent = inFigures(Math.ceil(left));
    element.classList.toggle("urgent", left <= URGENT_SECONDS);
    if (since && left > 0) setTimeout(() => element.isConnected && tick(), 250);
  }
  tick();
  return element;
}

export function createClock() {
  const element = html("div", { class: "turn-clock", role: "timer", "aria-label": "Time left for this turn", hidden: true });
  let timer = 0;

  /**
   * @param {string | null} deadline
   * @param {number} [turnSeconds] The length of a whole turn. Without it, the ring starts full.
   */
  function set(deadline, turnSeconds) {
    clearTimeout(timer);
    element.hidden = !deadline;
    if (!deadline) return;
    // The server's time is known only to a second or so.
    const left = Math.min(Math.max((Date.parse(deadline) - serverNow()) / 1000, 0), turnSeconds ?? Infinity);
    const whole = turnSeconds ?? left;
    element.textContent = written(Math.ceil(left));
    element.style.setProperty("--left", `${(100 * left) / whole}%`);
    element.classList.toggle("urgent", left <= URGENT_SECONDS);
    if (left > 0) timer = window.setTimeout(() => element.isConnected && set(deadline, whole), 250);
  }

  return { element, set };
}
