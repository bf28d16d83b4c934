// Finding players, and banning or purging many at once.

import { html } from "../lib/dom.js";
import { createOutcome, exactInput, field } from "../lib/forms.js";
import { counted } from "../lib/words.js";
import { confirm } from "../table/dialogs.js";
import { admin, allItems } from "./client.js";
import { createList } from "./list.js";
import { card, filledIn, readTime, timeInput } from "./parts.js";
import { drawPlayer } from "./player.js";

/** The most that the server takes in one request is 1,000. Fewer answer sooner, and so show progress. */
const BULK_SIZE = 200;

const BULK_ACTIONS = {
  ban: { verb: "Ban", done: "Banned", cost: "They cannot play, and their names, ranks and packs are hidden, until each ban is lifted." },
  purge: { verb: "Purge", done: "Purged", cost: "They are erased for good, with their one-player games and their packs." },
};

export function createPlayers() {
  const outcome = createOutcome();
  const [name, after, before] = [exactInput({ type: "search" }), timeInput(), timeInput()];
  const list = createList("/v1/admin/players", (player) => drawPlayer(player, createCheckbox(player)), "No player matches.");
  const tally = html("b", {});
  const actions = html("div", { class: "row admin-bulk" }, tally,
    outcome.button("Ban", () => applyToSelected("ban"), { "aria-label": "Ban the selected" }),
    outcome.button("Purge", () => applyToSelected("purge"), { class: "danger", "aria-label": "Purge the selected" }),
    outcome.button("Clear", () => select([])));
  /** @type {Set<string>} */
  let selected = new Set();
  /** @type {Record<string, string>} */
  let query = {};

  /** @param {Iterable<string>} ids */
  function select(ids) {
    selected = new Set(ids);
    tally.textContent = `${selected.size.toLocaleString("en")} selected`;
    actions.hidden = selected.size === 0;
    for (const box of list.element.querySelectorAll("input")) {
      if (box.name === "selected") box.checked = selected.has(box.value);
    }
  }

  /** @param {import("./player.js").Player} player */
  function createCheckbox({ id, name }) {
    const onchange = () => select(selected.has(id) ? [...selected].filter((other) => other !== id) : [...selected, id]);
    return html("input", { type: "checkbox", name: "selected", value: id, checked: selected.has(id), "aria-label": `Select ${name}`, onchange });
  }

  function find() {
    query = filledIn({ name: name.value.trim(), created_after: readTime(after), created_before: readTime(before) });
    select([]);
    list.load(query);
  }

  async function selectAll() {
    select((await allItems("/v1/admin/players", query)).map(({ id }) => id));
  }

  /**
   * After a failure, those who are left stay selected.
   * @param {keyof typeof BULK_ACTIONS} action
   */
  async function applyToSelected(action) {
    const { verb, done, cost } = BULK_ACTIONS[action];
    const ids = [...selected];
    if (!(await confirm(`${verb} ${counted(ids.length, "player")}?`, cost, verb))) return;
    let count = 0;
    try {
      while (ids.length > 0) {
        count += (await admin("POST", "/v1/admin/players/bulk", { ids: ids.splice(0, BULK_SIZE), action })).done.length;
        select(ids);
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
    outcome.element, list.element, actions)];
}
