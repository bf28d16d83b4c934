// /games/ID: fetches the game as the visitor sees it, and opens it.

import { call } from "./lib/api.js";
import { isRefusal } from "./lib/problem.js";
import { openGame } from "./open-game.js";
import { app } from "./table/kind.js";
import { showFailure } from "./table/parts.js";

const asked = new URLSearchParams(location.search).get("version") ?? "";
const version = /^\d+$/.test(asked) ? Number(asked) : null;

await call("GET", `/v1/games/${app.dataset.game}`).then((game) => openGame(game, version)).catch((error) => {
  // The server's page says when a sealed game opens.
  if (isRefusal(error, "sealed") && "sealed" in app.dataset) delete app.dataset.sealed;
  else showFailure(error);
});
