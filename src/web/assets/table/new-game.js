// Starting a game, from a form or from the game before it.

import { call, ensurePlayer, explain } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { confirm, openDialog } from "./dialogs.js";
import { kind } from "./kind.js";
import { button } from "./parts.js";
import { guarded, script } from "./script.js";

/** @typedef {import("../lib/types.js").Game} Game */
/** @typedef {import("../lib/types.js").NewGame} NewGame */

const ENDS_THE_GAME = "This resigns the game that you are playing.";

/**
 * @param {NewGame} request
 * @returns {Promise<Game>}
 */
export async function createGame({ options, room, name }) {
  await ensurePlayer(name);
  return call("POST", room ? `/v1/rooms/${encodeURIComponent(room)}/join` : "/v1/games", { kind: kind.id, options });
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
  location.assign(`/games/${game.id}`);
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
      problem.textContent = explain(error);
      problem.hidden = false;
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
