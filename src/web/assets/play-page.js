// /play/KIND: finds or makes the visitor's game, and becomes that game's page.

import { redirect, sitePath } from "./lib/address.js";
import { allItems, call, isSignedOut, me, setMe } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { isRefusal } from "./lib/problem.js";
import { isOpenToGuests } from "./lib/signups.js";
import { unsavedState } from "./lib/storage.js";
import { unfinishedGames } from "./lib/unfinished.js";
import { openGame } from "./open-game.js";
import { hasProgress } from "./stage/costs.js";
import { createGame, setupForm } from "./stage/new-game.js";
import { app, kind } from "./table/kind.js";
import { withNotice } from "./table/notices.js";
import { showFailure, showInstead, showSignInOffer } from "./table/parts.js";
import { followRematches, lastTableIn } from "./table/seating.js";
import { showTitle } from "./turns/count.js";
/** @import { Game } from "./turnkeep/index.js" */

const query = new URLSearchParams(location.search);

/** The visitor's unfinished games of this kind, last played first. A contest's game is reached through its contest. */
async function ownGames() {
  const games = (await unfinishedGames({ kind: kind.id })).filter(({ contest }) => !contest);
  return kind.isSolo ? games.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at)) : games;
}

/** @param {string} path The page from which to take the headings, the title and the means to check the game. */
async function takeHeadings(path) {
  const page = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
  const check = page.getElementById("check");
  if (!check) return;
  document.querySelector("main > .pack-name")?.remove();
  document.querySelector("main > h1")?.replaceWith(...page.querySelectorAll("main > h1, main > .pack-name"));
  app.parentElement?.append(check);
  showTitle(page.title);
}

/** @param {Game} game The game to show in place, which saves the two round trips of going to its page. */
async function enter(game) {
  const path = sitePath(`/games/${game.id}`);
  history.replaceState(unsavedState(), "", path);
  app.dataset.game = game.id;
  // The game can be played without them.
  takeHeadings(path).catch(() => {});
  await openGame(game, null);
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
    return game.you === null && game.status === "active" ? redirect(withNotice(game.id, "full")) : enter(game);
  }
  const { last, next } = game && game.you !== null ? await followRematches(game) : { last: game };
  // A seat that is kept for the visitor is taken with "Play again", on the page of the game before.
  if (last && next) return redirect(`/games/${next.you === null && next.status === "waiting" ? last.id : next.id}`);
  if (!me() && !isOpenToGuests) return showSignInOffer();
  const form = html("div", { class: "card stage-setup" }, setupForm(game ?? null));
  app.replaceChildren(html("div", { class: "stack" }, game && expiredNotice(game), form));
}

/** @param {Record<string, string>} options */
async function newGame(options) {
  if (me() || isSignedOut()) return createGame({ options });
  // Without a token, the one request also makes the player.
  const { token, ...game } = await call("POST", "/v1/games", { kind: kind.id, options });
  setMe({ id: String(game.players[0].id), name: game.players[0].name, token: String(token) });
  return game;
}

/** @param {string} pack A pack that is not there has no levels, and the request for a game of it is refused with the reason. */
function levelsOf(pack) {
  return allItems(`/v1/packs/${pack}/levels`).catch((error) => (isRefusal(error, "not_found") ? [] : Promise.reject(error)));
}

async function levelGame() {
  const asked = query.get("level");
  const [pack, number] = asked ? asked.split("/") : [`${kind.id}-starter`];
  // A visitor without a player has solved nothing, and a level that is named by its id needs no list.
  const needsLevels = me() && (number || !asked);
  const [own, levels] = await Promise.all([ownGames(), needsLevels ? levelsOf(pack) : []]);
  // A playtest is no level to come back to.
  const games = own.filter(({ level }) => level);
  const resumed = !asked && games.find(hasProgress);
  if (resumed) return resumed;
  // A game keeps the number that its level had when it began, so only the level's id tells which game is of this level.
  const listed = levels.find((level) => (asked ? level.number === Number(number) : !level.solved)) ?? (asked ? null : levels[0]);
  // A game has no `pack_name` once its level has left the pack.
  const opened = games.filter((
    { level },
  ) => (listed ? level?.id === listed.id && level.pack === pack && level.pack_name : level?.id === asked));
  return opened.find(hasProgress) ?? opened[0] ?? newGame({ level: asked || `${pack}/${listed?.number ?? 1}` });
}

async function soloGame() {
  const games = await ownGames();
  return games.find(hasProgress) ?? games[0] ?? newGame({});
}

async function openSoloGame() {
  if (!me() && !isOpenToGuests) return showSignInOffer();
  await enter(await (kind.hasLevels ? levelGame() : soloGame()));
}

/** @param {unknown} error */
function showRefusal(error) {
  if (!query.get("level") || !isRefusal(error, "invalid")) return showFailure(error);
  showInstead(
    html("p", { role: "alert" }, "That level is not here. Its pack may have been changed or withdrawn, or the link may be mistyped."),
    html("a", { class: "button primary", href: "/packs" }, "See the levels"),
  );
}

app.replaceChildren(html("p", { class: "notice muted", role: "status" }, "Setting up the board…"));
await (kind.isSolo ? openSoloGame() : openTable()).catch(showRefusal);
