// The form for taking a seat in a room.

import { call, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { kind } from "./kind.js";
import { createOptionFields } from "./option-fields.js";

/** @typedef {import("./option-fields.js").OptionSchema} OptionSchema */

/** Rooms have no password, so the one suggested is hard to hit upon. */
function freshRoom() {
  const [number] = crypto.getRandomValues(new Uint32Array(1));
  return `table-${number.toString(36).slice(-5)}`;
}

/** @param {string} room */
async function hasTable(room) {
  try {
    const { items } = await call("GET", `/v1/games?${new URLSearchParams({ room, limit: "1" })}`);
    return items.length > 0 && items[0].status !== "finished";
  } catch {
    // Joining will meet the same trouble, and the page explains it then.
    return false;
  }
}

/**
 * The number of players as a list to choose from, unless there is only one choice.
 * @param {OptionSchema} players
 * @returns {Record<string, OptionSchema>}
 */
function sizeChoice(players) {
  const { minimum = 2, maximum = minimum } = players;
  const sizes = Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index);
  return sizes.length > 1 ? { players: { ...players, enum: sizes } } : {};
}

/**
 * @param {(request: import("../lib/types.js").NewGame) => void} start
 * @param {import("../lib/types.js").Game | null} current
 * @param {Record<string, OptionSchema>} [schemas]
 */
export function createRoomForm(start, current, { players, ...others } = kind.options) {
  const invitedTo = new URLSearchParams(location.search).get("room");
  const name = html("input", { name: "name", value: me()?.name, maxlength: 32, autocomplete: "nickname" });
  const room = html("input", {
    name: "room", value: invitedTo ?? current?.room ?? freshRoom(), required: true, minlength: 3, maxlength: 15,
    autocomplete: "off", autocapitalize: "none", spellcheck: "false",
  });
  const options = createOptionFields({ ...sizeChoice(players), ...others }, current?.options);

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const request = { room: room.value.trim(), name: name.value.trim() || undefined };
    // A guest cannot know the options of the host's table, and wrong ones would be refused.
    start({ ...request, options: (await hasTable(request.room)) ? {} : options.read() });
  }

  return html("form", { class: "stack", onsubmit },
    html("label", { class: "field" }, "Your name", name),
    html("div", { class: "option-fields" }, html("label", { class: "field" }, "Room", room), ...options.labels),
    html("p", { class: "muted" }, "Friends who enter the same room sit at your table. The first one in sets it up."),
    html("button", { class: "primary" }, "Join the room"));
}
