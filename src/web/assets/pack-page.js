// Draws a pack's levels in miniature, marks those that the visitor has solved, and gives its uploader their tools.

import { loadBoard } from "./ui/game-modules.js";
import { call, me } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { createOwnerTools } from "./packs/owner-tools.js";
import { explainRefusal } from "./packs/refusals.js";
import { refusal } from "./packs/report.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const list = /** @type {HTMLElement} */ (app.querySelector(".levels"));
const tools = document.getElementById("owner-tools");
const { miniature } = await loadBoard(app.dataset);

async function markSolved() {
  const { items } = await call("GET", /** @type {`/v1/packs/${string}/levels`} */ (list.dataset.source));
  for (const { number, solved } of items) {
    if (solved) list.querySelector(`[data-number="${number}"] a`)?.append(html("span", { class: "badge strong" }, "✓ Solved"));
  }
}

/** @param {HTMLElement} place */
async function showOwnerTools(place) {
  place.append(await call("GET", `/v1/packs/${place.dataset.pack}`)
    .then((pack) => createOwnerTools(pack, "builtIn" in app.dataset), (error) => refusal(explainRefusal(error))));
  place.hidden = false;
}

for (const level of list.querySelectorAll("li")) {
  if (miniature && level.dataset.map) level.querySelector(".miniature")?.append(miniature(JSON.parse(level.dataset.map)));
}
const player = me();
if (player) markSolved();
if (player && tools?.dataset.uploader === player.id) showOwnerTools(tools);
