// Finding games, taking them off the leaderboards, and deleting them.

import { html } from "../lib/dom.js";
import { problemOf } from "../lib/problem.js";
import { counted, localTime } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { admin } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, filledIn, idIn, markGone, row } from "./shared/parts.js";
/** @import { Game } from "../turnkeep/index.js" */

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
 */
function drawGame(id, game) {
  const outcome = createOutcome();

  async function strike() {
    if (!(await confirm("Strike this game?", "It leaves the leaderboards for good, and can still be replayed.", "Strike"))) return;
    await admin("DELETE", `/v1/admin/games/${id}/entries`);
    return "It is off the leaderboards.";
  }

  async function remove() {
    if (!(await confirm("Delete this game?", "It is gone for good, with its replay and its places on the leaderboards.", "Delete"))) return;
    await admin("DELETE", `/v1/admin/games/${id}`);
    markGone(item, "The game is deleted.");
  }

  const item = row(
    [game ? html("a", { href: `/games/${id}` }, game.kind) : "A game that cannot be loaded",
      game?.contest && html("span", { class: "badge" }, game.contest.id)],
    game ? describe(game) : [id],
    [game?.status === "finished" && outcome.button("Strike", strike), outcome.button("Delete", remove, { class: "danger" })],
    outcome,
  );
  return item;
}

/** @param {string} [player] The id of the only player whose games to list. */
export function createGames(player) {
  const outcome = createOutcome();
  const address = exactInput({ required: true });
  const found = html("ul", { class: "admin-rows" });
  const list = createList("/v1/games", (game) => drawGame(game.id, game), "No games.");

  async function find() {
    found.replaceChildren();
    const id = idIn(address.value);
    if (!id) throw new InputError("That holds no game's id. Paste the address of the game's page.");
    const game = await admin("GET", `/v1/games/${id}`).catch((error) => {
      if (problemOf(error)?.status === 500) return null;
      throw error;
    });
    found.replaceChildren(drawGame(id, game));
  }

  list.load(filledIn({ player }));
  return [
    card(outcome.form("fields", find, field("A game's address or id", address), html("button", { class: "primary" }, "Find")),
      outcome.element, found),
    card(html("h2", {}, player ? "This player's games" : "The newest games"), list.element),
  ];
}
