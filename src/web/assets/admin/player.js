// One player in the admin's list, with all that can be done to them.

import { askToErase } from "../account/erasure.js";
import { html, isolated } from "../lib/dom.js";
import { localTime } from "../lib/words.js";
import { copyable } from "../ui/copy.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field } from "../ui/forms.js";
import { saveFile } from "../ui/save.js";
import { admin } from "./shared/client.js";
import { markGone } from "./shared/parts.js";
import { replaceTokenInRosters } from "./shared/roster.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @type {{flag: "banned" | "name_locked" | "bot", badge: string, set: string, clear: string}[]} */
const FLAGS = [
  { flag: "banned", badge: "banned", set: "Ban", clear: "Lift the ban" },
  { flag: "name_locked", badge: "name locked", set: "Lock the name", clear: "Unlock the name" },
  { flag: "bot", badge: "bot", set: "Mark as a bot", clear: "Mark as a person" },
];

/**
 * @param {{id: string, name: string}} player
 * @returns {Promise<string | null>} The new token, or null if the admin cancelled.
 */
export async function askForNewToken({ id, name }) {
  const isAgreed = await confirm(`A new token for ${isolated(name)}?`,
    "Their other tokens stop working, and all their devices are signed out.", "New token");
  if (!isAgreed) return null;
  const { token } = await admin("POST", `/v1/admin/players/${id}/token`);
  replaceTokenInRosters(id, token);
  return token;
}

/**
 * @param {Schemas["Account"]} player
 * @param {HTMLInputElement} checkbox The box that selects this player for a bulk action.
 */
export function drawPlayer(player, checkbox) {
  const path = /** @type {const} */ (`/v1/admin/players/${player.id}`);
  const outcome = createOutcome();
  const summary = html("summary", {});
  const name = exactInput({ value: player.name, required: true });
  const toggles = FLAGS.map(({ flag }) => outcome.button("", () => change({ [flag]: !player[flag] })));
  const newToken = html("div", { hidden: true });

  function refresh() {
    const badges = [...FLAGS.filter(({ flag }) => player[flag]).map(({ badge }) => badge), ...(player.signed_in ? ["signed in"] : [])];
    summary.replaceChildren(
      html("bdi", {}, player.name),
      ...badges.flatMap((badge) => [" ", html("span", { class: "badge" }, badge)]),
      " ",
      html("span", { class: "muted" }, localTime(player.created_at)),
    );
    FLAGS.forEach(({ flag, set, clear }, index) => (toggles[index].textContent = player[flag] ? clear : set));
  }

  /** @param {Partial<Schemas["Account"]>} changes */
  async function change(changes) {
    player = await admin("PATCH", path, changes);
    refresh();
  }

  async function replaceToken() {
    const token = await askForNewToken(player);
    if (!token) return;
    newToken.replaceChildren(copyable(token, "Copy the token"));
    newToken.hidden = false;
  }

  async function download() {
    saveFile(`player-${player.id}.ndjson`, await admin("GET", `${path}/export`, undefined, { as: "blob" }));
  }

  async function erase() {
    const answer = await askToErase(player.name, { byAdmin: true });
    if (!answer) return;
    await admin("DELETE", `${path}?purge=${answer.purge}`);
    if (checkbox.checked) checkbox.click();
    markGone(item, `${isolated(player.name)} is ${answer.purge ? "purged" : "erased"}.`);
  }

  const tools = html("div", { class: "stack" },
    outcome.form("fields", () => change({ name: name.value }), field("Name", name), html("button", {}, "Rename")),
    html("div", { class: "row" }, ...toggles, outcome.button("New token", replaceToken), outcome.button("Export", download),
      outcome.button("Erase", erase, { class: "danger" })), outcome.element, newToken,
    html("p", { class: "admin-links" }, html("a", { href: `#games/${player.id}` }, "Their games"),
      html("a", { href: `#packs/${player.id}` }, "Their packs"), html("a", { href: `/players/${player.id}` }, "Public page")));
  const item = html("li", { class: "admin-player" }, html("label", {}, checkbox), html("details", {}, summary, tools));
  refresh();
  return item;
}
