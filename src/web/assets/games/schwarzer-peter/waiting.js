// The table before the deal: who is seated, and how to fill the other seats.

import { html } from "../../lib/dom.js";
import { PETER, cardFace } from "./cards.js";

/** @typedef {import("../../lib/types.js").Game} Game */

/** @param {Game} game */
function createInvitation({ id, kind, room }) {
  const path = room ? `/play/${kind}?room=${encodeURIComponent(room)}` : `/games/${id}`;
  const link = html("input", { readonly: true, value: location.origin + path });
  link.addEventListener("focus", () => link.select());
  const note = html("p", { class: "muted", role: "status" });

  async function copy() {
    try {
      await navigator.clipboard.writeText(link.value);
      note.textContent = "Copied. Send it to a friend.";
    } catch {
      // There is no clipboard over plain HTTP, or without permission.
      link.focus();
      note.textContent = "The link is selected, ready for you to copy.";
    }
  }

  return html("div", { class: "invitation" },
    html("label", { class: "field" }, "Link to share", link),
    html("button", { type: "button", onclick: copy }, "Copy"),
    note);
}

/**
 * @param {Game} game
 * @param {number} seat
 */
function drawChair(game, seat) {
  const player = game.players[seat];
  if (!player) return html("li", { class: "free" }, "Free seat");
  const badge = seat === game.you ? "you" : player.bot && !player.server_bot && "bot";
  return html("li", {}, html("bdi", {}, player.name), badge && html("span", { class: "badge" }, badge));
}

/**
 * @param {Game} first
 * @param {import("../../lib/types.js").Actions | null} actions
 * @returns {import("../../lib/types.js").Board}
 */
export function createWaitingRoom(first, actions) {
  const title = html("h2", { "aria-live": "polite" });
  const chairs = html("ol", { class: "chairs" });
  const fan = html("div", { class: "fan", "aria-hidden": "true" }, ...["QH", "QS", PETER].map(cardFace));
  const offers = html("div", { class: "stack" },
    createInvitation(first),
    actions && html("button", { type: "button", class: "primary", onclick: () => actions.addBot() }, "Add a bot"));
  const element = html("div", { class: "stack" }, html("div", { class: "felt lobby" }, fan, title, chairs), offers);

  /** @param {Game} game */
  async function show(game) {
    const missing = game.options.players - game.players.length;
    offers.hidden = game.status !== "waiting";
    title.textContent = offers.hidden
      ? "The table closed before the deal"
      : `Waiting for ${missing} more ${missing === 1 ? "player" : "players"}`;
    chairs.replaceChildren(...Array.from({ length: game.options.players }, (_, seat) => drawChair(game, seat)));
  }

  return { element, show };
}
