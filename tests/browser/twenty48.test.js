// 2048 in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, useSite } from "./site.js";

const site = useSite();
const KEYS = { up: "ArrowUp", right: "ArrowRight", down: "ArrowDown", left: "ArrowLeft" };

/** Plays legal moves by keyboard, each time comparing the tiles with the server's. */
async function playUntil(page, isDone) {
  for (;;) {
    const game = await gameOn(page);
    const values = game.state.board.flat().filter(Boolean).map(String);
    await page.waitForFunction((count) => document.querySelectorAll(".tile").length === count, values.length);
    assert.deepEqual(await page.locator(".tile").allTextContents(), values);
    if (isDone(game)) return game;
    await page.keyboard.press(KEYS[game.legal_moves[game.version % game.legal_moves.length]]);
    await atVersion(page, game.version + 1);
  }
}

/** Opens a game that was made through the API, as its player. */
function openAsPlayer({ id, token, players: [player] }) {
  return site.visitAs({ ...player, token }, `/games/${id}`);
}

test("a player chooses a size and a goal, wins, keeps going and plays to the end", async () => {
  const page = await site.visit("/play/2048", { reducedMotion: "reduce" });
  await atVersion(page, 0);
  await fromMenu(page, "Other options");
  await page.getByLabel("Width").selectOption("6");
  await page.getByText("Unranked: only boards up to 5 × 5").waitFor();
  await page.getByLabel("Width").selectOption("3");
  await page.getByLabel("Height").selectOption("3");
  await page.getByLabel("Goal").selectOption("8");
  await page.getByText("Ranked: this plays for the 3 × 3 leaderboard").waitFor();
  await site.look(page, "2048-setup");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await page.getByRole("img", { name: /^Board of 3 by 3\. Row 1: / }).waitFor();

  await playUntil(page, (game) => game.state.won);
  await page.getByRole("heading", { name: "You made 8!" }).waitFor();
  await site.look(page, "2048-won");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Keep going" }).waitFor({ state: "hidden" });

  const game = await playUntil(page, (game) => game.status === "finished");
  assert.equal(game.outcome, "overvictory");
  await page.locator(".result").getByRole("heading", { name: "You won!" }).waitFor();
  await site.look(page, "2048-finished");
});

test("tiles slide and merge in a game that is well under way", async () => {
  const game = await site.api("/v1/games", { kind: "2048", name: "Ada", seed: 1 });
  // Large tiles take a while to make, and only the picture needs them.
  const moves = process.env.SCREENSHOTS ? 900 : 60;
  let { version, status } = game;
  while (version < moves && status === "active") {
    const request = { strategy: "best", max_moves: moves - version };
    ({ version, status } = await site.api(`/v1/games/${game.id}/autoplay`, request, game.token));
  }
  const page = await openAsPlayer(game);
  await atVersion(page, version);
  await site.look(page, "2048-midgame");
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    window.tileKeyframes = [];
    Element.prototype.animate = function(keyframes, options) {
      if (this.matches(".tile")) window.tileKeyframes.push(keyframes);
      return animate.call(this, keyframes, options);
    };
  });
  await playUntil(page, (game) => game.version === version + 4 || game.status === "finished");

  const events = (await site.api(`/v1/games/${game.id}/history?after=${version}`)).items.flatMap((entry) => entry.events);
  const [slides, pops] = [events.filter(({ type }) => type === "slide"), events.filter(({ type }) => type !== "slide")];
  const animations = await page.evaluate(() => window.tileKeyframes);
  assert.ok(slides.length > 0 && pops.some(({ type }) => type === "merge"));
  assert.deepEqual(animations.flatMap(([{ translate }]) => translate ?? []),
    slides.map(({ from, to }) => `${(from[0] - to[0]) * 100}% ${(from[1] - to[1]) * 100}%`));
  assert.equal(animations.filter((keyframes) => "scale" in keyframes.at(-1)).length, pops.length);
});

test("every value fits its tile, on the smallest board and the largest", async () => {
  const everyValue = (y) => Array.from({ length: 16 }, (_, x) => ((y * 16 + x) % 41 ? 2 ** ((y * 16 + x) % 41) : 0));
  const smallest = [[2 ** 40, 2 ** 19], [2 ** 39, 0]];
  const largest = Array.from({ length: 16 }, (_, y) => everyValue(y));
  for (const [name, board] of Object.entries({ smallest, largest })) {
    const page = await openAsPlayer(await site.api("/v1/games", { kind: "2048", options: { board } }));
    await atVersion(page, 0);
    await site.look(page, `2048-${name}`);
    await page.setViewportSize({ width: 360, height: 740 });
    const overflowing = await page.locator(".tile > span").evaluateAll((faces) =>
      faces.filter((face) => face.scrollWidth > face.clientWidth + 1).map((face) => face.textContent)
    );
    assert.deepEqual(overflowing, []);
  }
});
