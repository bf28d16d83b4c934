// The question before a player is erased, by themselves or by the admin.

import { html, isolated } from "../lib/dom.js";
import { openDialog } from "../ui/dialogs.js";
import { choice } from "../ui/forms.js";

/**
 * @param {string} name
 * @param {{byAdmin?: boolean}} [options]
 * @returns {Promise<{purge: boolean} | null>} The choice, or null if the dialog was cancelled.
 */
export async function askToErase(name, { byAdmin = false } = {}) {
  const purge = html("input", { type: "checkbox" });
  const afterPurge = byAdmin ? ", unless you purge" : ", even after a purge";
  const content = [
    html("p", {}, "The name, ranks, devices and sign-in are deleted for good. Games and level packs stay, without the name."),
    choice("Purge: delete the one-player games and the packs too", purge),
    html("p", { class: "muted" }, `Games and ranks in contests stay as “deleted player”${afterPurge}. Games with others are resigned.`),
  ];
  return (await openDialog(`Erase ${isolated(name)}?`, content, "Erase")) ? { purge: purge.checked } : null;
}
