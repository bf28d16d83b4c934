// Nothing that a player has done is lost: not to a slip, another device, or a bad connection.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, PHONE, press, swipe, touch, useSite } from "./site.js";

const site = useSite();

const YARD = ["#########", "#       #", "#@      #", "#     $.#", "#########"];
const CUT = /ERR_FAILED|ERR_INTERNET_DISCONNECTED|409/;

/** A level with room to walk about in, on a phone. */
const openYard = (options) => site.play({ kind: "sokoban", options: { map: YARD } }, { ...PHONE, ...options });
const playedMoves = async ({ id }) => (await site.api(`/v1/games/${id}/replay`)).moves;
const says = (page, text) => page.getByText(text).waitFor();

async function swipes(page, ...directions) {
  for (const direction of directions) await swipe(page.locator(".board"), direction);
}

/** Cuts the page off from the API, and leaves it the site's files. Returns what ends that. */
async function cutOff(page) {
  let isCut = true;
  await page.route("**/v1/games/*/{moves,undo,events}*", (route) => (isCut ? route.abort() : route.continue()));
  return () => (isCut = false);
}

test("Restart, by button or key, first says what it takes back", async () => {
  const { page } = await site.play({ kind: "2048", seed: 1, moves: "10(ldru)" });
  const { move_count, score } = await gameOn(page);
  await fromMenu(page, "Restart");
  await page.getByRole("dialog").getByText(`This takes back your ${move_count} moves and ${score} points.`).waitFor();
  await press(page, "Cancel");
  await page.keyboard.press("r");
  await page.getByRole("dialog").waitFor();
  assert.equal((await gameOn(page)).move_count, move_count);
  await press(page, "Yes, restart");
  await atVersion(page, move_count + 1);
  assert.equal((await gameOn(page)).move_count, 0);
});

test("a page follows its game, and resigns it only as the player last saw it", async () => {
  const { page, game, write } = await site.play({ kind: "2048" }, { expected: /409|403/ });
  const moved = await write("moves", { move: game.legal_moves[0] });
  await atVersion(page, 1);
  await fromMenu(page, "Other options");
  await page.getByRole("dialog").getByText("This resigns the game that you are playing, after 1 move").waitFor();
  const again = await write("moves", { move: moved.legal_moves[0] });
  await press(page, "Start");
  await says(page, "The game had moved on, so nothing was done.");

  await fromMenu(page, "Resign");
  await page.getByRole("dialog").getByText("after 2 moves").waitFor();
  await write("moves", { move: again.legal_moves[0] });
  await atVersion(page, 3);
  await press(page, "Yes, resign");
  await says(page, "The game had moved on, so nothing was done.");

  await page.route("**/resign",
    (route) => route.fulfill({ status: 403, json: { status: 403, code: "forbidden", detail: "this player is banned" } }));
  await fromMenu(page, "Other options");
  await press(page, "Start");
  await page.getByRole("dialog").getByText("This player is banned.").waitFor();
  assert.equal((await gameOn(page)).status, "active");

  await page.goto("/play/2048");
  await page.waitForURL(`**/games/${game.id}`);
});

test("swipes made offline are counted, and played after a reload", async () => {
  const { page, game } = await openYard({ expected: CUT });
  await page.context().setOffline(true);
  await swipes(page, "right", "right", "up", "right");
  await says(page, "Connection lost. 4 moves are waiting.");
  await comeBack(page, game);
  await atVersion(page, 4);
  assert.deepEqual(await playedMoves(game), ["right", "right", "up", "right"]);
});

/** Leaves a page that is offline or cut off, and opens its game again with the network back. */
async function comeBack(page, game) {
  // A route lets go while its page unloads, and a retry would then slip through.
  await page.evaluate(() => void (window.fetch = () => new Promise(() => {})));
  await page.goto("about:blank");
  await page.unrouteAll();
  await page.context().setOffline(false);
  await page.goto(`/games/${game.id}`);
}

test("swipes made offline after a hint are counted and played too", async () => {
  const { page, game } = await openYard({ expected: CUT });
  await page.context().setOffline(true);
  await swipes(page, "right");
  await press(page, "Hint");
  await swipes(page, "right", "up", "right");
  await says(page, "4 moves are waiting.");
  await comeBack(page, game);
  await atVersion(page, 4);
  assert.deepEqual(await playedMoves(game), ["right", "right", "up", "right"]);
});

test("a second walk tapped offline cannot outlast its page, and the next page says so", async () => {
  const { page, game } = await openYard({ expected: CUT });
  await page.context().setOffline(true);
  for (const square of [[3, 2], [3, 1]]) {
    await touch(page,
      await page.locator(".sheets > svg").first().evaluate(
        (sheet, [x, y]) => new DOMPoint(x + 0.5, y + 0.5).matrixTransform(sheet.getScreenCTM()).toJSON(),
        square,
      ).then(({ x, y }) => ({ x, y })));
  }
  await swipes(page, "right");
  await says(page, "4 moves are waiting.");
  await comeBack(page, game);
  await says(page, "Your last 2 moves were not played.");
  assert.deepEqual(await playedMoves(game), ["right", "right"]);
});

test("moves that wait behind a cancelled question, a refusal or the game's end are reported", async () => {
  const { page, game, write } = await openYard({ expected: /ERR_FAILED|403|409/ });
  const reconnect = await cutOff(page);
  await swipes(page, "right");
  await fromMenu(page, "Resign");
  await swipes(page, "right", "up");
  reconnect();
  await press(page, "Cancel");
  await says(page, "Your last 2 moves were not played.");

  await cutOff(page);
  await swipes(page, "right", "up");
  await page.route("**/moves",
    (route) => route.fulfill({ status: 403, json: { status: 403, code: "forbidden", detail: "this player is banned" } }), { times: 1 });
  await says(page, "This player is banned. Your last move was not played.");

  await swipes(page, "right", "up");
  await says(page, "2 moves are waiting");
  await write("resign");
  await comeBack(page, game);
  await says(page, "The game had moved on, so your 2 waiting moves were dropped.");
  await site.look(page, "dropped-at-end");
  assert.deepEqual(await playedMoves(game), ["right"]);
});

test("a move whose answer is lost is played once, with or without a reload", async () => {
  const { page, game } = await openYard({ expected: CUT });
  let losesAnswers = true;
  await page.route("**/moves", (route) => (losesAnswers ? route.fetch().then(() => route.abort()).catch(() => {}) : route.continue()));
  await swipes(page, "right", "up");
  await says(page, "2 moves are waiting");
  losesAnswers = false;
  await atVersion(page, 2);
  await page.getByText("Connection lost").waitFor({ state: "hidden" });

  losesAnswers = true;
  await swipes(page, "right", "down");
  await says(page, "2 moves are waiting");
  await page.goto("about:blank");
  losesAnswers = false;
  await page.goto(`/games/${game.id}`);
  await atVersion(page, 4);
  assert.deepEqual(await playedMoves(game), ["right", "up", "right", "down"]);
});

test("waiting moves are dropped, and the page says so, if the game has moved on elsewhere", async () => {
  const { page, game, write } = await openYard({ expected: CUT });
  let reconnect = await cutOff(page);
  await swipes(page, "right", "right", "right");
  await write("moves", { move: "up" });
  reconnect();
  await says(page, "The game had moved on, so your 3 waiting moves were dropped.");

  reconnect = await cutOff(page);
  await swipes(page, "right", "right", "right");
  await write("moves", { moves: ["right", "down"] });
  reconnect();
  await says(page, "The game had moved on, so your 2 waiting moves were dropped.");

  await cutOff(page);
  await swipes(page, "right");
  await write("moves", { move: "down" });
  await comeBack(page, game);
  await says(page, "The game had moved on, so your move was not played.");
  assert.deepEqual(await playedMoves(game), ["up", "right", "down", "down"]);
});

test("a gateway's 502 and the server's 500 are tried again", async () => {
  const { page, game } = await openYard({ expected: /50[02]/ });
  const failures = [
    { status: 502, json: { message: "Bad gateway" } },
    { status: 500, json: { status: 500, code: "internal", detail: "a fault" } },
  ];
  await page.route("**/moves", (route) => (failures.length > 0 ? route.fulfill(failures.shift()) : route.continue()));
  await swipes(page, "right", "up");
  await atVersion(page, 2);
  assert.deepEqual(await playedMoves(game), ["right", "up"]);
});

test("a stream that falls silent is reported, and opened again", async () => {
  const { page, write } = await openYard();
  await page.clock.install();
  const streams = [];
  await page.route("**/events?*", (route) => streams.push(route));
  await Promise.all([page.waitForRequest("**/events?*"), page.reload()]);
  await write("moves", { move: "right" });
  await Promise.all([page.waitForRequest("**/events?*"), page.clock.fastForward(36_000)]);
  await says(page, "Connection lost");
  await streams[1].continue();
  await atVersion(page, 1);
  await page.getByText("Connection lost").waitFor({ state: "hidden" });
});

test("a move calls off a hint or autoplay that is still being thought about", async () => {
  const { page, game, write } = await openYard({ expected: /409/ });
  await page.route("**/{hint,autoplay}", () => {});
  await press(page, "Hint");
  await says(page, "Thinking…");
  await swipes(page, "right");
  await atVersion(page, 1);

  await press(page, "Hint");
  await says(page, "Thinking…");
  // The server had its answer just too soon to be called off.
  await write("hint");
  await swipes(page, "up");
  await atVersion(page, 3);

  await Promise.all([page.waitForRequest("**/autoplay"), fromMenu(page, "Autoplay")]);
  await swipes(page, "right");
  await atVersion(page, 4);
  assert.deepEqual(await playedMoves(game), ["right", "up", "right"]);
});

test("a name is not lost with the answer that made its player", async () => {
  const page = await site.visit("/play/schwarzer-peter", { expected: CUT });
  const lost = new Set();
  await page.route("**/v1/players{,/me}", async (route) => {
    const method = route.request().method();
    if (method === "GET" || lost.has(method)) return route.continue();
    lost.add(method);
    await route.fetch();
    await route.abort();
  });
  await page.getByLabel("Your name").fill("Unlucky");
  await press(page, "Invite friends");
  await page.getByRole("button", { name: "Leave" }).waitFor();
  assert.deepEqual([...lost], ["POST", "PATCH"]);
  assert.equal((await gameOn(page)).players[0].name, "Unlucky");
});

test("without storage, a game can be played, reloaded and followed by another, and the page says for how long", async () => {
  const page = await site.visit("about:blank");
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("Access is denied", "SecurityError");
    },
  }));
  await page.goto("/play/2048");
  await says(page, "yours only until you leave this page");
  const first = await gameOn(page);
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[first.legal_moves[0]]);
  await atVersion(page, 1);
  await page.reload();
  await fromMenu(page, "Other options");
  await press(page, "Start");
  await atVersion(page, 0);
  await page.getByRole("button", { name: "Menu" }).waitFor();
  assert.deepEqual((await gameOn(page)).players, first.players);
});
