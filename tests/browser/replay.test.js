// Watching a game, finished or in play.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, press, setHidden, useSite } from "./site.js";

const site = useSite();

const CORRIDOR = { kind: "sokoban", options: { map: ["########", "#@   $.#", "########"] } };

const write = (game, route, body = {}) => site.api(`/v1/games/${game.id}/${route}`, body, game.token);

/** Two moves, an undo, and three moves that win. */
async function gameWithUndo() {
  const game = await site.api("/v1/games", { ...CORRIDOR, moves: "rr" });
  await write(game, "undo");
  await write(game, "moves", { moves: "rrr" });
  return game;
}

test("a replay steps through an undo, and plays to its end", async () => {
  const page = await site.visit(`/games/${(await gameWithUndo()).id}`);
  await atVersion(page, 6);
  await page.locator(".result").getByText("Solved!").waitFor();
  await press(page, "To the start");
  await atVersion(page, 0);
  await press(page, "Step forward");
  await page.getByText("Move 1: right").waitFor();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.getByText("Undo: 1 move taken back").waitFor();
  await page.waitForURL(/\?version=3$/);
  await site.look(page, "replay-undo");
  await press(page, "Step back");
  await atVersion(page, 2);
  await page.getByLabel("Speed").selectOption("8");
  await press(page, "Play");
  await atVersion(page, 6);
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
});

test("a link opens its version, or the end if there is no such version", async () => {
  const { id } = await gameWithUndo();
  const page = await site.visit(`/games/${id}?version=4`);
  await atVersion(page, 4);
  await page.getByText("Move 2: right").waitFor();
  await page.goto(`/games/${id}?version=99`);
  await atVersion(page, 6);
});

test("a game in play is followed live, unless the viewer has stepped back", async () => {
  const game = await site.api("/v1/games", { ...CORRIDOR, moves: "r" });
  const page = await site.visit(`/games/${game.id}`);
  await page.getByText("Live", { exact: true }).waitFor();
  await write(game, "moves", { move: "right" });
  await atVersion(page, 2);
  await press(page, "Step back");
  await write(game, "moves", { move: "right" });
  await page.getByText("1 of 3 moves").waitFor();
  await press(page, "To the end");
  await write(game, "moves", { move: "right" });
  await atVersion(page, 4);
  await page.locator(".result").waitFor();
});

test("a ranked game shows its plot and its rank", async () => {
  const game = await site.api("/v1/games", { kind: "2048", name: "ada" });
  await write(game, "autoplay", { strategy: "random", max_moves: 10_000 });
  const page = await site.visit(`/games/${game.id}?version=20`);
  await page.getByText("Rank 1 of 1").waitFor();
  await page.locator(".plot-line[d*=\"L\"]").waitFor();
  await site.look(page, "replay-ranked");
});

test("a game of 100,000 moves opens and scrubs with a few small requests", async () => {
  const game = await site.api("/v1/games", { ...CORRIDOR, moves: "49998(rl)4r" });
  const page = await site.visit("/");
  const answers = [];
  page.on("response", (response) => response.url().includes("/v1/") && answers.push(response.body()));
  await page.goto(`/games/${game.id}`);
  await atVersion(page, 100_000);
  await page.locator(".plot-line[d*=\"L\"]").waitFor();
  await page.getByRole("slider").fill("54321");
  await page.getByText("Move 54,321: right").waitFor();
  assert.ok(answers.length <= 20, `${answers.length} requests`);
  assert.ok(Buffer.concat(await Promise.all(answers)).length < 100_000);
});

test("tabs that are out of sight leave the browser its connections, and catch up when seen", async () => {
  const game = await site.api("/v1/games", { ...CORRIDOR, moves: "r" });
  const context = (await site.visit("/")).context();
  const tabs = [];
  while (tabs.length < 7) {
    const tab = await context.newPage();
    await Promise.all([tab.waitForResponse("**/events?*"), tab.goto(`/games/${game.id}`)]);
    await setHidden(tab, true);
    tabs.push(tab);
  }
  await write(game, "moves", { moves: "rrr" });
  await setHidden(tabs[0], false);
  await atVersion(tabs[0], 4);
  await tabs[0].locator(".result").waitFor();
});
