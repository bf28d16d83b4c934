// /games/ID: a player gets their game, and everyone else its replay.

import { call, client } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { isRefusal } from "./lib/problem.js";
import { loadPredictor } from "./play/live.js";
import { explainMovedOn, play } from "./play/play.js";
import { replay } from "./replay/replay.js";
import { app } from "./table/kind.js";
import { showFailure } from "./table/parts.js";
import { loadSteps } from "./turnkeep/saved-steps.js";

const asked = new URLSearchParams(location.search).get("version") ?? "";
const version = /^\d+$/.test(asked) ? Number(asked) : null;

// A page restored by the Back button would show a position that may be long gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

async function open() {
  const opened = await call("GET", `/v1/games/${app.dataset.game}`);
  if (opened.status !== "finished" && (opened.you === null || version !== null)) return replay(opened, version);
  const { game, steps, dropped } = await loadSteps(client, opened);
  if (game.status !== "finished") return play(game, await loadPredictor(game), { steps, dropped });
  if (dropped.length > 0) app.before(html("p", { class: "stage-caution", role: "alert" }, explainMovedOn(dropped.length)));
  return replay(game, version);
}

open().catch((error) => {
  // The server's page says when a sealed game opens.
  if (isRefusal(error, "sealed") && "sealed" in app.dataset) delete app.dataset.sealed;
  else showFailure(error);
});
