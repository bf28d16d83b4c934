// The count of the visitor's turns, in the navigation and in the tab's title.

import { aborted, html } from "../lib/dom.js";
import { nextChange, tablesWith } from "./standings.js";

/** @param {Element} navigation */
export async function showTurnCount(navigation) {
  const { title } = document;
  const ownGame = document.getElementById("app")?.dataset.game ?? "";
  const count = html("span", { class: "badge strong" });
  const link = html("a", { id: "turns", href: "/" }, html("span", {}, "Your turns"), " ", count);
  navigation.prepend(link);
  for (;;) {
    const due = tablesWith("turn");
    link.hidden = due.length === 0;
    count.textContent = String(due.length);
    document.title = due.length === 0 ? title : `(${due.length}) ${due.includes(ownGame) ? "Your turn · " : ""}${title}`;
    await aborted(nextChange());
  }
}
