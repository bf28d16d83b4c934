// Plays the static page of docs/add-a-game.md in Chromium, from another origin than the server's.
// CHROMIUM names the browser, and SCREENSHOTS a folder for pictures of the page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

import { blocksOf, Reader } from "./reader.js";

const blocks = blocksOf("docs/add-a-game.md");
const indexOf = (/** @type {string} */ start) => blocks.findIndex(({ code }) => code.startsWith(start));
const [rulesAt, pageAt] = ["// pig/rules.js", "<!-- site/index.html"].map(indexOf);

test("the page has under 30 lines", () => {
  assert.ok(blocks[pageAt].code.trimEnd().split("\n").length < 30);
});

test("the page shows a picture, sounds, takes fast clicks, reloads, and is ranked in the daily challenge", async (t) => {
  const reader = new Reader();
  t.after(() => reader.close());
  reader.run("export TURNKEEP_ADMIN_TOKEN=the-admin-of-this-test");
  await reader.serve("turnkeep serve");
  for (const block of blocks.slice(rulesAt, pageAt + 1)) await reader.follow(block);

  const html = readFileSync(join(reader.folder, "site/index.html"));
  const host = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html)).listen(0, "127.0.0.1");
  await once(host, "listening");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", chromiumSandbox: false });
  t.after(() => browser.close().finally(() => host.close()));

  const page = await browser.newPage();
  /** @type {string[]} */
  const failures = [];
  page.on("pageerror", (error) => failures.push(error.message));
  page.on("response", (response) => response.status() >= 400 && failures.push(`${response.status()} ${new URL(response.url()).pathname}`));
  await page.addInitScript(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function() {
      return play.call(this).then(() => void (document.body.dataset.soundSeconds = String(this.duration)));
    };
  });
  // Slow moves make sure that the clicks overtake them.
  await page.route("**/moves", (route) => sleep(50).then(() => route.continue()));
  const withMovesLeft = (/** @type {number} */ count) => page.getByText(new RegExp(`moves left ${count}$`)).innerText();

  await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (host.address()).port}`);
  await withMovesLeft(25);
  await page.getByAltText("A die").evaluate((/** @type {HTMLImageElement} */ picture) => picture.decode());
  await page.getByLabel("Your name").fill("<b>Ada");
  await Promise.all([page.waitForResponse("**/players/me"), page.keyboard.press("Enter")]);
  const moves = Array.from({ length: 25 }, (_, index) => (index % 3 === 2 ? "bank" : "roll"));
  const click = (/** @type {string[]} */ ids) => page.evaluate((ids) => ids.forEach((id) => document.getElementById(id)?.click()), ids);
  await click(moves.slice(0, 20));
  const midway = await withMovesLeft(5);
  await page.locator("body[data-sound-seconds='0.05']").waitFor();

  await page.reload();
  assert.equal(await withMovesLeft(5), midway);
  await page.getByText("Pot").click();
  await click([...moves.slice(20), "roll"]);
  const [, score] = (await withMovesLeft(0)).match(/score (\d+)/) ?? [];
  const row = page.getByText(`1. <b>Ada: ${score}`, { exact: true });
  await row.waitFor();
  assert.deepEqual([failures, await page.getByRole("alert", { includeHidden: true }).innerText()], [[], ""]);

  await page.reload();
  await row.waitFor();
  assert.deepEqual(failures, ["409 /v1/contests/daily-pig/games"]);
  const token = await page.evaluate(() => localStorage.pigToken);
  const get = (/** @type {string} */ path) => JSON.parse(reader.run(`curl -s localhost:8080${path} -H 'Authorization: Bearer ${token}'`));
  const { items } = get("/v1/contests/daily-pig/games");
  assert.deepEqual([items.length, get(`/v1/games/${items[0].game_id}/replay`).moves], [1, moves]);

  for (const width of process.env.SCREENSHOTS ? [360, 1280] : []) {
    await page.setViewportSize({ width, height: 500 });
    await page.screenshot({ path: join(process.env.SCREENSHOTS ?? "", `own-page-${width}.png`) });
  }
});
