// The turn clock: a ring that empties around the time left.

import { html } from "../lib/dom.js";
import { serverNow } from "../lib/server-time.js";

const URGENT_SECONDS = 10;

/** @param {number} seconds */
function written(seconds) {
  if (seconds < 100) return `${seconds}s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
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
