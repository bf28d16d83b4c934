// Playing, apart from what any one game's board does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, press, useSite } from "./site.js";

const site = useSite();

const gamePath = (page) => `/v1${new URL(page.url()).pathname}`;
const playedMoves = async (page) => (await site.api(`${gamePath(page)}/replay`)).moves;

/** Opens a corridor as its player. Six steps to the right win it. */
async function openCorridor(options) {
  const map = ["##########", "#@     $.#", "##########"];
  const game = await site.api("/v1/games", { kind: "sokoban", options: { map } });
  const page = await site.visit("/", options);
  const player = { ...game.players[0], token: game.token };
  await page.evaluate(async (player) => (await import("/assets/lib/api.js")).setMe(player), player);
  await page.goto(`/games/${game.id}`);
  await atVersion(page, 0);
  return { page, game };
}

async function playAnyMove(page) {
  const { legal_moves, version } = await site.api(gamePath(page));
  await page.locator(`[data-direction="${legal_moves[0]}"]`).click();
  await atVersion(page, version + 1);
}

test("quick keys are all played in order, and illegal ones are dropped", async () => {
  const { page } = await openCorridor();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/moves", (route) => held.then(() => route.continue()));
  for (const key of ["ArrowRight", "d", "ArrowUp", "d", "z", "a", "w", "ArrowRight"]) await page.keyboard.press(key);
  release();
  await atVersion(page, 6);
  assert.deepEqual(await playedMoves(page), ["right", "right", "left", "right"]);
});

test("a swipe moves, and a double tap undoes", async () => {
  const { page } = await openCorridor();
  const { x, y } = await page.locator(".board").boundingBox();
  await page.mouse.move(x + 50, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 40, { steps: 4 });
  await page.mouse.up();
  await atVersion(page, 1);
  await page.locator(".board").dblclick();
  await atVersion(page, 2);
  assert.deepEqual(await playedMoves(page), []);
});

test("a reload resumes the game, and so does coming back to play", async () => {
  const page = await site.visit("/play/2048");
  await atVersion(page, 0);
  await playAnyMove(page);
  const address = page.url();
  await page.reload();
  await atVersion(page, 1);
  await page.goto("/play/2048");
  await atVersion(page, 1);
  assert.equal(page.url(), address);
  await page.getByText("Best", { exact: true }).waitFor();
  await site.look(page, "table-playing");
  const { y, height } = await page.locator(".stage").boundingBox();
  assert.ok(y + height <= 800, "the board and its controls fit a laptop");
});

test("a lost answer shows, and its move is not played twice", async () => {
  const { page } = await openCorridor({ expected: /ERR_FAILED|409/ });
  let isDown = true;
  await page.route("**/moves", async (route) => {
    if (!isDown) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await page.keyboard.press("d");
  await page.keyboard.press("a");
  await page.getByText("Connection lost").waitFor();
  isDown = false;
  await atVersion(page, 2);
  await page.getByText("Connection lost").waitFor({ state: "hidden" });
  assert.deepEqual(await playedMoves(page), ["right", "left"]);
});

test("a move meant for a position that another window has left is not played", async () => {
  const { page, game } = await openCorridor({ expected: /409/ });
  await site.api(`${gamePath(page)}/moves`, { move: "right" }, game.token);
  await page.keyboard.press("d");
  await page.getByText("The game had moved on").waitFor();
  await atVersion(page, 1);
  assert.deepEqual(await playedMoves(page), ["right"]);
});

test("help warns once before it takes a game off the unassisted leaderboard", async () => {
  const page = await site.visit("/play/2048");
  await atVersion(page, 0);
  await playAnyMove(page);
  await press(page, "Undo");
  await page.getByRole("dialog").getByText("off the unassisted leaderboard").waitFor();
  await site.look(page, "table-warning");
  await press(page, "Cancel");
  assert.deepEqual((await site.api(gamePath(page))).leaderboards, ["2048-4x4"]);

  await page.keyboard.press("z");
  await press(page, "Continue");
  await atVersion(page, 2);
  await page.getByRole("link", { name: "assisted leaderboard" }).waitFor();
  await press(page, "Hint");
  await page.getByText(/^Hint: (up|right|down|left)$/).waitFor();
  await site.look(page, "table-hint");

  await press(page, "Autoplay");
  await page.waitForFunction(() => document.querySelector(".board").dataset.version > 5);
  await press(page, "Autoplay");
  await page.getByRole("button", { name: "Autoplay", pressed: false }).waitFor();
  await press(page, "Resign");
  await press(page, "Yes, resign");
  await page.locator(".result").getByText("Resigned").waitFor();
  await press(page, "Play again");
  await atVersion(page, 0);
});

test("a solved level shows its rank, and the next visit opens the next level", async () => {
  const page = await site.visit("/play/sokoban");
  await atVersion(page, 0);
  const { token } = await site.api("/v1/players", {});
  const { moves } = await site.api("/v1/solve", { kind: "sokoban", level: "sokoban-starter/1" }, token);
  for (const move of moves) await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[move]);
  await page.locator(".result").getByText("Rank 1 of 1").waitFor();
  await page.getByRole("link", { name: "Next level" }).waitFor();
  await site.look(page, "table-result");
  await page.goto("/play/sokoban");
  await atVersion(page, 0);
  assert.equal((await site.api(gamePath(page))).level.number, 2);

  await press(page, "Autoplay");
  await press(page, "Continue");
  await page.locator(".result").getByText("unranked: the server helped").waitFor();
});

test("a visitor joins a waiting game from its link", async () => {
  const game = await site.api("/v1/games", { kind: "schwarzer-peter", name: "host" });
  const page = await site.visit(`/games/${game.id}`);
  await page.getByLabel("Your name").fill("<b>friend</b>");
  await site.look(page, "table-join");
  await press(page, "Join the game");
  await page.getByRole("button", { name: "Resign" }).or(page.locator(".result")).waitFor();
  assert.deepEqual((await site.api(gamePath(page))).players.map(({ name }) => name), ["host", "<b>friend</b>"]);
});

test("a game without a script is played from its drawing and its legal moves", async () => {
  const { page } = await openCorridor();
  await page.route("**/games/sokoban/*", async (route) => {
    const response = await route.fetch({ url: route.request().url().replace("sokoban", "plain") });
    await route.fulfill({ response });
  });
  await page.reload();
  await press(page, "right");
  await atVersion(page, 1);
  assert.equal(await page.locator(".board pre").textContent(), "##########\n# @    $.#\n##########");
  await site.look(page, "table-plain");
  for (let version = 2; version <= 6; version++) {
    await page.keyboard.press("Enter");
    await atVersion(page, version);
  }
  await page.locator(".result").getByText("Solved!").waitFor();
});
