// Marks the visitor's own rows in the boards that the server renders, and offers "Where am I?".

import { me } from "../lib/api.js";
import { html } from "../lib/dom.js";

/** @param {ParentNode} root */
export function markOwnEntries(root) {
  const player = me();
  if (!player) return;
  for (const entry of root.querySelectorAll(`[data-player="${CSS.escape(player.id)}"]`)) {
    entry.classList.add("here");
    entry.querySelector(".who")?.append(" ", html("span", { class: "badge strong" }, "you"));
  }
  const finder = root.querySelector("#find-me");
  finder?.setAttribute("href", `${finder.getAttribute("href")}&around=${player.id}#here`);
  finder?.removeAttribute("hidden");
}
