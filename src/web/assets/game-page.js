// /games/ID: a player gets their game, and everyone else its replay.

import { call, isRefusal } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { app } from "./table/kind.js";
import { showFailure } from "./table/parts.js";
import { play } from "./play/play.js";
import { replay } from "./replay/replay.js";
import { explainMovedOn, takeSteps } from "./play/waiting-steps.js";

const asked = new URLSearchParams(location.search).get("version") ?? "";
const version = /^\d+$/.test(asked) ? Number(asked) : null;

// A page restored by the Back button would show a position that may be long gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

async function open() {
  /** @type {import("./lib/types.js").Game} */
  const game = await call("GET", `/v1/games/${app.dataset.game}`);
  const dropped = game.status === "finished" ? (await takeSteps(game)).dropped : 0;
  if (dropped > 0) app.before(html("p", { class: "stage-caution", role: "alert" }, explainMovedOn(dropped)));
  if (game.you !== null && game.status !== "finished" && version === null) play(game, await takeSteps(game));
  else replay(game, version);
}

open().catch((error) => {
  // The server's page says when a sealed game opens.
  if (isRefusal(error, "sealed") && "sealed" in app.dataset) delete app.dataset.sealed;
  else showFailure(error);
});
