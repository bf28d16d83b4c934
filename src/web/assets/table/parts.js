// Small pieces that playing and replaying share.

import { hasChosenName } from "../account/profile.js";
import { me } from "../lib/api.js";
import { html, svg } from "../lib/dom.js";
import { explain, isRefusal } from "../lib/problem.js";
import { explainSignups, hasProvider } from "../lib/signups.js";
import { app } from "./kind.js";
/** @import { Attributes, Child } from "../lib/dom.js" */

/** The path of each icon, as strokes on a 24 by 24 grid. */
const ICONS = {
  up: "M12 19V5M6 11l6-6 6 6",
  right: "M5 12h14M13 6l6 6-6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  left: "M19 12H5M11 6l-6 6 6 6",
  undo: "M8 4 4 8l4 4M4 8h10a6 6 0 0 1 0 12H9",
  redo: "m16 4 4 4-4 4M20 8H10a6 6 0 0 0 0 12h5",
  first: "M6 5v14M18 5l-8 7 8 7z",
  last: "M18 5v14M6 5l8 7-8 7z",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  hint: "M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  plus: "M12 5v14M5 12h14",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "m6 6 12 12M18 6 6 18",
  restart: "M4 4v5h5M4.5 9a8 8 0 1 1-.3 5",
  options: "M4 8h16M9 5v6M4 16h16M15 13v6",
  arrows: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "stage-icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {Child} content
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(content, onclick, attributes = {}) {
  return html("button", { type: "button", onclick: () => onclick(), ...attributes }, content);
}

/**
 * Dims a button. Unlike `disabled`, this does not take the keyboard's focus away from it.
 * @param {HTMLElement} control
 * @param {boolean} isAvailable
 */
export function setAvailable(control, isAvailable) {
  control.setAttribute("aria-disabled", String(!isAvailable));
}

/** Creates the field for the name under which the visitor takes a seat. It is empty for a guest. */
export function createNameInput() {
  const name = me()?.name ?? "";
  return html("input", { name: "name", value: hasChosenName({ name }) && name, maxlength: 32, autocomplete: "nickname",
    placeholder: "Optional" });
}

/** @param {[string, string][]} keys Each key, and what it does. */
export function keyLegend(keys) {
  return html("ul", { class: "key-legend muted", "aria-label": "Keys" },
    ...keys.map(([key, meaning]) => html("li", {}, html("kbd", {}, key), " ", meaning)));
}

/**
 * An error from a game's own code, folded away from its players.
 * @param {string} text
 */
export function authorsNote(text) {
  return html("details", { class: "authors-note" }, html("summary", {}, "For the game's author"), text);
}

/** The link by which someone who may not play as a guest gets a player. */
function signInOffer() {
  return hasProvider ? { href: "/sign-in", label: "Sign in" } : { href: "/you", label: "Use a code or a token" };
}

/** A line for what went wrong in a form, with the way to sign in if that is what it takes. */
export function createProblemLine() {
  const element = html("p", { class: "error", role: "alert", hidden: true });
  return {
    element,
    /** @param {unknown} error */
    show(error) {
      const { href, label } = signInOffer();
      element.replaceChildren(explain(error), " ", isRefusal(error, "signups_closed") ? html("a", { href }, label) : "");
      element.hidden = false;
    },
  };
}

/** Replaces the page's content with why the visitor cannot play as a guest. */
export function showSignInOffer() {
  const { href, label } = signInOffer();
  showInstead(html("p", { role: "alert" }, explainSignups()), html("a", { class: "button primary", href }, label));
}

/**
 * Replaces the page's content with the reason why it could not open.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (isRefusal(error, "signups_closed")) return showSignInOffer();
  showInstead(html("p", { class: "error", role: "alert" }, explain(error)),
    button("Try again", () => location.reload(), { class: "primary" }));
}

/**
 * Replaces the page's content with why there is no game to show.
 * @param {HTMLElement} reason
 * @param {HTMLElement} mainAction
 */
export function showInstead(reason, mainAction) {
  app.replaceChildren(
    html("div", { class: "card stack notice" }, reason,
      html("div", { class: "row" }, mainAction, html("a", { class: "button", href: "/" }, "All games"))),
  );
}
