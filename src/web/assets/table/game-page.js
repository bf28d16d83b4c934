// /games/ID: a player gets their game, and everyone else its replay.

import { call } from "../lib/api.js";
import { app } from "./kind.js";
import { showFailure } from "./parts.js";
import { play } from "./play.js";
import { replay } from "./replay.js";

const asked = new URLSearchParams(location.search).get("version") ?? "";
const version = /^\d+$/.test(asked) ? Number(asked) : null;

// A page restored by the Back button would show a position that may be long gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** @type {import("../lib/types.js").Game | void} */
const game = await call("GET", `/v1/games/${app.dataset.game}`).catch(showFailure);
if (game) {
  if (game.you !== null && game.status !== "finished" && version === null) play(game);
  else replay(game, version);
}
