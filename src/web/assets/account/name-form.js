// The form in which the visitor chooses their name.

import { call, ensurePlayer, signUp } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { adopt, hasChosenName } from "./profile.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/**
 * @param {Schemas["Account"] | null} player
 * @param {() => void} onNamed
 */
export function createNameForm(player, onNamed) {
  const outcome = createOutcome();
  const chosen = player && hasChosenName(player) ? player.name : null;
  const input = exactInput({ value: chosen, required: true, autocapitalize: "words" });

  async function rename() {
    const name = input.value.trim();
    if (!name) throw new InputError("A name needs more than spaces.");
    if (!player) await signUp();
    const { token } = await ensurePlayer();
    adopt({ player: await call("PATCH", "/v1/players/me", { name }), token });
    onNamed();
  }

  const button = chosen ? html("button", {}, "Rename") : html("button", { class: "primary" }, "Take this name");
  return html("div", { class: "stack" }, !chosen && html("p", {}, "Choose the name that others see beside your games and scores."),
    outcome.form("fields", rename, field("Your name", input), button), outcome.element);
}
