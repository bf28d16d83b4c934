// /games/ID: a player gets their game, and everyone else its replay.

import { call, isRefusal } from "../lib/api.js";
import { app } from "./kind.js";
import { showFailure } from "./parts.js";
import { play } from "./play.js";
import { replay } from "./replay.js";
import { keepSteps, takeSteps } from "./waiting-steps.js";

const asked = new URLSearchParams(location.search).get("version") ?? "";
const version = /^\d+$/.test(asked) ? Number(asked) : null;

// A page restored by the Back button would show a position that may be long gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

async function open() {
  /** @type {import("../lib/types.js").Game} */
  const game = await call("GET", `/v1/games/${app.dataset.game}`);
  if (game.status === "finished") keepSteps(game, []);
  if (game.you !== null && game.status !== "finished" && version === null) play(game, await takeSteps(game));
  else replay(game, version);
}

open().catch((error) => {
  // The server's page says when a sealed game opens.
  if (isRefusal(error, "sealed") && "sealed" in app.dataset) delete app.dataset.sealed;
  else showFailure(error);
});
