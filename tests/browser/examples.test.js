// The games in examples/, each played to its end by clicks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { atVersion, fromMenu, gameOn, menuSays, press, useSite } from "./site.js";

const site = useSite(["--games", fileURLToPath(new URL("../../examples", import.meta.url))]);

const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true };
const square = (page, name) => page.getByRole("button", { name: new RegExp(`^${name}:`) });
const toolNames = (page) => page.locator(".stage-tools button, .menu-items button").allTextContents();

test("Mines is played by touch on a phone, and replayed", async () => {
  const page = await site.visit("/play/mines", PHONE);
  await atVersion(page, 0);
  assert.deepEqual(await toolNames(page), ["New game", "Menu", "Other options", "Resign"]);
  await fromMenu(page, "Other options");
  await page.getByLabel("Difficulty").selectOption("hard");
  await page.getByRole("button", { name: "Start" }).tap();
  await square(page, "l13").waitFor();
  const { x, y, width, height } = await page.getByRole("grid").boundingBox();
  assert.ok(x >= 0 && x + width <= 390 && y + height <= 720, "the largest field fits the screen");

  await page.getByRole("button", { name: "Switch to Flag" }).tap();
  await atVersion(page, 1);
  await square(page, "a1").tap();
  await page.getByRole("button", { name: "Switch to Dig" }).tap();
  await atVersion(page, 3);
  assert.equal(await square(page, "a1").getAttribute("aria-disabled"), "true");
  await square(page, "f7").tap();
  await atVersion(page, 4);
  assert.equal(await square(page, "f7").getAttribute("aria-label"), "f7: 0");
  await site.look(page, "mines");

  let game = await gameOn(page);
  while (game.status === "active") {
    await page.getByRole("button", { name: /: covered$/ }).first().tap();
    await atVersion(page, game.version + 1);
    game = await gameOn(page);
  }
  await page.locator(".result").waitFor();
  await site.look(page, "mines-over");

  await page.getByRole("link", { name: "Watch the replay" }).tap();
  await page.waitForURL(/version=0/);
  await atVersion(page, 0);
  assert.equal(await page.getByRole("img", { name: /: covered$/ }).count(), 12 * 13);
  for (const version of [1, 2]) {
    await press(page, "Step forward");
    await atVersion(page, version);
  }
  await page.getByText("Move 2: a1").waitFor();
  await page.locator(".changed").and(page.getByRole("img", { name: "a1: flag" })).waitFor();
  await site.look(page, "mines-replay");
});

/** The name of a square of an easy field that the numbers prove safe, or else of one that they do not prove a mine. */
function safestSquare({ squares }) {
  const all = [...squares.keys()];
  const touches = (one, other) => Math.abs((one % 8) - (other % 8)) < 2 && Math.abs((one >> 3) - (other >> 3)) < 2;
  const covered = all.filter((square) => squares[square] === "covered");
  const clues = all.filter((square) => squares[square] > 0)
    .map((square) => ({ count: squares[square], around: covered.filter((other) => touches(square, other)) }));
  const mines = new Set(clues.flatMap(({ count, around }) => (around.length === count ? around : [])));
  const safe = clues.flatMap(({ count, around }) => (around.filter((square) => mines.has(square)).length === count ? around : []));
  const square = [...safe, ...covered].find((square) => !mines.has(square));
  return "abcdefgh"[square % 8] + ((square >> 3) + 1);
}

test("Mines ranks its wins by time", async () => {
  const { token } = await site.api("/v1/players", { name: "Sapper" });
  let game;
  do {
    game = await site.api("/v1/games", { kind: "mines" }, token);
    while (game.status === "active") game = await site.api(`/v1/games/${game.id}/moves`, { move: safestSquare(game.state) }, token);
  } while (game.outcome !== "won");
  const { order, items } = await site.api("/v1/leaderboards/mines.easy.timed");
  const took = Date.parse(game.updated_at) - Date.parse(game.created_at);
  assert.deepEqual([order, items.map(({ game_id, metrics }) => [game_id, metrics.time])], [["time"], [[game.id, took]]]);
  const page = await site.visit(`/games/${game.id}`);
  await page.locator(".result").getByText("Rank 1 of 1").waitFor();
});

test("the plain board comes back by itself when the network has dropped after a move", async () => {
  const { page } = await site.play({ kind: "mines" }, { expected: /ERR_/ });
  await page.route("**/drawing?*", (route) => route.abort());
  await press(page, "Switch to Flag");
  await page.getByText("The board is out of date").waitFor();
  await square(page, "b2").click();
  await site.look(page, "plain-stale");
  await page.unroute("**/drawing?*");
  await page.getByRole("button", { name: "Switch to Dig" }).waitFor();
  assert.equal(await page.getByText("The board is out of date").count(), 0);
  assert.equal((await gameOn(page)).version, 1, "a click on the old drawing plays nothing");
  await square(page, "a1").click();
  await atVersion(page, 2);
});

test("two browsers meet in a room, and play Reversi to a winner", async () => {
  const host = await site.visit("/play/reversi");
  await host.getByLabel("Your name").fill("Ada");
  await host.getByLabel("Clock").selectOption("5 minutes a move");
  await site.look(host, "reversi-setup");
  await press(host, "Invite friends");
  await host.getByText("Waiting for 1 more player").waitFor();
  await site.look(host, "reversi-waiting");
  const guest = await site.visit(await host.getByLabel("Link to share").inputValue());
  await guest.getByLabel("Your name").fill("<b>Bo</b>");
  await press(guest, "Join the game");
  await guest.locator(".stage-tools").waitFor();

  const pages = [host, guest];
  const playable = (page) => page.getByRole("grid").getByRole("button", { disabled: false });
  let game = await gameOn(host);
  await Promise.all(pages.map((page) => atVersion(page, game.version)));
  assert.equal(game.options.turn_seconds, 300);
  assert.deepEqual([await playable(host).count(), await playable(guest).count()], [4, 0]);
  assert.match(await host.locator("[aria-current]").textContent(), /^Ada.*Your turn$/);
  assert.equal(await guest.locator("[aria-current]").textContent(), "AdaTo move");
  assert.match(await guest.getByRole("timer").textContent(), /^\dm$/);

  // One of the shortest games there are: white has no disc left after nine moves.
  for (const [index, move] of ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"].entries()) {
    if (index === 6) await site.look(host, "reversi");
    await square(pages[index % 2], move).click();
    await Promise.all(pages.map((page) => atVersion(page, game.version + index + 1)));
  }
  await host.getByRole("heading", { name: "You won!" }).waitFor();
  await guest.getByRole("heading", { name: /^.Ada. won$/ }).waitFor();
  assert.deepEqual(await host.getByRole("button", { name: /the last move$/ }).evaluateAll((cells) => cells.map((cell) => cell.ariaLabel)), [
    "c5: black, the last move",
  ]);
  game = await gameOn(host);
  assert.deepEqual(game.places, [1, 2]);
  assert.deepEqual(await host.locator(".stage-seats bdi").allTextContents(), ["Ada", "<b>Bo</b>"]);
  await site.look(guest, "reversi-over");
});

test("Flood is won on its own board by following the hints", async () => {
  const page = await site.visit("/play/flood");
  const hinted = page.locator(".flood .hinted");
  await press(page, "Hint");
  await press(page, "Continue");
  await hinted.waitFor();
  await menuSays(page, "leaderboard of games with help");
  await site.look(page, "flood");

  let game;
  do {
    if (game) await press(page, "Hint");
    // The page shows a move before the server has it.
    await Promise.all([page.waitForResponse(/\/moves$/), hinted.click()]);
    await hinted.waitFor({ state: "detached" });
    game = await gameOn(page);
  } while (game.status === "active");
  await page.getByRole("heading", { name: "You won!" }).waitFor();
  assert.deepEqual(game.leaderboards, ["flood.small.assisted"]);

  await page.getByRole("link", { name: "Watch the replay" }).click();
  await page.getByText("The start", { exact: true }).waitFor();
  await site.look(page, "flood-replay");
  assert.equal(await page.locator(".flood").getByRole("button").count(), 0);
  await press(page, "To the end");
  await page.getByRole("img", { name: /covers 81 of 81/ }).waitFor();
});

test("Flood plays on without a network, and its moves outlive a reload", async () => {
  const page = await site.visit("/play/flood", { expected: /ERR_|409/ });
  const colour = page.locator(".flood-palette").getByRole("button", { disabled: false }).first();
  const onServer = async (id, version) => (await site.api(`/v1/games/${id}?after=${version - 1}&wait=10`)).version;
  await colour.waitFor();
  const { id, state: { movesLeft } } = await gameOn(page);
  const atMove = (count) => page.locator("dt:text('Moves left') + dd").getByText(String(movesLeft - count), { exact: true }).waitFor();
  async function playOn(...counts) {
    for (const count of counts) {
      await colour.click();
      await atMove(count);
    }
  }
  await playOn(1);
  assert.equal(await onServer(id, 1), 1);

  await page.route("**/moves", (route) => route.abort());
  await playOn(2, 3, 4);
  await page.getByText("3 moves are waiting").waitFor();
  await page.reload();
  await atMove(4);
  assert.equal((await gameOn(page)).version, 1);
  await page.unroute("**/moves");
  assert.equal(await onServer(id, 4), 4);
  await page.getByText("Connection lost").waitFor({ state: "detached" });

  // Another device moves first, so the page goes back to its game.
  await page.route("**/moves", (route) => route.abort());
  await playOn(5, 6);
  const { token } = await page.evaluate(() => JSON.parse(localStorage.getItem("turnkeep.me")));
  const { legal_moves } = await gameOn(page);
  await site.api(`/v1/games/${id}/moves`, { move: legal_moves.at(-1) }, token);
  await page.unroute("**/moves");
  await page.getByText("your 2 waiting moves were dropped").waitFor();
  await atMove(5);
  await playOn(6);
  assert.equal(await onServer(id, 6), 6);

  await site.api(`/v1/games/${id}/undo`, {}, token);
  await atMove(5);
  await playOn(6);
  assert.equal(await onServer(id, 8), 8);
  const { state } = await gameOn(page);
  assert.deepEqual(await page.locator(".flood-field span").evaluateAll((squares) => squares.map(({ dataset }) => dataset.colour)),
    state.squares);
});
