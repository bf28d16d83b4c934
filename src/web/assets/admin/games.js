// Finding games, taking them off the leaderboards, and deleting them.

import { html } from "../lib/dom.js";
import { problemOf } from "../lib/problem.js";
import { counted, localTime } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { admin, adminItems } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, filledIn, idIn, markGone, row } from "./shared/parts.js";
/** @import { Game } from "../turnkeep/index.js" */

const FRESH_TRY = "Its contest is still open, so its player gets a fresh try at this deal. Striking a finished game gives none.";
const FRESH_PAIRING = "Its contest is still open, so the two play this game again. A finished game that you strike counts for neither.";

/** @param {Game} game */
function describe({ players, outcome, status, score, move_count, updated_at }) {
  const names = players.flatMap(({ name }, index) => [index > 0 && ", ", html("bdi", {}, name)]);
  const facts = [outcome ?? status, score !== null && `score ${score.toLocaleString("en")}`, counted(move_count, "move"),
    localTime(updated_at)];
  return [...names, names.length > 0 && " · ", facts.filter(Boolean).join(" · ")];
}

/**
 * @param {string} id
 * @param {Game | null} game The game, or null if the server cannot load it.
 * @param {Set<string>} openContests
 */
function drawGame(id, game, openContests) {
  const outcome = createOutcome();

  async function strike() {
    if (!(await confirm("Strike this game?", "It leaves the leaderboards for good, and can still be replayed.", "Strike"))) return;
    await admin("DELETE", `/v1/admin/games/${id}/entries`);
    return "It is off the leaderboards.";
  }

  async function remove() {
    const contest = game?.contest && (await admin("GET", `/v1/contests/${game.contest.id}`));
    const retry = contest?.status === "open" ? (game?.contest?.deal ? FRESH_TRY : FRESH_PAIRING) : "";
    const cost = `It is gone for good, with its replay and its places on the leaderboards. ${retry}`;
    if (!(await confirm("Delete this game?", cost, "Delete"))) return;
    await admin("DELETE", `/v1/admin/games/${id}`);
    markGone(item, "The game is deleted.");
  }

  // A game's own page does not have the admin's token, and so shows nothing of a deal while its contest is open.
  async function showBoard() {
    [board.textContent] = String(await admin("GET", `/v1/games/${id}?format=text`, undefined, { as: "text" })).split(`id: ${id}`);
    if (!board.isConnected) item.append(board);
  }

  const board = html("pre", { tabindex: 0 });
  const isSealed = game?.contest?.deal && openContests.has(game.contest.id);
  const item = row(
    [isSealed ? html("b", {}, game.kind) : game ? html("a", { href: `/games/${id}` }, game.kind) : "A game that cannot be loaded",
      game?.contest && html("span", { class: "badge" }, game.contest.id)],
    game ? describe(game) : [id],
    [isSealed && outcome.button("Show the board", showBoard), game?.status === "finished" && outcome.button("Strike", strike),
      outcome.button("Delete", remove, { class: "danger" })],
    outcome,
  );
  return item;
}

/** @param {string} [player] The id of the only player whose games to list. */
export function createGames(player) {
  const outcome = createOutcome();
  const address = exactInput({ required: true });
  const found = html("ul", { class: "admin-rows" });
  /** @type {Set<string>} */
  let openContests = new Set();
  const list = createList("/v1/games", (game) => drawGame(game.id, game, openContests), "No games.");

  async function find() {
    found.replaceChildren();
    const id = idIn(address.value);
    if (!id) throw new InputError("That holds no game's id. Paste the address of the game's page.");
    const game = await admin("GET", `/v1/games/${id}`).catch((error) => {
      if (problemOf(error)?.status === 500) return null;
      throw error;
    });
    found.replaceChildren(drawGame(id, game, openContests));
  }

  // If the contests cannot be fetched, the list still loads, or says why it cannot.
  adminItems("/v1/contests", { status: "open" }).then((open) => (openContests = new Set(open.map(({ id }) => id))), () => {})
    .then(() => list.load(filledIn({ player })));
  return [
    card(outcome.form("fields", find, field("A game's address or id", address), html("button", { class: "primary" }, "Find")),
      outcome.element, found),
    card(html("h2", {}, player ? "This player's games" : "The newest games"), list.element),
  ];
}
