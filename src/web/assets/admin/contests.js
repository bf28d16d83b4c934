// The admin's list of contests.

import { html } from "../lib/dom.js";
import { createContestPanel, describeContest } from "./contest.js";
import { createList } from "./shared/list.js";
import { createContestForm } from "./new-contest.js";
import { card, row } from "./shared/parts.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @param {Schemas["Contest"]} contest */
function drawContest(contest) {
  return row(
    [html("a", { href: `#contests/${contest.id}` }, html("bdi", {}, contest.name)), html("span", { class: "badge" }, contest.status)],
    [describeContest(contest)],
    [],
  );
}

/** @param {string} [id] The id of one contest to show in place of the list. */
export function createContests(id) {
  if (id) return [createContestPanel(id)];
  const list = createList("/v1/contests", drawContest, "There are no contests.");
  list.load();
  return [card(html("details", {}, html("summary", {}, "Make a contest"), createContestForm())),
    card(html("h2", {}, "Contests"), list.element)];
}
