// Marks the visitor's own place on pages that the server renders alike for everyone.

import { sitePath } from "./lib/address.js";
import { me } from "./lib/api.js";
import { html } from "./lib/dom.js";

function showName() {
  const link = /** @type {HTMLAnchorElement} */ (document.getElementById("you"));
  const player = me();
  link.textContent = player?.name ?? "You";
  link.href = sitePath(player ? `/players/${player.id}` : "/you");
}

/** @param {string} id */
function markEntries(id) {
  for (const entry of document.querySelectorAll(`[data-player="${CSS.escape(id)}"]`)) {
    entry.classList.add("here");
    entry.querySelector(".who")?.append(" ", html("span", { class: "badge strong" }, "you"));
  }
  const finder = document.getElementById("find-me");
  if (finder instanceof HTMLAnchorElement) {
    finder.href += `&around=${id}`;
    finder.hidden = false;
  }
}

addEventListener("playerchange", showName);
showName();
const player = me();
if (player) markEntries(player.id);
