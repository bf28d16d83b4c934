// Finding players, and banning, unbanning or purging many at once.

import { html, isolated } from "../lib/dom.js";
import { counted, localTime, series } from "../lib/words.js";
import { openDialog } from "../ui/dialogs.js";
import { createOutcome, exactInput, field } from "../ui/forms.js";
import { admin, adminItems } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, filledIn, idIn, readTime, select as dropdown, timeInput } from "./shared/parts.js";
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
function describe({ search, banned, created_after, created_before }) {
  const terms = [
    search && (idIn(search) ? "with that id" : `with “${isolated(search)}” in their name`),
    banned && `who are ${banned === "true" ? "" : "not "}banned`,
    created_after && `who joined after ${localTime(created_after)}`,
    created_before && `who joined before ${localTime(created_before)}`,
  ];
  return terms.filter(Boolean).join(", ") || "on this site";
}

/** @param {string} [id] The id of a player to look for at once. */
export function createPlayers(id) {
  const outcome = createOutcome();
  const [search, after, before] = [exactInput({ type: "search", maxlength: 200, value: id }), timeInput(), timeInput()];
  const banned = dropdown({ "": "Everyone", true: "Banned", false: "Not banned" });
  banned.addEventListener("change", () => outcome.run(find));
  const matches = html("p", { class: "muted", role: "status" });
  const found = html("div", { class: "row spread" }, matches, outcome.button("Select all that match", selectAll));
  const list = createList("/v1/admin/players", (player) => drawPlayer(player, createCheckbox(player)), "No player matches.", showCount);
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
    const query = filledIn({ search: idIn(search.value) ?? search.value.trim(), banned: banned.value, created_after: readTime(after),
      created_before: readTime(before) });
    matches.textContent = "";
    found.hidden = false;
    select([]);
    list.load({ ...query, count: "true" });
    return query;
  }

  /** @type {(total: number, query: Record<string, string>) => void} */
  function showCount(total, query) {
    matches.textContent = `${counted(total, "player")} ${describe(query)}`;
    found.hidden = total === 0;
  }

  /** Drops the join times when they are folded away, so that nothing filters unseen. */
  function dropTimes() {
    if (!after.value && !before.value) return;
    after.value = before.value = "";
    find();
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
      html("div", { class: "fields" }, field("Any part of a name, or an id", search), field("Show", banned),
        html("button", { class: "primary" }, "Find")),
      html("details", { ontoggle: (event) => event.newState === "closed" && dropTimes() }, html("summary", {}, "By when they joined"),
        html("div", { class: "fields" }, field("Joined after", after), field("Joined before", before)))),
    found,
    outcome.element,
    list.element,
    actions,
  )];
}
