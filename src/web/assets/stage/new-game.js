// Starting a game, from a form or from the game before it.

import { visit } from "../lib/address.js";
import { allItems, call, client, me, withPlayerName } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { kind } from "../table/kind.js";
import { withNotice } from "../table/notices.js";
import { button, createProblemLine } from "../table/parts.js";
import { fillWithBots, joinRoom, lastTableIn } from "../table/seating.js";
import { confirm, openDialog } from "../ui/dialogs.js";
import { costOfNewGame, hasProgress } from "./costs.js";
import { guarded, script } from "./script.js";
/** @import { NewGame } from "../lib/types.js" */
/** @import { Notice } from "../table/notices.js" */
/** @import { Game } from "../turnkeep/index.js" */

/** @param {NewGame} request */
export function createGame({ options, room, against, name }) {
  return withPlayerName(name, async () => {
    if (room) return joinRoom(room, options);
    if (against === "anyone") return client.match({ kind: kind.id, options });
    const game = await call("POST", "/v1/games", { kind: kind.id, options });
    return against === "bots" ? fillWithBots(game) : game;
  });
}

/** Fetches the visitor's games of this kind that are in play, those that they have left too. A match gives one of them again. */
async function ownActiveGames() {
  const player = me()?.id;
  return player ? allItems("/v1/games", { kind: kind.id, status: "active", player }) : [];
}

/**
 * Goes to a new game. The old one is resigned, so that its score counts and it is not resumed later.
 * That comes second, so that options which are refused cost nothing.
 * @param {NewGame} request
 * @param {Game | null} old The game to resign, as the player saw it. If it has moved on since, this throws `version_conflict`.
 * @param {Notice} [notice] What the new game's page is to say.
 */
export async function switchGame(request, old, notice) {
  const earlier = request.against === "anyone" && !request.room ? await ownActiveGames() : [];
  const game = await createGame(request);
  if (earlier.some(({ id }) => id === game.id)) return visit(withNotice(game.id, "unfinished"));
  if (old?.status === "active") {
    await client.resign(old).catch((error) => {
      if (!isRefusal(error, "version_conflict") || error.problem?.game?.status !== "finished") throw error;
    });
  }
  visit(notice ? withNotice(game.id, notice) : `/games/${game.id}`);
}

/** @param {string} level The level's id, or PACK/NUMBER. */
export const addressOfLevel = (level) => `/play/${kind.id}?${new URLSearchParams({ level })}`;

/** @param {Game} game The game to follow with one of the same options. A level that has left its pack gives way to what the pack has now. */
export async function playAfresh(game) {
  const { level } = game.level ? await client.game(game.id) : game;
  if (!level || level.pack_name) return switchGame({ options: game.options }, game);
  const successor = `${level.pack}/${level.number}`;
  await switchGame({ options: { level: successor } }, game, "corrected").catch((error) => {
    if (!isRefusal(error, "invalid")) throw error;
    // That page says that the level is gone, and leads to others.
    visit(addressOfLevel(successor));
  });
}

/**
 * Creates the game's form for a new game, with a line for the server's refusals.
 * @param {Game | null} current
 * @param {(conflict: unknown) => void} [onMovedOn] Called if the current game was not resigned, since it has changed.
 */
export function setupForm(current, onMovedOn) {
  const problem = createProblemLine();
  // The flag stays set after a success, while the next page loads.
  let isStarting = false;

  /** @param {NewGame} request */
  async function start(request) {
    if (isStarting) return;
    isStarting = true;
    try {
      await switchGame(request, current);
    } catch (error) {
      const full = request.room && isRefusal(error, "room_full") && (await lastTableIn(request.room).catch(() => null));
      if (full) return visit(withNotice(full.id, "full"));
      if (isRefusal(error, "version_conflict") && onMovedOn) return onMovedOn(error);
      problem.show(error);
      isStarting = false;
    }
  }

  const bareForm = () => button("Start", () => start({ options: {} }), { class: "primary" });
  return html("div", { class: "stack" }, guarded(() => script.createSetup?.(start, current)) ?? bareForm(), problem.element);
}

/** @param {Game} current */
export function askForOptions(current) {
  return new Promise((resolve, reject) => {
    const form = setupForm(current, (conflict) => {
      reject(conflict);
      form.closest("dialog")?.close();
    });
    openDialog("New game", [hasProgress(current) && html("p", {}, costOfNewGame(current)), form], null).then(resolve);
  });
}

/** @param {Game} current */
export async function offerNewGame(current) {
  if (!hasProgress(current) || (await confirm("Start afresh?", costOfNewGame(current), "Start afresh"))) await playAfresh(current);
}
