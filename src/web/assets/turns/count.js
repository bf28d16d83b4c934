// The count of the visitor's turns, in the navigation and in the tab's title.

import { aborted, html } from "../lib/dom.js";
import { nextChange, tablesWith } from "./standings.js";

let { title } = document;

/** @param {string} text The tab's title, which gets the count before it. */
export function showTitle(text) {
  title = text;
  const due = tablesWith("turn");
  const ownGame = document.getElementById("app")?.dataset.game ?? "";
  document.title = due.length === 0 ? title : `(${due.length}) ${due.includes(ownGame) ? "Your turn · " : ""}${title}`;
}

/** @param {Element} navigation */
export async function showTurnCount(navigation) {
  const count = html("span", { class: "badge strong" });
  const link = html("a", { id: "turns", href: "/" }, html("span", {}, "Your turns"), " ", count);
  navigation.prepend(link);
  for (;;) {
    const due = tablesWith("turn").length;
    link.hidden = due === 0;
    count.textContent = String(due);
    showTitle(title);
    await aborted(nextChange());
  }
}
