// The forms that put players on a contest's list: new ones from pasted names, and those who exist.

import { html, isolated } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { choice, exactInput, field, InputError } from "../ui/forms.js";
import { admin, adminItems } from "./shared/client.js";
import { createNamesField } from "./name-columns.js";
import { idIn } from "./shared/parts.js";
import { changeEntrants, newNames, rosterOf, saveRoster } from "./shared/roster.js";
/** @import { Outcome } from "../ui/forms.js" */

/**
 * The functions of the table of entrants that the forms call.
 * @typedef {object} Table
 * @property {() => string[]} names Gives the names of the entrants who are listed already.
 * @property {() => number} room Gives the most names that can be added at once.
 * @property {() => Promise<void>} complete Enters the roster's new lines, and shows them.
 * @property {() => Promise<void>} load
 */

const PREVIEWED_NAMES = 3;

/**
 * Creates the fields for pasted names, with a preview of the players that they make.
 * @param {() => string[]} known Gives the names of the entrants who are listed already.
 */
export function createPastedNames(known) {
  const list = createNamesField(showPreview);
  const preview = html("p", { class: "muted", role: "status" });
  const [bot, locked] = [html("input", { type: "checkbox" }), html("input", { type: "checkbox", checked: true })];

  function showPreview() {
    const rows = list.names();
    const pasted = rows.filter(Boolean);
    const names = newNames(pasted, known());
    const some = [...names.slice(0, PREVIEWED_NAMES).map(isolated), ...(names.length > PREVIEWED_NAMES ? ["…"] : [])].join(" · ");
    preview.textContent = rows.length === 0 ? "Paste the names, or whole rows of a spreadsheet." : [
      counted(names.length, "new name"),
      some && `: ${some}`,
      names.length < pasted.length ? ` (${pasted.length - names.length} on the list already)` : "",
      pasted.length < rows.length
        ? `. ${counted(rows.length - pasted.length, "row")} without a name: an e-mail address is never used as one.`
        : "",
    ].join("");
  }

  showPreview();
  return {
    elements: [...list.elements, preview,
      html("div", {}, choice("They cannot change their names", locked), choice("They enter programs, so mark them as bots", bot))],
    /** Gives a roster's line for each new name. */
    lines: () =>
      newNames(list.names().filter(Boolean), known()).map((listed) => ({ listed,
        settings: { bot: bot.checked, name_locked: locked.checked } })
      ),
    clear: list.clear,
  };
}

/**
 * @param {string} series
 * @param {Outcome} outcome
 * @param {Table} table
 */
function createNamesForm(series, outcome, table) {
  const pasted = createPastedNames(table.names);

  async function submit() {
    await table.load();
    const lines = pasted.lines();
    if (lines.length === 0) throw new InputError("There is no new name to add.");
    if (lines.length > table.room()) throw new InputError(`There is room for at most ${counted(table.room(), "name")} at a time.`);
    saveRoster(series, [...rosterOf(series), ...lines]);
    pasted.clear();
    await table.complete();
    return `Added ${counted(lines.length, "player")}.`;
  }

  return outcome.form("stack", submit, ...pasted.elements, html("p", {}, html("button", { class: "primary" }, "Make their tokens")));
}

/** @param {string} [except] The series to leave out of the options for the contests that have a list. */
export async function listedContests(except) {
  const others = (await adminItems("/v1/contests")).filter(({ entry, series }) => entry === "listed" && series !== except);
  return [...new Map(others.map(({ series, name }) => [series, name]))].map(([value, name]) => html("option", { value }, name));
}

/**
 * Finds the id of the player who has a name or an id.
 * @param {string} text
 * @returns {Promise<string>}
 */
async function findPlayer(text) {
  const id = idIn(text);
  if (id) return (await admin("GET", `/v1/players/${id}`)).id;
  const matches = (await adminItems("/v1/admin/players", { name: text })).filter(({ name }) => name.toLowerCase() === text.toLowerCase());
  if (matches.length === 0) throw new InputError(`No player is called ${isolated(text)}.`);
  return matches[0].id;
}

/**
 * @param {string} series
 * @param {Outcome} outcome
 * @param {Table} table
 */
function createExistingForms(series, outcome, table) {
  const player = exactInput({ required: true, pattern: ".*\\S.*" });
  const contest = html("select", { required: true });

  /** @param {string[]} added */
  async function add(added) {
    await changeEntrants(series, (ids) => [...ids, ...added]);
    await table.load();
    player.value = "";
  }

  async function listContests() {
    contest.replaceChildren(...(await listedContests(series)));
    copying.hidden = contest.length === 0;
  }

  const copy = async () => add((await admin("GET", `/v1/contests/${contest.value}`)).entrants ?? []);
  const copying = outcome.form("fields", copy, field("Everyone from another contest", contest), html("button", {}, "Add them"));
  copying.hidden = true;
  return html("details", { ontoggle: (event) => event.newState === "open" && outcome.run(listContests) },
    html("summary", {}, "Players who have a token already"),
    html("div", { class: "stack" },
      outcome.form("fields", async () => add([await findPlayer(player.value.trim())]), field("A player's name or id", player),
        html("button", {}, "Add")), copying));
}

/**
 * @param {string} series
 * @param {Outcome} outcome
 * @param {Table} table
 */
export function createEntrantForms(series, outcome, table) {
  return [html("h2", {}, "Add entrants"), createNamesForm(series, outcome, table), createExistingForms(series, outcome, table)];
}
