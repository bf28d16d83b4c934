// Counts down to the openings and deadlines on a page, by the server's time.

import { sitePath } from "../lib/address.js";
import { noteServerTime, serverNow } from "../lib/server-time.js";

/** How far the page's estimate of the server's time may be off. */
const MARGIN_SECONDS = 2;

/**
 * Writes the time until a deadline as the server does, but to the second in the last minutes.
 * @param {number} seconds
 */
function inWords(seconds) {
  if (seconds <= 0) return "now";
  if (seconds < 60) return `in ${seconds} s`;
  if (seconds < 600) return `in ${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.ceil(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `in ${Math.floor(hours / 24)} days`;
  return hours > 0 ? `in ${hours} h ${minutes % 60} min` : `in ${minutes} min`;
}

/** @param {HTMLTimeElement} time */
function secondsUntil(time) {
  return Math.ceil((Date.parse(time.dateTime) - serverNow()) / 1000);
}

/** Keeps the page's countdowns running, and reloads the page once one of them has run out. */
export async function startCountdowns() {
  const all = /** @type {HTMLTimeElement[]} */ ([...document.querySelectorAll("time[data-countdown]")]);
  if (all.length === 0) return;
  // Without an answer, the device's own clock serves. A request stays open until its body is read.
  await fetch(sitePath("/healthz")).then((response) => Promise.all([noteServerTime(response), response.text()])).catch(() => {});
  const isAhead = (/** @type {HTMLTimeElement} */ time) => secondsUntil(time) > -MARGIN_SECONDS;
  const times = all.filter(isAhead);
  const timer = setInterval(() => {
    for (const time of times) {
      const words = inWords(secondsUntil(time));
      if (time.textContent !== words) time.textContent = words;
    }
    if (times.every(isAhead) || !navigator.onLine) return;
    clearInterval(timer);
    location.reload();
  }, 1000);
}
