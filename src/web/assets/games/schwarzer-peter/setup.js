// The form for taking a seat in a room.

import { call, me } from "../../lib/api.js";
import { html } from "../../lib/dom.js";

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

/** @type {NonNullable<import("../../lib/types.js").GameScript["createSetup"]>} */
export function createSetup(start, current) {
  const invitedTo = new URLSearchParams(location.search).get("room");
  const name = html("input", { name: "name", value: me()?.name, maxlength: 32, autocomplete: "nickname" });
  const room = html("input", {
    name: "room", value: invitedTo ?? current?.room ?? freshRoom(), required: true, minlength: 3, maxlength: 15,
    autocomplete: "off", autocapitalize: "none", spellcheck: "false",
  });
  const players = html("select", { name: "players" },
    ...[2, 3, 4].map((count) => html("option", { selected: count === current?.options.players }, count)));

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const request = { room: room.value.trim(), name: name.value.trim() || undefined };
    // A guest cannot know the size of the host's table, and a wrong one would be refused.
    start({ ...request, options: (await hasTable(request.room)) ? {} : { players: Number(players.value) } });
  }

  return html("form", { class: "stack", onsubmit },
    html("label", { class: "field" }, "Your name", name),
    html("div", { class: "room-setup" },
      html("label", { class: "field" }, "Room", room),
      html("label", { class: "field" }, "Players", players)),
    html("p", { class: "muted" }, "Friends who enter the same room sit at your table. The first one in sets its size."),
    html("button", { class: "primary" }, "Join the room"));
}
