// Pieces that the sections of the admin's page share.

import { html } from "../../lib/dom.js";
/** @import { Child } from "../../lib/dom.js" */
/** @import { Outcome } from "../../ui/forms.js" */

export const ENTRY_CHOICES = { listed: "Players on my list", open: "Anyone", signed_in: "Anyone who is signed in" };
/** The most entrants of a round robin. */
export const MOST_PAIRED = 200;
export const ALLOW_HELP =
  "Keep hints and the solver on. Otherwise nobody on this site gets them for what the contest plays, until it closes";

/**
 * Finds a UUID in typed text, which may be a page's whole address.
 * @param {string} text
 */
export function idIn(text) {
  return text.match(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i)?.[0];
}

/**
 * Leaves out the empty entries of a query or a body.
 * @param {Record<string, string | null | undefined>} entries
 */
export function filledIn(entries) {
  return /** @type {Record<string, string>} */ (Object.fromEntries(Object.entries(entries).filter(([, value]) => value)));
}

/**
 * A field for a time in the admin's own zone.
 * @param {string} [time] The first value, in RFC 3339.
 */
export function timeInput(time) {
  const input = html("input", { type: "datetime-local" });
  if (time) input.valueAsNumber = Math.floor(Date.parse(time) / 60_000 - new Date(time).getTimezoneOffset()) * 60_000;
  return input;
}

/**
 * Reads a time field as RFC 3339, or as undefined if it is empty.
 * @param {HTMLInputElement} input
 */
export function readTime(input) {
  return input.value ? new Date(input.value).toISOString() : undefined;
}

/** @param {Record<string, string>} labels The label of each option, by its value. */
export function select(labels) {
  return html("select", {}, ...Object.entries(labels).map(([value, label]) => html("option", { value }, label)));
}

/** @param {...Child} content */
export function card(...content) {
  return html("section", { class: "card stack" }, ...content);
}

/**
 * A row of a list: what it is, then what can be done to it.
 * @param {Child[]} title
 * @param {Child[]} details
 * @param {Child[]} buttons
 * @param {Outcome} [outcome] The status line that the buttons report to.
 */
export function row(title, details, buttons, outcome) {
  return html("li", {},
    html("div", { class: "admin-subject" }, html("div", { class: "row" }, ...title), html("div", { class: "muted" }, ...details)),
    html("div", { class: "row" }, ...buttons), outcome?.element);
}

/**
 * Replaces a deleted item's row with a note.
 * @param {HTMLElement} item
 * @param {string} words
 */
export function markGone(item, words) {
  const note = html("p", { class: "muted", role: "status", tabindex: -1 }, words);
  item.replaceChildren(note);
  note.focus();
}
