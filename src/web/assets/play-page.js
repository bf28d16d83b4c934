// /play/KIND: finds or makes the visitor's game, and goes to it.

import { redirect } from "./lib/address.js";
import { allItems, call, me } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { isRefusal } from "./lib/problem.js";
import { isOpenToGuests } from "./lib/signups.js";
import { unfinishedGames } from "./lib/unfinished.js";
import { hasProgress } from "./stage/costs.js";
import { createGame, setupForm } from "./stage/new-game.js";
import { app, kind } from "./table/kind.js";
import { withNotice } from "./table/notices.js";
import { showFailure, showInstead, showSignInOffer } from "./table/parts.js";
import { followRematches, lastTableIn } from "./table/seating.js";
/** @import { Game } from "./turnkeep/index.js" */

const query = new URLSearchParams(location.search);

/** The visitor's unfinished games of this kind, last played first. A contest's game is reached through its contest. */
async function ownGames() {
  const games = (await unfinishedGames({ kind: kind.id })).filter(({ contest }) => !contest);
  return kind.isSolo ? games.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at)) : games;
}

async function firstUnsolvedLevel() {
  const pack = `${kind.id}-starter`;
  if (!me()) return `${pack}/1`;
  const { items } = await call("GET", `/v1/packs/${pack}/levels?limit=1000`);
  return `${pack}/${(items.find(({ solved }) => !solved) ?? items[0]).number}`;
}

/** The table that the visitor is invited to, which may be over, or is seated at. */
async function knownTable() {
  const room = query.get("room");
  if (!room && query.has("new")) return undefined;
  // The form explains a room's name that is refused.
  const game = room ? await lastTableIn(room).catch(() => undefined) : (await ownGames())[0];
  return game?.kind === kind.id ? game : undefined;
}

/** @param {Game} game The finished game that an invitation was to. */
function expiredNotice({ id, state }) {
  const why = state === null ? ["its table closed before the game began"] : [html("a", { href: `/games/${id}` }, "its game"), " is over"];
  return html("p", { class: "card stage-notice", role: "alert" }, "This invitation has expired: ", ...why,
    ". You can open a new table in the same room, and the same link will lead to it.");
}

async function openTable() {
  const game = await knownTable();
  if (game && game.status !== "finished") {
    return redirect(game.you === null && game.status === "active" ? withNotice(game.id, "full") : `/games/${game.id}`);
  }
  const { last, next } = game && game.you !== null ? await followRematches(game) : { last: game };
  // A seat that is kept for the visitor is taken with "Play again", on the page of the game before.
  if (last && next) return redirect(`/games/${next.you === null && next.status === "waiting" ? last.id : next.id}`);
  if (!me() && !isOpenToGuests) return showSignInOffer();
  const form = html("div", { class: "card stage-setup" }, setupForm(game ?? null));
  app.replaceChildren(html("div", { class: "stack" }, game && expiredNotice(game), form));
}

async function levelGame() {
  // A playtest is no level to come back to.
  const games = (await ownGames()).filter(({ level }) => level);
  const asked = query.get("level");
  const resumed = !asked && games.find(hasProgress);
  if (resumed) return resumed;
  const wanted = asked || (await firstUnsolvedLevel());
  const [pack, number] = wanted.split("/");
  // A game keeps the number that its level had when it began, and has no `pack_name` once the level has left the pack.
  const candidates = games.filter(({ level }) => !number || (level?.pack_name && level.pack === pack));
  const levels = number && candidates.length > 0 ? await allItems(`/v1/packs/${pack}/levels`) : null;
  const id = levels ? (levels.find((level) => level.number === Number(number))?.id ?? null) : wanted;
  const opened = candidates.filter(({ level }) => level?.id === id);
  return opened.find(hasProgress) ?? opened[0] ?? createGame({ options: { level: wanted } });
}

async function soloGame() {
  const games = await ownGames();
  return games.find(hasProgress) ?? games[0] ?? createGame({ options: {} });
}

async function openSoloGame() {
  if (!me() && !isOpenToGuests) return showSignInOffer();
  redirect(`/games/${(await (kind.hasLevels ? levelGame() : soloGame())).id}`);
}

/** @param {unknown} error */
function showRefusal(error) {
  if (!query.get("level") || !isRefusal(error, "invalid")) return showFailure(error);
  showInstead(
    html("p", { role: "alert" }, "That level is not here. Its pack may have been changed or withdrawn, or the link may be mistyped."),
    html("a", { class: "button primary", href: "/packs" }, "See the levels"),
  );
}

// A form restored by the Back button has been used.
addEventListener("pageshow", (event) => event.persisted && location.reload());
app.replaceChildren(html("p", { class: "notice muted", role: "status" }, "Setting up the board…"));
(kind.isSolo ? openSoloGame() : openTable()).catch(showRefusal);
