// Why someone who wanted a new seat is watching instead, is back in an earlier game, or has another level than before.

import { html } from "../lib/dom.js";
import { wayOut } from "./kind.js";
/** @import { Game } from "../turnkeep/index.js" */

const NOTICES = {
  full: "This table is full, so you are watching.",
  freed: "Your seat at this table was freed.",
  lapsed: "Your seat was freed, since you left or this page was out of touch for a minute.",
  corrected: "The pack has changed since your last game, so this is the level that now has its number.",
  unfinished: "You are in this game already. Until it ends, “Find an opponent” leads here if you choose the same clock and options.",
};

/** @typedef {keyof typeof NOTICES} Notice */

/**
 * The address of a game's page, with a notice on it.
 * @param {string} id
 * @param {Notice} notice
 */
export function withNotice(id, notice) {
  return `/games/${id}?notice=${notice}`;
}

/**
 * @param {Game} game
 * @param {Notice} notice
 */
export function createNotice(game, notice) {
  return html("p", { class: "card stage-notice", role: "alert" }, NOTICES[notice], " ",
    notice !== "corrected" && html("a", { href: wayOut(game) }, game.contest ? "Go on with the contest" : "Find another table"));
}

/** @param {Game} game The game, which tells whether the visitor has a seat, since the address that asks for a notice may be out of date. */
export function askedNotice(game) {
  const isSeated = game.you !== null;
  const notice = new URLSearchParams(location.search).get("notice") ?? "";
  return Object.hasOwn(NOTICES, notice) && isSeated === ["unfinished", "corrected"].includes(notice)
    ? createNotice(game, /** @type {Notice} */ (notice))
    : null;
}
