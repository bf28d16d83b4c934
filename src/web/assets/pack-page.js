// Draws a pack's levels in miniature, and marks those that the visitor has solved.

import { sitePath } from "./lib/address.js";
import { call, me } from "./lib/api.js";
import { html } from "./lib/dom.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const list = /** @type {HTMLElement} */ (app.querySelector(".levels"));
/** @type {import("./lib/types.js").GameScript} */
const { miniature } = await import(sitePath(app.dataset.script ?? ""));

for (const level of list.querySelectorAll("li")) {
  if (miniature && level.dataset.map) level.querySelector(".miniature")?.append(miniature(JSON.parse(level.dataset.map)));
}
if (me()) {
  const { items } = await call("GET", list.dataset.source ?? "");
  for (const { number, solved } of items) {
    if (solved) list.querySelector(`[data-number="${number}"] a`)?.append(html("span", { class: "badge strong" }, "✓ Solved"));
  }
}
