// One contest: changing, closing and deleting it.

import { html, isolated } from "../lib/dom.js";
import { counted, localTime } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { choice, createOutcome, field } from "../ui/forms.js";
import { admin } from "./shared/client.js";
import { createEntrants } from "./entrants.js";
import { ALLOW_HELP, card, ENTRY_CHOICES, filledIn, readTime, select, timeInput } from "./shared/parts.js";
import { forgetRoster } from "./shared/roster.js";
/** @import { Schemas } from "../turnkeep/index.js" */
/** @import { Outcome } from "../ui/forms.js" */

/** @type {Record<string, string>} */
const ENTRY = { open: "open to anyone", signed_in: "for those signed in", listed: "for listed players" };

/** @param {Schemas["Contest"]} contest */
export function describeContest({ kind, format, deals, entry, repeat, turns_over_at, status, opens_at, closes_at }) {
  const time = status === "upcoming"
    ? `opens ${localTime(opens_at)}`
    : `${status === "open" ? "closes" : "closed"} ${localTime(closes_at)}`;
  const games = format === "deals" ? counted(deals, "deal") : `round robin, ${counted(deals, "game")} each way`;
  return [kind, games, ENTRY[entry], repeat && `every ${repeat} from ${turns_over_at} UTC`, time].filter(Boolean).join(" · ");
}

/**
 * @param {Schemas["Contest"]} contest
 * @param {Outcome} outcome
 * @param {(changes: object) => Promise<string>} change
 */
function createChangeForm(contest, outcome, change) {
  const name = html("input", { value: contest.name, required: true });
  const closes = timeInput(contest.closes_at);
  const shownDeadline = closes.value;
  const assists = html("input", { type: "checkbox", checked: contest.assists });
  const entry = select({ "": "The same as set before", ...ENTRY_CHOICES });
  // The field has no seconds, so a deadline that was left alone is not sent back.
  const save = () => change({
    assists: assists.checked,
    ...filledIn({ name: name.value.trim(), entry: entry.value, closes_at: closes.value === shownDeadline ? null : readTime(closes) }),
  });
  return outcome.form("stack", save,
    html("div", { class: "fields" }, field("Name", name),
      contest.repeat ? field(`Who may enter from the next ${contest.repeat}`, entry) : field("Closes", closes)),
    contest.entry === "listed" && html("div", {}, choice(ALLOW_HELP, assists)), html("p", {}, html("button", {}, "Save")));
}

/** @param {string} id */
export function createContestPanel(id) {
  const outcome = createOutcome();
  const panel = html("div", { class: "stack" }, card(outcome.element));

  /** @param {Schemas["Contest"]} contest */
  function draw(contest) {
    const { series, name, status, repeat, leaderboard } = contest;
    const path = /** @type {const} */ (`/v1/admin/contests/${series}`);

    /** @param {object} changes */
    async function change(changes) {
      await admin("PATCH", path, changes);
      await load();
      return "Saved.";
    }

    async function close() {
      const effect = contest.format === "deals"
        ? "Unfinished games count as they stand, and every game becomes public."
        : "Games under way go on. One that was never begun goes to whichever of the two has played more.";
      const cost = `${effect} It cannot be opened again.`;
      if (await confirm(`Close ${isolated(name)} now?`, cost, "Close it")) await change({ closes_at: "now" });
    }

    async function remove() {
      const repeats = repeat ? `, those of every past ${repeat} too, and it does not come again` : "";
      const cost = `Its standings and games are gone for good${repeats}. Its players stay.`;
      if (!(await confirm(`Delete ${isolated(name)}?`, cost, "Delete"))) return;
      await admin("DELETE", path);
      forgetRoster(series);
      location.hash = "contests";
    }

    panel.replaceChildren(
      card(
        html("div", { class: "row" }, html("h2", {}, html("bdi", {}, name)), html("span", { class: "badge" }, status)),
        html("p", { class: "muted" }, describeContest(contest)),
        html("p", { class: "admin-links" }, html("a", { href: `/contests/${contest.id}` }, "Its page"),
          html("a", { href: `/v1/leaderboards/${leaderboard}?format=csv&limit=all`, download: `${contest.id}.csv` }, "Standings as CSV")),
        status !== "closed" && createChangeForm(contest, outcome, change),
        html("div", { class: "row" }, status === "open" && !repeat && outcome.button("Close now", close),
          outcome.button("Delete", remove, { class: "danger" })),
        outcome.element,
      ),
      ...(contest.entry === "listed" ? createEntrants(contest) : []),
    );
  }

  async function load() {
    draw(await admin("GET", `/v1/contests/${id}`));
  }

  outcome.run(load);
  return panel;
}
