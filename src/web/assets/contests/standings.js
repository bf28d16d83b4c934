// Keeps a contest's standings up to date, from fresh copies of its page.

import { markOwnEntries } from "../account/own-entries.js";
import { pause } from "../lib/dom.js";

const REFRESH_MS = 10_000;

/**
 * Reads a contest's status and deadline from its page, to tell when the admin has changed them.
 * @param {Document} page
 */
function schedule(page) {
  return [page.getElementById("progress")?.dataset.status, page.querySelector("time[data-countdown]")?.getAttribute("datetime")].join();
}

/**
 * @param {HTMLElement} standings
 * @param {() => unknown} onChange
 */
async function refresh(standings, onChange) {
  const response = await fetch(location.href);
  if (!response.ok && response.status !== 404) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("standings");
  if (!fresh || schedule(page) !== schedule(document)) return location.reload();
  markOwnEntries(fresh);
  standings.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
  if (fresh.textContent === standings.textContent) return;
  const focused = standings.querySelector("a:focus")?.getAttribute("href");
  const { scrollLeft = 0, scrollTop = 0 } = standings.querySelector(".cross-table") ?? {};
  standings.replaceChildren(...fresh.childNodes);
  standings.querySelector(".cross-table")?.scrollTo(scrollLeft, scrollTop);
  if (focused) [...standings.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
  await onChange();
}

/**
 * @param {HTMLElement} standings
 * @param {() => unknown} onChange
 */
export async function followStandings(standings, onChange) {
  while (standings.hasAttribute("data-live")) {
    await pause(REFRESH_MS);
    // After a failure, the next round tries again.
    if (!document.hidden) await refresh(standings, onChange).catch(() => {});
  }
}
