// Finding players, and banning, unbanning or purging many at once.

import { html, isolated } from "../lib/dom.js";
import { counted, localTime, series } from "../lib/words.js";
import { openDialog } from "../ui/dialogs.js";
import { createOutcome, exactInput, field } from "../ui/forms.js";
import { admin, adminItems } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, filledIn, readTime, timeInput } from "./shared/parts.js";
import { drawPlayer } from "./player.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** How many players one bulk request names. The server takes 1,000, but fewer answer sooner, and so show progress. */
const BULK_SIZE = 200;

/** How many of the selected players a question names. */
const NAMED = 12;

const BULK_ACTIONS = {
  ban: { verb: "Ban", done: "Banned", cost: "They cannot play, and their names, ranks and packs are hidden, until each ban is lifted." },
  unban: { verb: "Unban", done: "Unbanned", cost: "They can play again, and their names, ranks and packs come back." },
  purge: { verb: "Purge", done: "Purged", cost: "They are erased for good, with their one-player games and their packs." },
};

/** @typedef {Pick<Schemas["Account"], "id" | "name">} Named */

/**
 * Describes a filter of players, in words that follow "all players".
 * @param {Record<string, string>} query
 */
function describe({ name, created_after, created_before }) {
  const terms = [
    name && `whose name begins with “${name}”`,
    created_after && `who joined after ${localTime(created_after)}`,
    created_before && `who joined before ${localTime(created_before)}`,
  ];
  return series(terms.filter(Boolean)) || "on this site";
}

export function createPlayers() {
  const outcome = createOutcome();
  const [name, after, before] = [exactInput({ type: "search" }), timeInput(), timeInput()];
  const list = createList("/v1/admin/players", (player) => drawPlayer(player, createCheckbox(player)), "No player matches.");
  const tally = html("b", {});
  const actions = html("div", { class: "row admin-bulk" }, tally,
    outcome.button("Ban", () => applyToSelected("ban"), { "aria-label": "Ban the selected" }),
    outcome.button("Unban", () => applyToSelected("unban"), { "aria-label": "Unban the selected" }),
    outcome.button("Purge", () => applyToSelected("purge"), { class: "danger", "aria-label": "Purge the selected" }),
    outcome.button("Clear", () => select([])));
  /** @type {Map<string, Named>} The selected players, by id. */
  let selected = new Map();
  /** @type {string | undefined} The filter of "Select all that match" in words, until the selection is changed. */
  let scope;

  /** @param {Named[]} players */
  function select(players) {
    selected = new Map(players.map((player) => [player.id, player]));
    scope = undefined;
    tally.textContent = `${selected.size.toLocaleString("en")} selected`;
    actions.hidden = selected.size === 0;
    for (const box of list.element.querySelectorAll("input")) {
      if (box.name === "selected") box.checked = selected.has(box.value);
    }
  }

  /** @param {Named} player */
  function createCheckbox(player) {
    const { id, name } = player;
    const onchange = () => select([...selected.values()].filter((other) => other.id !== id).concat(selected.has(id) ? [] : player));
    return html("input", { type: "checkbox", name: "selected", value: id, checked: selected.has(id), "aria-label": `Select ${name}`,
      onchange });
  }

  /** Lists the players whom the search fields match, and gives that filter. */
  function find() {
    const query = filledIn({ name: name.value.trim(), created_after: readTime(after), created_before: readTime(before) });
    select([]);
    list.load(query);
    return query;
  }

  async function selectAll() {
    const query = find();
    select(await adminItems("/v1/admin/players", query));
    scope = describe(query);
  }

  /**
   * Bans, unbans or purges the selected players. After a failure, those who are left stay selected.
   * @param {keyof typeof BULK_ACTIONS} action
   */
  async function applyToSelected(action) {
    const { verb, done, cost } = BULK_ACTIONS[action];
    const players = [...selected.values()];
    const who = html("p", {}, scope && html("b", {}, `All players ${scope}: `), series(players.map(({ name }) => isolated(name)), NAMED),
      ".");
    if (!(await openDialog(`${verb} ${counted(players.length, "player")}?`, [who, html("p", {}, cost)], verb))) return;
    let count = 0;
    try {
      while (players.length > 0) {
        const ids = players.splice(0, BULK_SIZE).map(({ id }) => id);
        count += (await admin("POST", "/v1/admin/players/bulk", { ids, action })).done.length;
        select(players);
        outcome.say(`${done} ${count.toLocaleString("en")} so far…`);
      }
    } finally {
      await list.load();
    }
    return `${done} ${counted(count, "player")}.`;
  }

  find();
  return [card(
    outcome.form("stack", find,
      html("div", { class: "fields" }, field("Name begins with", name), html("button", { class: "primary" }, "Find")),
      html("details", {}, html("summary", {}, "By when they joined"),
        html("div", { class: "fields" }, field("Joined after", after), field("Joined before", before)))),
    html("p", {}, outcome.button("Select all that match", selectAll)),
    outcome.element,
    list.element,
    actions,
  )];
}
