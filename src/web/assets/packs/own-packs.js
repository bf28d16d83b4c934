// The packs that the visitor has published.

import { call, ensurePlayer } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
/** @import { Attributes } from "../lib/dom.js" */
/** @import { Schemas } from "../turnkeep/index.js" */

/** The most characters in a pack's name or a level's title. The server cuts longer ones. */
const LONGEST_LABEL = 200;

/**
 * A field for a name or a title.
 * @param {Attributes} [attributes]
 */
export function labelInput(attributes) {
  return html("input", { maxlength: LONGEST_LABEL, autocomplete: "off", dir: "auto", ...attributes });
}

/** @param {{id: string, name: string}} pack */
export function packLink({ id, name }) {
  return html("a", { href: `/packs/${id}` }, html("bdi", {}, name));
}

/**
 * Fetches the newest of the visitor's own packs.
 * @param {number} limit
 */
export async function ownPacks(limit) {
  const { id } = await ensurePlayer();
  return call("GET", `/v1/packs?uploader=${id}&sort=newest&limit=${limit}`);
}

/** Fetches when the visitor's newest pack was made, so that `packsAfter` can tell whether an unanswered upload arrived. */
export async function newestPackTime() {
  return (await ownPacks(1)).items[0]?.created_at ?? new Date(0).toISOString();
}

/**
 * @param {string} time
 * @param {string} kind
 */
export async function packsAfter(time, kind) {
  const { items } = await ownPacks(100);
  return items.filter((pack) => pack.kind === kind && Date.parse(pack.created_at) > Date.parse(time));
}

/**
 * Turns the error for a pack that does not exist into null, and throws any other.
 * @param {unknown} error
 */
export function nullIfGone(error) {
  if (isRefusal(error, "not_found")) return null;
  throw error;
}

/**
 * Deletes a pack, if the visitor agrees.
 * @param {Pick<Schemas["Pack"], "id" | "name" | "level_count">} pack
 * @param {string} remains A sentence on what is left of the pack's levels.
 * @returns {Promise<boolean>} Whether the pack is gone.
 */
export async function withdraw({ id, name, level_count }, remains) {
  const levels = counted(level_count, "level");
  const loss = `The pack and its ${levels} leave the site, and links to them stop working. Games already begun go on.`;
  if (!(await confirm(`Withdraw “${isolated(name)}”?`, `${loss} ${remains}`, "Yes, withdraw"))) return false;
  await call("DELETE", `/v1/packs/${id}`).catch(nullIfGone);
  return true;
}
