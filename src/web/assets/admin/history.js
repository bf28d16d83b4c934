// The list of the admin's acts.

import { html } from "../lib/dom.js";
import { capitalized, counted, localTime } from "../lib/words.js";
import { createList } from "./shared/list.js";
import { card } from "./shared/parts.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @type {Record<string, string>} The words for each act on a player, with `_` in place of the names. */
const PLAYER_ACTS = {
  "ban player": "Banned _",
  "unban player": "Lifted the ban on _",
  "rename player": "Renamed _",
  "lock name": "Locked the name of _",
  "unlock name": "Unlocked the name of _",
  "mark player as a program": "Marked _ as a bot",
  "mark player as a person": "Marked _ as a person",
  "create player": "Added _",
  "reset token": "Gave _ a new token",
  "export player": "Exported the data of _",
  "erase player": "Erased _",
  "purge player": "Purged _",
};

/** @type {Record<string, string>} The words for each other act, with `_` in place of the id. */
const OTHER_ACTS = {
  "arrange game": "Began the game _",
  "strike game": "Struck the game _ from the leaderboards",
  "delete game": "Deleted the game _",
  "delete pack": "Deleted the pack _",
  "create contest": "Made the contest _",
  "change contest": "Changed the contest _",
  "delete contest": "Deleted the contest _",
  "upload rules": "Uploaded the rules of _",
  "retire kind": "Retired _",
  "upload file": "Uploaded _",
  "delete file": "Deleted the file _",
};

/**
 * Links to the players of an act, and counts those who are erased or beyond the first few.
 * @param {Schemas["AdminAct"]} act
 */
function drawPlayers({ subjects, count }) {
  const links = subjects.flatMap(({ id, name }) => (name ? [html("a", { href: `#players/${id}` }, html("bdi", {}, name))] : []));
  if (links.length === 0) return [count > 1 ? counted(count, "player") : "a player who is gone"];
  const more = count > links.length && ` and ${(count - links.length).toLocaleString("en")} more`;
  return [...links.flatMap((link, index) => [index > 0 && ", ", link]), more];
}

/** @param {Schemas["AdminAct"]} entry */
function drawAct(entry) {
  const { act, at, subjects } = entry;
  const [before, after] = (PLAYER_ACTS[act] ?? OTHER_ACTS[act] ?? `${capitalized(act)} _`).split("_");
  const subject = act in PLAYER_ACTS ? drawPlayers(entry) : [html("code", {}, subjects[0].id)];
  return html("li", {}, html("div", { class: "admin-subject" }, before, ...subject, after),
    html("time", { class: "muted", datetime: at }, localTime(at)));
}

export function createHistory() {
  const list = createList("/v1/admin/acts", drawAct, "Nothing yet. Each ban, deletion or other change that you make will be listed here.");
  list.load();
  return [card(html("h2", {}, "What the admin has done"), list.element)];
}
