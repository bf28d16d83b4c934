// The menu that holds what the moment does not need: the other controls, the notes on a game, and the keys.

import { html } from "../lib/dom.js";
import { button, icon } from "../table/parts.js";

/** @param {(key: string) => boolean} isShortcut Whether a key stands for a control, and so closes the menu on its way to that. */
export function createMenu(isShortcut) {
  const items = html("div", { class: "menu-items" });
  const notes = html("div", { class: "stack menu-notes" });
  const heading = html("div", { class: "row spread" }, html("h2", {}, "Menu"), button(icon("close"), close, { "aria-label": "Close" }));
  const element = html("dialog", { class: "stage-menu", "aria-label": "Menu" }, html("div", { class: "stack" }, heading, items, notes));
  const opener = button(icon("menu"), () => element.showModal(), { "aria-haspopup": "dialog" });
  opener.append("Menu");

  function close() {
    element.close();
  }

  // The menu closes before an item acts, so that a question which follows gives the focus back to the menu's button.
  items.addEventListener("click", close, { capture: true });
  // The content fills the dialog, so only a click on the backdrop has that as its target.
  element.addEventListener("click", ({ target }) => target === element && close());
  element.addEventListener("keydown", ({ key }) => key.length === 1 && isShortcut(key.toLowerCase()) && close());
  return { element, opener, items, notes };
}
