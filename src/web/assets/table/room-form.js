// The form for a game for several: against whoever is looking too, against bots, or with friends in a room.

import { html } from "../lib/dom.js";
import { hideBotsIfRefused } from "../ui/help.js";
import { kind } from "./kind.js";
import { createOptionFields } from "./option-fields.js";
import { createNameInput } from "./parts.js";
import { createTimeControlField, TIME_OPTIONS, whenTimeRunsOut } from "./time-control.js";
/** @import { NewGame } from "../lib/types.js" */
/** @import { Game } from "../turnkeep/index.js" */
/** @import { OptionSchema } from "./kind.js" */

/** Suggests a room's name that is hard to guess, since rooms have no password. */
function freshRoom() {
  const [number] = crypto.getRandomValues(new Uint32Array(1));
  return `table-${number.toString(36).slice(-5)}`;
}

/**
 * The number of players as a list to choose from, unless there is only one choice.
 * @param {OptionSchema | undefined} players
 * @returns {Record<string, OptionSchema>}
 */
function sizeChoice(players) {
  if (!players) return {};
  const { minimum = 2, maximum = minimum } = players;
  const sizes = Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index);
  return sizes.length > 1 ? { players: { ...players, enum: sizes } } : {};
}

/**
 * @param {(request: NewGame) => void} start
 * @param {Game | null} current
 * @param {Record<string, OptionSchema>} [schemas]
 */
export function createRoomForm(start, current, { players, ...others } = kind.options) {
  const invitedTo = new URLSearchParams(location.search).get("room");
  const name = createNameInput();
  const room = html("input", {
    name: "room",
    value: invitedTo ?? current?.room ?? freshRoom(),
    minlength: 3,
    maxlength: 15,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    onkeydown: submitRoomOnEnter,
  });
  const own = Object.entries(others).filter(([name]) => !TIME_OPTIONS.includes(name));
  const options = createOptionFields({ ...sizeChoice(players), ...Object.fromEntries(own) }, current?.options);
  const clock = createTimeControlField(current?.options);
  const clockNote = html("p", { class: "muted setup-note", role: "status", hidden: !clock });
  const withAnyone = html("button", { class: "primary" }, "Find an opponent");
  const withBots = html("button", {}, "Play a bot");
  const withFriends = invitedTo ? html("button", { class: "primary" }, "Join the room") : html("button", {}, "Invite friends");

  /**
   * Makes Enter in the room's field join that room, where it would otherwise press the form's first button.
   * @param {KeyboardEvent} event
   */
  function submitRoomOnEnter(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    withFriends.click();
  }

  function explainClock() {
    clockNote.textContent = whenTimeRunsOut(clock?.read() ?? {}, Number(options.read().players ?? kind.mostSeats));
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    const request = { options: { ...options.read(), ...clock?.read() }, name: name.value.trim() || undefined };
    if (event.submitter === withFriends) start({ ...request, room: room.value.trim() || freshRoom() });
    else start({ ...request, against: event.submitter === withBots ? "bots" : "anyone" });
  }

  explainClock();
  return html("form", { class: "stack", onchange: explainClock, onsubmit }, html("label", { class: "field" }, "Your name", name),
    html("div", { class: "option-fields", hidden: options.labels.length === 0 }, ...options.labels), clock?.label, clockNote,
    !invitedTo && html("div", { class: "setup-ways" }, withAnyone, kind.hasBots && withBots),
    !invitedTo && kind.hasBots && kind.isScript && hideBotsIfRefused({ kind: kind.id }, withBots),
    html("div", { class: "field-and-button setup-room" }, html("label", { class: "field" }, "Room", room), withFriends,
      html("p", { class: "muted" }, "Friends who enter the same room sit at your table. The first one in sets it up.")));
}
