// A game before it begins: who is seated, and how to fill the other seats.

import { sitePath } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { localTime } from "../lib/words.js";
import { hideBotsIfRefused } from "../ui/help.js";
import { isPairing, kind, nameOf, seatCount } from "./kind.js";
import { inWords, shownValue } from "./option-fields.js";
import { describeTimeControl, TIME_OPTIONS } from "./time-control.js";
/** @import { Actions, Board } from "../lib/types.js" */
/** @import { Game } from "../turnkeep/index.js" */

/** @type {Record<string, string>} */
const WHO_MAY_SIT = {
  pairing: "The game begins when someone whom you have yet to meet is free. Keep this page in view, since the clock starts at once.",
  match: "You meet only someone who asks for the same clock and options, so try the usual ones if nobody comes. " +
    "The seats are drawn by lot. Keep this page open to keep yours.",
  rematch: "The seats are kept for the players of the last game, who take them with “Play again”. " +
    "Someone who has gone is not told, so if nobody comes, leave for another table.",
};

/** @param {Game} game The table whose clock, options and expiry to describe. */
function describeTerms(game) {
  const { options, expires_at: expiry } = game;
  const own = Object.keys(kind.options).filter((name) => name !== "players" && name in options && !TIME_OPTIONS.includes(name));
  return [
    describeTimeControl(game),
    own.map((name) => `${inWords(name)}: ${shownValue(options[name])}.`).join(" "),
    expiry && !isPairing(game) && `The table closes on ${localTime(expiry)} unless it is full by then.`,
  ].flatMap((text) => (text ? html("p", {}, text) : []));
}

/** @param {Game} game */
function createInvitation({ id, room }) {
  const path = room ? `/play/${kind.id}?room=${encodeURIComponent(room)}` : `/games/${id}`;
  const link = html("input", { readonly: true, value: location.origin + sitePath(path) });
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

  return html("div", { class: "field-and-button" }, html("label", { class: "field" }, "Link to share", link),
    html("button", { type: "button", onclick: copy }, "Copy"), note);
}

/**
 * A listener that ignores the second click of a double click, which would add or remove one player more.
 * @param {() => void} action
 */
function onSingleClick(action) {
  return (/** @type {MouseEvent} */ event) => event.detail <= 1 && action();
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {Actions | null} actions
 */
function drawChair(game, seat, actions) {
  const player = game.players[seat];
  if (!player) return html("li", { class: "free" }, "Free seat");
  const name = nameOf(game, player);
  const badge = seat === game.you ? name === player.name && "you" : player.bot && !player.server_bot && "bot";
  // A bot may have moved up into seat 0.
  const isHost = game.players.find(({ server_bot }) => !server_bot)?.seat === game.you;
  const canFree = actions && game.status === "waiting" && game.seating !== "match" && isHost && seat !== game.you;
  const label = `Free the seat of ${player.name}`;
  return html("li", {}, html("bdi", {}, name), badge && html("span", { class: "badge" }, badge),
    canFree &&
      html("button", { type: "button", "aria-label": label, title: label, onclick: onSingleClick(() => actions.freeSeat(seat)) }, "×"));
}

/**
 * @param {Game} first
 * @param {Actions | null} actions
 * @param {HTMLElement} [panel] The element that the title and the seats are added to.
 * @returns {Board}
 */
export function createWaitingRoom(first, actions, panel = html("div", { class: "card lobby" })) {
  const title = html("h2", { "aria-live": "polite" });
  const chairs = html("ol", { class: "chairs" });
  const addBot = actions && kind.hasBots && !isPairing(first) &&
    html("button", { type: "button", class: "primary", onclick: onSingleClick(actions.addBot) }, "Add a bot");
  const offers = html("div", { class: "stack" }, html("div", { class: "table-terms" }, ...describeTerms(first)),
    first.seating === "open"
      ? createInvitation(first)
      : actions && html("p", { class: "muted" }, WHO_MAY_SIT[isPairing(first) ? "pairing" : first.seating]), addBot,
    addBot && kind.isScript && hideBotsIfRefused({ game: first.id }, addBot));
  const element = html("div", { class: "board stack" }, panel, offers);
  panel.append(title, chairs);

  /** @param {Game} game */
  async function show(game) {
    const missing = seatCount(game) - game.players.length;
    offers.hidden = game.status !== "waiting";
    title.textContent = offers.hidden
      ? "The table closed before the game began"
      : isPairing(game)
      ? "Waiting for an opponent"
      : `Waiting for ${missing} more ${missing === 1 ? "player" : "players"}`;
    chairs.replaceChildren(...Array.from({ length: seatCount(game) }, (_, seat) => drawChair(game, seat, actions)));
  }

  return { element, show };
}
