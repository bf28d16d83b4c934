// /dev/KIND: one game, in a frame for each seat and one for a spectator. Each frame is the game's ordinary page.

import { redirect, visit } from "../lib/address.js";
import { call, client } from "../lib/api.js";
import { html, untilSeen } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { load, save } from "../lib/storage.js";
import { app, kind } from "../table/kind.js";
import { createOptionFields } from "../table/option-fields.js";
import { createProblemLine, showFailure } from "../table/parts.js";
import { exactInput, field } from "../ui/forms.js";
/** @import { SeatHost } from "../lib/frame.js" */
/** @import { Game } from "../turnkeep/index.js" */

const WAIT_SECONDS = 20;
const NAMES = "Ada Bo Cy Dee Eli Flo Gus Hal Ivy Jo Kit Lou Max Nia Oz Pia".split(" ");
const query = new URLSearchParams(location.search);
/** The options of a first game. One person plays every seat, and so has all the time that a turn can have. */
const UNHURRIED = kind.turnSeconds?.maximum ? { turn_seconds: kind.turnSeconds.maximum } : undefined;

/** @type {Map<string, Promise<Game>>} The requests that wait for a game's next version. */
const waits = new Map();

/** @type {(seat: number | null) => string} */
const storagePrefix = (seat) => `seat.${seat ?? "none"}.`;

/** @type {(code: Parameters<typeof isRefusal>[1]) => (error: unknown) => null} Turns one refusal into null, and throws any other error. */
const unless = (code) => (error) => {
  if (!isRefusal(error, code)) throw error;
  return null;
};

/** @type {SeatHost["waitForChange"]} */
async function askForChange(id, after) {
  for (;;) {
    await untilSeen();
    const options = { token: null, retries: Infinity, query: { after, wait: WAIT_SECONDS } };
    const game = await call("GET", `/v1/games/${id}`, undefined, options);
    if (game.version > after || game.status === "finished") return game;
  }
}

/**
 * Lets all frames share one request, since a stream for each would use up a browser's six connections to a host.
 * @type {SeatHost["waitForChange"]}
 */
function waitForChange(id, after) {
  const key = `${id} ${after}`;
  const wait = waits.get(key) ?? askForChange(id, after).finally(() => waits.delete(key));
  waits.set(key, wait);
  return wait;
}

/**
 * Gives the token of the player that this browser keeps for a seat, who is made if the server does not know them.
 * @param {number} seat
 * @returns {Promise<string>}
 */
async function tokenFor(seat) {
  const key = `${storagePrefix(seat)}me`;
  const known = load(key)?.token;
  if (known && (await client.player("me", { token: known }).catch(unless("unauthorized")))) return known;
  const create = (/** @type {string | undefined} */ name) => call("POST", "/v1/players", { name }, { token: null });
  const { id, name, token } = (await create(NAMES[seat]).catch(unless("name_taken"))) ?? (await create(undefined));
  save(key, { id, name, token });
  return token;
}

/**
 * Starts a game with a player in each seat, and gives the address that shows it.
 * @param {object | undefined} options
 * @param {string} seed Empty to leave the seed to the server.
 */
async function startGame(options, seed) {
  let game = await call("POST", "/v1/games", { kind: kind.id, options, seed: seed || undefined }, { token: await tokenFor(0) });
  while (game.status === "waiting") game = await client.join(game.id, { token: await tokenFor(game.players.length) });
  return `/dev/${kind.id}?${new URLSearchParams({ game: game.id, ...(seed && { seed }) })}`;
}

/** @type {(game: Game, seat: number | null) => HTMLElement} */
function createSeat(game, seat) {
  const player = seat === null ? null : game.players[seat];
  const title = html("span", {}, player ? `Seat ${seat}` : "Spectator");
  const frame = html("iframe", { src: `/games/${game.id}`, title: player?.name ?? "Spectator", onload: showSeat });

  /** Names the player's seat in the frame's game, and brings the spectator along, since a rematch moves everyone on. */
  async function showSeat() {
    const id = frame.contentWindow?.location.pathname.match(/\/games\/([\w-]+)$/)?.[1];
    if (!player || !id) return;
    const { players } = id === game.id ? game : await call("GET", `/v1/games/${id}`, undefined, { token: null });
    const index = players.findIndex((other) => other.id === player.id);
    if (index < 0 || players.length < game.players.length) return;
    title.textContent = `Seat ${index}`;
    if (id !== game.id) app.querySelector(".dev-seat:last-child iframe")?.setAttribute("src", frame.contentWindow?.location.href ?? "");
  }

  /** @type {SeatHost} */
  const seatHost = { storagePrefix: storagePrefix(seat), waitForChange };
  return html("section", { class: "dev-seat" }, html("h2", {}, title, " ", html("bdi", { class: "muted" }, player?.name)),
    Object.assign(frame, { seatHost }));
}

/** @param {Game | null} game */
function createSetup(game) {
  const fields = createOptionFields(kind.options, game?.options ?? UNHURRIED);
  const seed = exactInput({ value: query.get("seed"), placeholder: "Any" });
  const problem = createProblemLine();
  const onsubmit = () => startGame({ ...UNHURRIED, ...fields.read() }, seed.value.trim()).then(visit, problem.show);
  const form = html("form", { class: "fields dev-setup", onsubmit }, ...fields.labels, field("Seed", seed),
    html("button", { class: "primary" }, "New game"));
  return { element: html("div", { class: "stack" }, form, problem.element), showProblem: problem.show };
}

/** The game in the address, if the server still has it and this browser has its players. */
async function knownGame() {
  const id = query.get("game");
  const game = id ? await client.game(id, {}, { token: null }).catch(unless("not_found")) : null;
  return game?.players.every((player, seat) => player.id === load(`${storagePrefix(seat)}me`)?.id) ? game : null;
}

async function open() {
  const game = await knownGame();
  const setup = createSetup(game);
  app.replaceChildren(setup.element);
  if (!game) return startGame(UNHURRIED, query.get("seed") ?? "").then(redirect, setup.showProblem);
  const seats = [...game.players.keys(), null].map((seat) => createSeat(game, seat));
  setup.element.append(html("div", { class: "dev-seats" }, ...seats));
}

open().catch(showFailure);
