// A game's page on a phone, held either way.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, PHONE, press, swipe, useSite } from "./site.js";

const site = useSite(["--site-name", "The Puzzle and Card Club of Upper Nether Wallop"]);

const UPRIGHT = PHONE.viewport;
const SIDEWAYS = { width: UPRIGHT.height, height: UPRIGHT.width };

/** Waits until all that matches is whole on the first screen, held either way, and nothing scrolls sideways. */
async function fitsFirstScreen(page, selector) {
  for (const size of [SIDEWAYS, UPRIGHT]) {
    await page.setViewportSize(size);
    await page.waitForFunction(([selector, { width, height }]) => {
      const boxes = [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
      const fits = ({ left, right, bottom }) => left >= 0 && right <= width && bottom + scrollY <= height;
      return boxes.length > 1 && boxes.every(fits) && document.documentElement.scrollWidth <= width;
    }, [selector, size], { timeout: 5000 });
  }
}

test("the board, the tools and the line of help share the first screen, as do a replay's buttons", async () => {
  const name = "Wolfeschlegelsteinhausenberger I";
  const { page, game, player } = await site.play({ kind: "2048", name }, PHONE);
  const playing = ".board, .stage-line, .stage-tools button, .masthead a";
  await page.locator(".stage-line").getByText("Swipe on the board to move.").waitFor();
  await fitsFirstScreen(page, playing);
  await swipe(page.locator(".board"), game.legal_moves[0]);
  await atVersion(page, 1);
  assert.equal(await page.evaluate(() => scrollY), 0);

  await page.goto(`/games/${game.id}?version=0`);
  await fitsFirstScreen(page, ".board, .replay-buttons button");
  for (const kind of ["sokoban", "dunslip"]) {
    await page.goto(`/play/${kind}`);
    await atVersion(page, 0);
    await fitsFirstScreen(page, playing);
  }
  await page.goto("/play/schwarzer-peter");
  await page.getByLabel("Players").selectOption("4");
  await press(page, "Play a bot");
  await page.locator(".card-table").waitFor();
  await fitsFirstScreen(page, ".felt, .table-talk");

  await site.api(`/v1/games/${game.id}/resign`, {}, player.token);
  for (const path of ["/", "/leaderboards/2048-4x4", `/players/${player.id}`, `/games/${game.id}`, "/play/2048"]) {
    await page.goto(path);
    if (/games|play\//.test(path)) await page.locator(".board").waitFor();
    const width = await page.evaluate(() => {
      document.documentElement.style.fontSize = "200%";
      return document.documentElement.scrollWidth;
    });
    assert.ok(width <= UPRIGHT.width, `${path} is ${width} pixels wide in large text`);
  }
});
