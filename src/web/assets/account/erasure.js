// The question before a player is erased, by themselves or by the admin.

import { html, isolated } from "../lib/dom.js";
import { choice } from "../lib/forms.js";
import { openDialog } from "../table/dialogs.js";

/**
 * @param {string} name
 * @returns {Promise<{purge: boolean} | null>} Null if it was cancelled.
 */
export async function askToErase(name) {
  const purge = html("input", { type: "checkbox" });
  const content = [
    html("p", {}, "The name, ranks, sessions and sign-in are deleted for good. Games and level packs stay, without the name."),
    choice("Purge: delete the one-player games and the packs too", purge),
  ];
  return (await openDialog(`Erase ${isolated(name)}?`, content, "Erase")) ? { purge: purge.checked } : null;
}
