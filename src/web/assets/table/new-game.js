// Starting a game, from a form or from the game before it.

import { visit } from "../lib/address.js";
import { call, explain, underName } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { confirm, openDialog } from "./dialogs.js";
import { kind } from "./kind.js";
import { withNotice } from "./notices.js";
import { button } from "./parts.js";
import { guarded, script } from "./script.js";
import { fillWithBots, findOpponent, isRefusal, joinRoom, tableIn } from "./seating.js";

/** @typedef {import("../lib/types.js").Game} Game */
/** @typedef {import("../lib/types.js").NewGame} NewGame */

const ENDS_THE_GAME = "This resigns the game that you are playing.";

/**
 * @param {NewGame} request
 * @returns {Promise<Game>}
 */
export function createGame({ options, room, against, name }) {
  return underName(name, async () => {
    if (room) return joinRoom(room, options);
    if (against === "anyone") return findOpponent(options);
    const game = await call("POST", "/v1/games", { kind: kind.id, options });
    return against === "bots" ? fillWithBots(game) : game;
  });
}

/**
 * Goes to a new game. The old one is resigned, so that its score counts and it is not resumed later.
 * @param {NewGame} request
 * @param {Game | null} old
 */
export async function switchGame(request, old) {
  const game = await createGame(request);
  // Should this fail, the old game is merely left open.
  if (old?.status === "active") await call("POST", `/v1/games/${old.id}/resign`).catch(() => {});
  visit(`/games/${game.id}`);
}

/**
 * The script's form, with a line for the server's objections.
 * @param {Game | null} current
 */
export function setupForm(current) {
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  let isStarting = false;

  /** @param {NewGame} request */
  async function start(request) {
    if (isStarting) return;
    isStarting = true;
    try {
      await switchGame(request, current);
    } catch (error) {
      const full = request.room && isRefusal(error, "room_full") && (await tableIn(request.room).catch(() => null));
      if (full) visit(withNotice(full.id, "full"));
      problem.textContent = isRefusal(error, "room_mismatch") ? "Another game is being played in that room." : explain(error);
      problem.hidden = Boolean(full);
    }
    isStarting = false;
  }

  const bareForm = () => button("Start", () => start({ options: {} }), { class: "primary" });
  return html("div", { class: "stack" }, guarded(() => script.createSetup?.(start, current)) ?? bareForm(), problem);
}

/** @param {Game} current */
export async function offerNewGame(current) {
  const isUnderWay = current.status === "active" && current.move_count > 0;
  if (script.createSetup) {
    const caution = isUnderWay && html("p", { class: "muted" }, ENDS_THE_GAME);
    await openDialog("New game", [caution, setupForm(current)], null);
  } else if (!isUnderWay || (await confirm("Start afresh?", ENDS_THE_GAME, "Start afresh"))) {
    await switchGame({ options: current.options }, current);
  }
}
