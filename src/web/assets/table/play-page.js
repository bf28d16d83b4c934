// /play/KIND: finds or makes the visitor's game, and goes to it.

import { redirect } from "../lib/address.js";
import { call, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { unfinishedGames } from "../lib/unfinished.js";
import { app, kind } from "./kind.js";
import { createGame, setupForm } from "./new-game.js";
import { withNotice } from "./notices.js";
import { showFailure } from "./parts.js";
import { tableIn } from "./seating.js";

const query = new URLSearchParams(location.search);

/** @param {string | null} wanted A level's id or PACK/NUMBER, or null for any. */
async function unfinishedGame(wanted) {
  // A playtest is no level to come back to.
  return (await unfinishedGames({ kind: kind.id })).find(({ level }) => {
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

/** The address of the table that the visitor is invited to or seated at, if there is one. */
async function knownTable() {
  const room = query.get("room");
  if (!room && query.has("new")) return undefined;
  // The form explains a room's name that is refused.
  const game = room ? await tableIn(room).catch(() => undefined) : await unfinishedGame(null);
  if (game?.kind !== kind.id) return undefined;
  return game.you === null && game.status === "active" ? withNotice(game.id, "full") : `/games/${game.id}`;
}

async function openTable() {
  const address = await knownTable();
  if (address) redirect(address);
  else app.replaceChildren(html("div", { class: "card stage-setup" }, setupForm(null)));
}

async function openSoloGame() {
  const level = query.get("level") || null;
  const newOptions = async () => (kind.hasLevels ? { level: level ?? (await firstUnsolvedLevel()) } : {});
  const game = (await unfinishedGame(level)) ?? (await createGame({ options: await newOptions() }));
  redirect(`/games/${game.id}`);
}

app.replaceChildren(html("p", { class: "notice muted", role: "status" }, "Setting up the board…"));
(kind.isSolo ? openSoloGame() : openTable()).catch(showFailure);
