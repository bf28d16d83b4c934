// /play/KIND: finds or makes the visitor's game, and goes to it.

import { call, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { app, kind } from "./kind.js";
import { createGame, setupForm } from "./new-game.js";
import { showFailure } from "./parts.js";
import { script } from "./script.js";

/** @typedef {import("../lib/types.js").Game} Game */

const query = new URLSearchParams(location.search);

/** @param {string | null} wanted A level's id or PACK/NUMBER, or null for any. */
async function unfinishedGame(wanted) {
  const player = me();
  if (!player) return undefined;
  /** @type {{items: Game[]}} */
  const { items } = await call("GET", `/v1/games?kind=${kind.id}&status=active&player=${player.id}&limit=100`);
  // The token may just have been refused, and a playtest is no level to come back to.
  return items.filter((game) => game.you !== null).find(({ level }) => {
    if (!kind.hasLevels) return true;
    return level && [null, level.id, `${level.pack}/${level.number}`].includes(wanted);
  });
}

async function firstUnsolvedLevel() {
  if (!me()) return undefined;
  const pack = `${kind.id}-starter`;
  /** @type {{items: {number: number, solved?: boolean}[]}} */
  const { items } = await call("GET", `/v1/packs/${pack}/levels?limit=1000`);
  const level = items.find(({ solved }) => !solved);
  return level && `${pack}/${level.number}`;
}

async function findOrCreateGame() {
  const level = query.get("level") || null;
  const unfinished = await unfinishedGame(level);
  if (unfinished) return unfinished;
  const options = kind.hasLevels ? { level: level ?? (await firstUnsolvedLevel()) } : {};
  return createGame({ options, room: (!kind.isSolo && query.get("room")) || undefined });
}

if (!kind.isSolo && script.createSetup) {
  app.replaceChildren(html("div", { class: "card stage-setup" }, setupForm(null)));
} else {
  app.replaceChildren(html("p", { class: "notice muted", role: "status" }, "Setting up the board…"));
  findOrCreateGame().then((game) => location.replace(`/games/${game.id}`), showFailure);
}
