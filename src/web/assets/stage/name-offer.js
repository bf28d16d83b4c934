// Offers a guest to put a name on a good result.

import { hasChosenName } from "../account/profile.js";
import { ensurePlayer, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { explain, isRefusal } from "../lib/problem.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @param {unknown} error */
function explainRefusal(error) {
  if (isRefusal(error, "name_taken")) return "Someone has that name, or one very like it. Try another.";
  return isRefusal(error, "invalid") ? "That name cannot be used. Try another, of up to 32 visible characters." : explain(error);
}

/**
 * Creates the form, unless the visitor has a name or did not play the game.
 * @param {Game} game
 */
export function createNameOffer({ players, you }) {
  const isOwn = () => you !== null && players[you].id === me()?.id;
  if (!isOwn() || hasChosenName({ name: me()?.name ?? "" })) return "";
  const name = html("input", { required: true, maxlength: 32, autocomplete: "nickname", enterkeyhint: "done" });
  const line = html("p", { role: "status", tabindex: -1 });
  const fields = [html("label", { class: "field" }, "Put your name on it", name), html("button", {}, "Save")];

  async function onsubmit() {
    if (name.readOnly) return;
    [name.readOnly, line.textContent, line.className] = [true, "", "error"];
    try {
      if (!isOwn()) line.textContent = "This browser is no longer signed in as this game's player.";
      else if (!name.value.trim()) line.textContent = "Type a name first.";
      else showSaved((await ensurePlayer(name.value.trim())).name);
    } catch (error) {
      line.textContent = explainRefusal(error);
    }
    name.readOnly = false;
  }

  /** @param {string} saved */
  function showSaved(saved) {
    line.className = "";
    line.replaceChildren("Saved. Your results now carry the name ", html("bdi", {}, html("b", {}, saved)), ".");
    line.focus({ preventScroll: true });
    for (const field of fields) field.remove();
  }

  return html("form", { class: "field-and-button result-name", onsubmit }, ...fields, line);
}
