// Why someone who wanted to play is watching instead.

import { html } from "../lib/dom.js";
import { ANOTHER_TABLE } from "./kind.js";

const NOTICES = {
  full: "This table is full, so you are watching.",
  freed: "Your seat at this table was freed.",
  lapsed: "Your seat was freed, since you left or this page was out of touch for a minute.",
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

/** @param {Notice} notice */
export function createNotice(notice) {
  return html("p", { class: "card stage-notice", role: "alert" }, NOTICES[notice], " ",
    html("a", { href: ANOTHER_TABLE }, "Find another table"));
}

/** The notice that the page's address asks for, if any. */
export function askedNotice() {
  const notice = new URLSearchParams(location.search).get("notice") ?? "";
  return Object.hasOwn(NOTICES, notice) ? createNotice(/** @type {Notice} */ (notice)) : null;
}
