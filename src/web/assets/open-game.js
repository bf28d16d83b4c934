// Fills a game's page: a player gets their game, and everyone else its replay.

import { client } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { loadPredictor } from "./play/live.js";
import { explainMovedOn, play } from "./play/play.js";
import { replay } from "./replay/replay.js";
import { app } from "./table/kind.js";
import { loadSteps } from "./turnkeep/saved-steps.js";
/** @import { Game } from "./turnkeep/index.js" */

// A page restored by the Back button would show a position that may be long gone, or a form that has been used.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/**
 * @param {Game} opened
 * @param {number | null} version Where the replay is to start, if the address says so.
 */
export async function openGame(opened, version) {
  if (opened.status !== "finished" && (opened.you === null || version !== null)) return replay(opened, version);
  const { game, steps, dropped } = await loadSteps(client, opened);
  if (game.status !== "finished") return play(game, await loadPredictor(game), { steps, dropped });
  if (dropped.length > 0) app.before(html("p", { class: "stage-caution", role: "alert" }, explainMovedOn(dropped.length)));
  return replay(game, version);
}
