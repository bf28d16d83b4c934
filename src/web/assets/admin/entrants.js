// A listed contest's entrants, and the table of their tokens.

import { call } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome } from "../ui/forms.js";
import { saveFile } from "../ui/save.js";
import { createEntrantForms } from "./add-entrants.js";
import { admin, adminItems } from "./shared/client.js";
import { addressField, linkFor, showHandouts } from "./handouts.js";
import { card, MOST_PAIRED } from "./shared/parts.js";
import { askForNewToken } from "./player.js";
import { changeEntrants, completeRoster, knownLines, replaceTokenInRosters, rosterOf, saveRoster } from "./shared/roster.js";
import { writeCsv } from "./shared/spreadsheet.js";
/** @import { Schemas } from "../turnkeep/index.js" */
/** @import { Line } from "./shared/roster.js" */

/** @typedef {Line & {id: string, name: string}} Entrant */

const REQUESTS_AT_ONCE = 20;
const MOST_NAMES_AT_ONCE = 1000;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Promise<unknown>} request
 */
async function forEachInBatches(items, request) {
  for (let start = 0; start < items.length; start += REQUESTS_AT_ONCE) {
    await Promise.all(items.slice(start, start + REQUESTS_AT_ONCE).map(request));
  }
}

/**
 * Forgets the tokens that another tab, or their player, has replaced.
 * @param {Line[]} lines
 */
function forgetRevokedTokens(lines) {
  return forEachInBatches(lines.filter(({ token }) => token),
    ({ id = "", token }) =>
      call("GET", "/v1/players/me", undefined, { token }).catch((error) => {
        if (!isRefusal(error, "unauthorized")) throw error;
        replaceTokenInRosters(id, undefined);
      }));
}

/**
 * @param {string} series
 * @returns {Promise<Entrant[]>}
 */
async function fetchEntrants(series) {
  const contest = await admin("GET", `/v1/contests/${series}`);
  const ids = contest.entrants ?? [];
  const lines = knownLines(series);
  await forgetRevokedTokens(ids.flatMap((id) => lines.get(id) ?? []));
  /** @type {Map<string, string>} The entrants' names by id. The standings have nearly all of them. */
  const names = new Map((await adminItems(`/v1/leaderboards/${contest.leaderboard}`)).map(({ player }) => [player.id, player.name]));
  await forEachInBatches(ids.filter((id) => !names.has(id)),
    (id) =>
      admin("GET", `/v1/players/${id}`).then(({ name }) => names.set(id, name), (error) => {
        // The player has been erased.
        if (!isRefusal(error, "not_found")) throw error;
      }));
  const entrants = ids.flatMap((id) => {
    const name = names.get(id);
    return name === undefined ? [] : [{ listed: name, ...lines.get(id), id, name }];
  });
  return entrants.sort((a, b) => a.listed.localeCompare(b.listed) || a.name.localeCompare(b.name));
}

/** @param {Schemas["Contest"]} contest */
export function createEntrants(contest) {
  const { series, status, format } = contest;
  const outcome = createOutcome();
  const heading = html("h2", {}, "Entrants");
  const place = html("div", { class: "stack" });
  const unfinished = html("p", { class: "row", hidden: true });
  /** @type {Entrant[]} */
  let entrants = [];

  /** @param {Entrant} entrant */
  async function replaceToken(entrant) {
    const token = await askForNewToken(entrant);
    if (!token) return;
    saveRoster(series, [...rosterOf(series).filter(({ id }) => id !== entrant.id), { ...entrant, token, isEntered: true }]);
    await load();
  }

  /** @param {Entrant} entrant */
  async function remove({ id, name }) {
    const cost = format === "deals"
      ? "They can begin no more deals. The player and their games stay."
      : "Someone who has begun a game stays on the list. To stop them from playing, ban them.";
    if (!(await confirm(`Take ${isolated(name)} off the list?`, cost, "Remove"))) return;
    await changeEntrants(series, (ids) => ids.filter((other) => other !== id));
    saveRoster(series, rosterOf(series).filter((line) => line.id !== id));
    await load();
  }

  /** @param {Entrant} entrant */
  function drawEntrant(entrant) {
    const { listed, name, token, note } = entrant;
    return html("tr", {},
      html("th", { scope: "row" }, html("bdi", {}, name),
        listed !== name && html("div", { class: "muted" }, "Listed as ", html("bdi", {}, listed), note && `. ${note}.`)),
      html("td", {}, token ? html("code", {}, token) : html("span", { class: "muted" }, "Not in this tab")),
      html("td", {},
        html("div", { class: "row" },
          token && outcome.button("Link", () => showHandouts(contest, [entrant]), { "aria-label": `Link for ${name}` }),
          outcome.button("New token", () => replaceToken(entrant), { "aria-label": `New token for ${name}` }),
          status !== "closed" && outcome.button("Remove", () => remove(entrant), { "aria-label": `Remove ${name}` }))));
  }

  async function saveTokens() {
    await load();
    const rows = entrants.map(({ listed, name, id, token }) => [listed, name, id, token ?? "", token ? linkFor(series, token) : ""]);
    saveFile(`${series}-tokens.csv`,
      new Blob([writeCsv([["listed_as", "name", "player_id", "token", "link"], ...rows])], { type: "text/csv" }));
  }

  function showUnfinished() {
    const count = rosterOf(series).filter(({ isEntered }) => !isEntered).length;
    unfinished.hidden = count === 0 || status === "closed";
    unfinished.replaceChildren(`${counted(count, "name")} not entered yet.`,
      outcome.button("Enter the rest", complete, { class: "primary" }));
  }

  async function load() {
    showUnfinished();
    entrants = await fetchEntrants(series);
    heading.textContent = counted(entrants.length, "entrant");
    const headings = [html("th", { scope: "col" }, "Player"), html("th", { scope: "col" }, "Token"), html("td", {})];
    place.replaceChildren(
      entrants.length === 0 ?
        html("p", { class: "muted" }, "Nobody is on the list.") :
        html("div", { class: "stack" },
          entrants.some(({ token }) => token) &&
            html("div", { class: "stack" },
              html("p", { class: "muted" },
                "Only this tab has the tokens. An entrant opens their link, or gives their token to their program."),
              html("div", { class: "fields" }, addressField, outcome.button("Download the tokens as CSV", saveTokens, { class: "primary" }),
                outcome.button("Links and QR codes", () => showHandouts(contest, entrants)))),
          html("table", { class: "admin-entrants" }, html("thead", {}, html("tr", {}, ...headings)),
            html("tbody", {}, ...entrants.map(drawEntrant)))),
    );
  }

  async function complete() {
    unfinished.hidden = true;
    try {
      await completeRoster(series, (done, all) => outcome.say(`Making player ${done + 1} of ${all}…`));
    } finally {
      showUnfinished();
    }
    await load();
  }

  /** The names of the entrants who are on the list, or are still being entered. */
  const names = () => [...entrants, ...rosterOf(series).filter(({ isEntered }) => !isEntered)].map(({ listed }) => listed);
  const room = () => (format === "deals" ? MOST_NAMES_AT_ONCE : MOST_PAIRED - names().length);
  outcome.run(load);
  return [
    ...(status === "closed" ? [] : [card(...createEntrantForms(series, outcome, { names, room, complete, load }))]),
    card(heading, outcome.element, unfinished, place),
  ];
}
