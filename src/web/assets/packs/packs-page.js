// Adds Upload and the visitor's own packs to the list of all packs.

import { me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { ownPacks, packLink } from "./own-packs.js";
import { explainRefusal } from "./refusals.js";
import { refusal } from "./report.js";
import { createUploadCard } from "./upload.js";
/** @import { Schemas } from "../turnkeep/index.js" */

const MOST_SHOWN = 5;

const tools = /** @type {HTMLElement} */ (document.getElementById("pack-tools"));
/** @type {{id: string, name: string}[]} */
const kinds = JSON.parse(tools.dataset.kinds ?? "[]");
const own = html("section", { class: "card stack", "aria-label": "Your packs", hidden: true });

/** @param {Schemas["Pack"]} pack */
function line(pack) {
  const game = kinds.find(({ id }) => id === pack.kind);
  return html("li", {},
    html("div", {}, packLink(pack), html("div", { class: "muted" }, game && `${game.name} · `, counted(pack.level_count, "level"))),
    game && html("a", { class: "button", href: `/design/${pack.kind}?pack=${pack.id}`, "aria-label": `Edit ${pack.name}` }, "Edit"));
}

async function listOwnPacks() {
  const { items, next_cursor } = await ownPacks(MOST_SHOWN);
  if (items.length === 0) return [];
  const more = html("a", { href: `/packs?uploader=${items[0].uploader}` }, "All your packs");
  return [html("ul", { class: "lines" }, ...items.map(line)), ...(next_cursor ? [more] : [])];
}

async function showOwnPacks() {
  const content = me() ? await listOwnPacks().catch((error) => [refusal(explainRefusal(error))]) : [];
  own.replaceChildren(html("h2", {}, "Your packs"), ...content);
  own.hidden = content.length === 0;
}

if (kinds.length > 0) tools.append(createUploadCard(kinds, showOwnPacks));
// The results of a search should not be pushed down the page.
if (![...new URLSearchParams(location.search).values()].some(Boolean)) tools.append(own);
showOwnPacks();
