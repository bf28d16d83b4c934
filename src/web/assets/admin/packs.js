// Finding level packs, and deleting them.

import { html, isolated } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field } from "../ui/forms.js";
import { admin } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, filledIn, markGone, row } from "./shared/parts.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @param {Schemas["Pack"]} pack */
function drawPack({ id, kind, name, level_count, uploader }) {
  const outcome = createOutcome();
  const isBuiltIn = id === `${kind}-starter`;

  async function remove() {
    if (!(await confirm(`Delete ${isolated(name)}?`, "The pack and its titles are gone for good. Games of its levels stay.", "Delete"))) {
      return;
    }
    await admin("DELETE", `/v1/admin/packs/${id}`);
    markGone(item, `${isolated(name)} is deleted.`);
  }

  const item = row(
    [html("a", { href: `/packs/${id}` }, html("bdi", {}, name))],
    [`${kind} · ${counted(level_count, "level")}`, isBuiltIn && " · built in", uploader && " · ",
      uploader && html("a", { href: `/players/${uploader}` }, "Its uploader")],
    [!isBuiltIn && outcome.button("Delete", remove, { class: "danger" })],
    outcome,
  );
  return item;
}

/** @param {string} [uploader] The id of the only player whose packs to list. */
export function createPacks(uploader) {
  const name = exactInput({ type: "search" });
  const list = createList("/v1/packs", drawPack, "No pack matches.");
  const find = () => list.load(filledIn({ sort: "newest", name: name.value.trim(), uploader }));
  find();
  return [card(
    uploader && html("h2", {}, "This player's packs"),
    createOutcome().form("fields", find, field("Name begins with", name), html("button", { class: "primary" }, "Find")),
    list.element,
  )];
}
