// How pages load: from few files that are cached for good, and with a way to retry where one fails.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, gameOn, useSite } from "./site.js";

const site = useSite();
const notice = (page) => page.getByText("This page has not finished loading.");

for (const [file, pattern] of [["script", "**/assets/site.*.js"], ["style sheet", "**/assets/games/2048/board.*.css"]]) {
  for (const [fault, answer] of [["is cut off", (route) => route.abort()], ["is missing", (route) => route.fulfill({ status: 404 })]]) {
    test(`a page whose ${file} ${fault} says so, and loads when asked again`, async () => {
      const page = await site.visit("about:blank", { expected: /ERR_FAILED|404|MIME type/ });
      await page.route(pattern, answer);
      await page.goto("/play/2048");
      await notice(page).waitFor({ timeout: 4000 });
      await page.unroute(pattern);
      await page.getByRole("link", { name: "Try again" }).click();
      await atVersion(page, 0);
      await notice(page).waitFor({ state: "detached" });
    });
  }
}

test("a game's page takes under 100 kB, and none of its files is asked for on the next visit", async () => {
  const page = await site.visit("about:blank");
  const loaded = async () => {
    await page.goto("/play/dunslip");
    await atVersion(page, 0);
    const entries = await page.evaluate(() => performance.getEntries().map((entry) => entry.toJSON()));
    return entries.filter(({ transferSize }) => transferSize > 0);
  };
  const first = await loaded();
  assert.ok(first.some(({ name }) => /site\.\w+\.js$/.test(name)));
  assert.ok(first.reduce((sum, { transferSize }) => sum + transferSize, 0) < 100_000);
  assert.deepEqual((await loaded()).map(({ name }) => name).filter((name) => name.includes("/assets/")), []);
});

test("a page whose first request hangs says so", async () => {
  const page = await site.visit("/");
  await page.route("**/v1/**", () => {});
  await page.goto("/play/2048");
  await notice(page).waitFor({ timeout: 4000 });
});

test("a page under /play/ becomes its game's page without loading again", async () => {
  const page = await site.visit("/");
  let loads = 0;
  page.on("load", () => loads++);
  await page.getByRole("link", { name: "Play Sokoban" }).click();
  await atVersion(page, 0);
  const { id, level } = await gameOn(page);
  assert.equal(new URL(page.url()).pathname, `/games/${id}`);
  await page.getByRole("heading", { level: 1, name: level.title }).waitFor();
  assert.ok((await page.title()).includes(level.title));
  await page.getByText("Check this game yourself").waitFor();
  assert.equal(loads, 1);
});

test("a page that is open needs none of the server's files to play on, as after an upgrade", async () => {
  const { page, game } = await site.play({ kind: "sokoban", options: { map: "######\n#@ $.#\n######" } });
  const asked = [];
  await page.route(/\/assets\/.*\.(js|css)/, (route) => asked.push(route.request().url()) && route.fulfill({ status: 404 }));
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await atVersion(page, 2);
  await page.locator(".primary:focus").waitFor();
  assert.equal((await site.api(`/v1/games/${game.id}`)).outcome, "won");
  assert.deepEqual(asked, []);
});
