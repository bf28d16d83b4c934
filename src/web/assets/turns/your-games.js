// "Your games" on the home page: the visitor's unfinished games and unseen results, kept current.

import { call, me } from "../lib/api.js";
import { aborted, html, pause, untilSeen } from "../lib/dom.js";
import { hasRetired, isTable } from "../lib/unfinished.js";
import { counted } from "../lib/words.js";
import { sleep } from "../turnkeep/retry.js";
import { nextChange, noteTable, standingAt, tablesWith } from "./standings.js";
import { listGames, lookAtTable } from "./watch.js";
/** @import { Game } from "../turnkeep/index.js" */

/** How many games are shown besides the turns and the results, which are all shown. */
const MOST_OTHERS = 6;
const REFRESH_MS = 10_000;
const LEAST_PAUSE_MS = 1000;

/** The games' names by their ids. The page has those of the games on offer. */
const kindNames = new Map(
  [...document.querySelectorAll(".game-card")].map((card) => [card.getAttribute("data-kind"), card.querySelector("h2")?.textContent]),
);
/** @type {Map<string, Game | null>} The games with an unseen result, which need fetching only once. */
const results = new Map();

/** @type {(game: Game) => boolean} */
const isDue = (game) => isTable(game) && standingAt(game) === "turn";

/** @type {(game: Game) => boolean} Whether a game is one to come back to. One that was only opened, or a playtest, is not. */
const isWorthResuming = (game) => isTable(game) || (game.move_count > 0 && game.unranked !== "custom_start");

/** @param {Game} game */
function describeResult(game) {
  const { places, outcome, you, status } = game;
  if (status !== "finished") return "You are out";
  if (places) return places.every((place) => place === 1) ? "A draw" : places[Number(you)] === 1 ? "You won" : "You lost";
  return (outcome === "won" || outcome === "lost") && !hasRetired(game) ? `You ${outcome}` : "Game over";
}

/** @param {Game} game */
function drawStanding(game) {
  if (standingAt(game) === "result") return html("span", { class: "badge news" }, describeResult(game));
  if (isDue(game)) return html("span", { class: "badge strong" }, "Your turn");
  return html("span", { class: "badge" }, game.status === "waiting" ? "Waiting for players" : "In play");
}

/** @param {Game} game */
function drawGame(game) {
  const { id, kind, level, players, you, move_count, contest } = game;
  const kindName = kindNames.get(kind) ?? "A game";
  const others = players.filter(({ seat }) => seat !== you).flatMap(({ name }, index) => [index ? ", " : "With ", html("bdi", {}, name)]);
  return html("li", {},
    html("div", {}, html("a", { href: `/games/${id}` }, html("bdi", {}, level ? `${kindName} ${level.number}` : kindName)),
      html("div", { class: "muted" }, ...others, others.length > 0 && " · ",
        html("span", { class: "unbroken" }, counted(move_count, "move")))),
    contest && html("a", { class: "badge", href: `/contests/${contest.id}` }, "Contest"), isTable(game) && drawStanding(game));
}

/** Fetches the games to show: the turns by their deadlines, the unseen results, and then the rest, of which tables come first. */
async function fetchGames() {
  const listed = await listGames();
  for (const id of tablesWith("result")) if (!results.has(id)) results.set(id, await lookAtTable(id));
  const open = listed.filter((game) => game.you !== null && game.status !== "finished" && !hasRetired(game) && isWorthResuming(game));
  const deadline = (/** @type {Game} */ game) => Date.parse(game.turn_deadline ?? "") || Number.MAX_SAFE_INTEGER;
  const others = open.filter((game) => !isDue(game))
    .sort((a, b) => Number(isTable(b)) - Number(isTable(a)) || Date.parse(b.updated_at) - Date.parse(a.updated_at));
  return [
    ...open.filter(isDue).sort((a, b) => deadline(a) - deadline(b)),
    ...tablesWith("result").flatMap((id) => results.get(id) ?? []),
    ...others.slice(0, MOST_OTHERS),
  ];
}

function markResultsSeen() {
  for (const game of results.values()) if (game) noteTable(game, "seen");
}

/** @param {HTMLElement} place */
async function refresh(place) {
  const games = await fetchGames();
  const unnamed = [...new Set(games.map(({ kind }) => kind))].filter((id) => !kindNames.has(id));
  await Promise.all(unnamed.map((id) => call("GET", `/v1/kinds/${id}`).then(({ name }) => kindNames.set(id, name), () => {})));
  const hasResults = games.some((game) => standingAt(game) === "result");
  const card = html("section", { class: "card stack" },
    html("div", { class: "row spread" }, html("h2", {}, "Your games"),
      hasResults && html("button", { type: "button", onclick: markResultsSeen }, "Clear results")),
    html("ul", { class: "lines" }, ...games.map(drawGame)));
  place.hidden = games.length === 0;
  if (card.isEqualNode(place.firstChild)) return;
  // Drawing anew would otherwise take the focus from a link.
  const focused = place.querySelector("a:focus")?.getAttribute("href");
  place.replaceChildren(card);
  [...card.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/**
 * Shows the visitor's games, and again when a standing changes or the tab comes back into sight. With a table, it also looks at intervals.
 * @param {HTMLElement} place
 * @param {() => void} showVisitor Fills the place for a visitor without a player.
 */
export async function keepYourGames(place, showVisitor) {
  for (;;) {
    const round = new AbortController();
    const signal = AbortSignal.any([round.signal, nextChange()]);
    document.addEventListener("visibilitychange", () => round.abort(), { signal });
    // The page is whole without the list, so a failure is not worth an alert.
    if (me()) await refresh(place).catch(() => {});
    else showVisitor();
    await Promise.all([tablesWith("turn", "waiting").length > 0 ? sleep(REFRESH_MS, signal) : aborted(signal), pause(LEAST_PAUSE_MS)]);
    round.abort();
    await untilSeen();
  }
}
