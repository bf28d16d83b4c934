// The main flows in Firefox, which FIREFOX names. Playwright drives only its own build of it, so these use Puppeteer.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import puppeteer from "puppeteer-core";

import { gameOn, useSite } from "./site.js";

const site = useSite(["--games", fileURLToPath(new URL("../../examples", import.meta.url))]);
const errors = [];
let browser, context;

before(
  async () => (browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" })),
);
after(() => browser?.close());
afterEach(async () => {
  await context.close();
  assert.deepEqual(errors.splice(0), []);
});

async function visit(path) {
  context = await browser.createBrowserContext();
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  await page.goto(site.url + path);
  return page;
}

const atVersion = (page, version) => page.waitForSelector(`.board[data-version="${version}"]`);
const click = async (page, selector) => (await page.waitForSelector(selector, { visible: true })).click();
const follow = (page, selector) => Promise.all([page.waitForNavigation(), click(page, selector)]);
const arrow = (move) => `Arrow${move[0].toUpperCase()}${move.slice(1)}`;

test("a visitor goes from the home page to 2048, moves, and finds the game again", async () => {
  const page = await visit("/");
  await follow(page, "a[href='/play/2048']");
  for (let version = 0; version < 3; version++) {
    await atVersion(page, version);
    await page.keyboard.press(arrow((await gameOn(page)).legal_moves[0]));
  }
  await atVersion(page, 3);
  const address = page.url();
  await page.goto(`${site.url}/play/2048`);
  await atVersion(page, 3);
  assert.equal(page.url(), address);
  await page.waitForSelector("#not-loaded", { hidden: true });
});

test("a level is solved, ranked and followed by the next, and its replay steps", async () => {
  const { token } = await site.api("/v1/players", {});
  const { moves } = await site.api("/v1/solve", { kind: "sokoban", level: "sokoban-starter/1" }, token);
  const page = await visit("/play/sokoban");
  await atVersion(page, 0);
  for (const move of moves) await page.keyboard.press(arrow(move));
  await page.waitForSelector(".result .primary");
  const { id, outcome, leaderboards } = await gameOn(page);
  assert.equal(outcome, "won");
  await follow(page, ".result .primary");
  await atVersion(page, 0);
  assert.equal((await gameOn(page)).level.number, 2);

  await page.goto(`${site.url}/leaderboards/${leaderboards[0]}`);
  await follow(page, `a[href^='/games/${id}']`);
  await atVersion(page, moves.length);
  await page.keyboard.press("ArrowLeft");
  await atVersion(page, moves.length - 1);
});

test("an uploaded game is played against a bot, whose answer arrives by itself", async () => {
  const page = await visit("/play/reversi");
  await follow(page, "button::-p-text(Play a bot)");
  const square = await page.waitForSelector(".board [role=grid] button:not([aria-disabled=true])");
  const { version } = await gameOn(page);
  await square.click();
  await atVersion(page, version + 2);
});

test("the designer solves its first level", async () => {
  const page = await visit("/design/sokoban");
  await click(page, "button::-p-text(Solve)");
  assert.ok(await page.waitForSelector("::-p-text(It can be won in)"));
});
