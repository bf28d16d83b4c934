// The visitor's name, and carrying their token from one device to another.

import { visit } from "./lib/address.js";
import { call, ensurePlayer, explain, me, setMe } from "./lib/api.js";
import { html } from "./lib/dom.js";

/**
 * A form of one field. Once `act` has succeeded, the visitor goes to their own page.
 * @param {string} label
 * @param {string} button
 * @param {string} value
 * @param {(text: string) => Promise<unknown>} act
 */
function oneFieldForm(label, button, value, act) {
  const input = html("input", { value, required: true, autocomplete: "off", spellcheck: "false" });
  const error = html("p", { class: "error", role: "alert" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await act(input.value.trim());
      visit(`/players/${me()?.id}`);
    } catch (cause) {
      error.textContent = explain(cause);
    }
  };
  const field = html("label", { class: "field" }, label, input);
  return html("div", {}, html("form", { class: "row", onsubmit }, field, html("button", {}, button)), error);
}

/** @param {string} token */
async function adopt(token) {
  const { id, name } = await call("GET", "/v1/players/me", undefined, { token: encodeURIComponent(token) });
  setMe({ id, name, token });
}

const panel = /** @type {HTMLElement} */ (document.getElementById("account"));
const player = me();
if (!panel.dataset.owner || panel.dataset.owner === player?.id) {
  const advice = player
    ? "This token is your only key. On the other device, open “You” and paste it. Whoever has it can play as you."
    : "On the device where you have played, open your own page and copy your token.";
  const carrying = html("div", { class: "stack" },
    html("p", {}, advice),
    player && html("pre", { class: "command" }, player.token),
    oneFieldForm(player ? "Switch to another token, and forget this one" : "Your token", "Use this token", "", adopt),
  );
  panel.append(
    oneFieldForm("Your name", player ? "Rename" : "Take this name", player?.name ?? "", ensurePlayer),
    html("details", { open: !player }, html("summary", {}, "Play on another device"), carrying),
  );
  panel.className = "card stack";
  panel.hidden = false;
}
