// A server on a database of its own, and Chromium to visit it.
// TURNKEEP names the binary, CHROMIUM the browser, and SCREENSHOTS a folder for `look` to save into.
// BACK_FORWARD_CACHE=off makes Back load each page again.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const BINARY = process.env.TURNKEEP ?? fileURLToPath(new URL("../../target/debug/turnkeep", import.meta.url));
const SIZES = { phone: { width: 360, height: 740 }, laptop: { width: 1280, height: 800 } };

function launch() {
  // Playwright turns the back/forward cache off, where a visitor's browser has it on.
  const ignoreDefaultArgs = process.env.BACK_FORWARD_CACHE === "off" ? [] : ["--disable-back-forward-cache"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", chromiumSandbox: false, ignoreDefaultArgs });
}

export const atVersion = (page, version) => page.locator(`.board[data-version="${version}"]`).waitFor();
/** Lets a page import the scripts' sources, which the server does not serve, from `/assets/source/`. */
export const serveSources = (page) =>
  page.route("**/assets/source/**", (route) => {
    const [, file] = route.request().url().split("/assets/source/");
    const folder = file.startsWith("turnkeep/") ? "clients/js" : "src/web/assets";
    return route.fulfill({ path: fileURLToPath(new URL(`../../${folder}/${file}`, import.meta.url)) });
  });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Opens a game's menu, and presses one of its buttons or links. */
export async function fromMenu(page, name) {
  await press(page, "Menu");
  await page.locator(".menu-items").getByText(name, { exact: true }).click();
}

/** Opens a game's menu, waits for a note in it, and closes it. */
export async function menuSays(page, text) {
  await press(page, "Menu");
  await page.getByRole("dialog").getByText(text).waitFor();
  await press(page, "Close");
}

/** For `site.visit`: a phone held upright, with a touch screen. */
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** Puts a finger down at the first of some points `{x, y}` of the window, draws it through the others, and lifts it. */
export async function touch(page, first, ...others) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first] });
  for (const point of others) await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await devtools.detach();
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Taps the middle of an element with a finger. */
export async function tap(locator) {
  await touch(locator.page(), await middleOf(locator));
}

/** Swipes with a finger from the middle of an element: "up", "down", "left" or "right". */
export async function swipe(locator, direction) {
  const { x, y } = await middleOf(locator);
  const [across, down] = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] }[direction];
  await touch(locator.page(), ...[0, 30, 60].map((length) => ({ x: x + across * length, y: y + down * length })));
}

/** Puts a tab out of sight, or back. A headless browser has all its tabs in sight. */
export const setHidden = (page, isHidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);

/** The game that a page shows, as a spectator sees it. */
export async function gameOn(page) {
  const { origin, pathname } = new URL(page.url());
  return (await fetch(`${origin}/v1${pathname}`)).json();
}

/** Runs in a page, and lists its texts under 11 pixels and its links under 40 pixels high. A link in a sentence may be lower. */
function findTooSmall() {
  const ownText = (element) => [...element.childNodes].filter((node) => node instanceof Text).map(({ data }) => data).join("");
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 1;
  const isInSentence = (link) => {
    let line = link;
    while (getComputedStyle(line).display.startsWith("inline")) line = line.parentElement;
    return line !== link && /\p{L}/u.test(ownText(link.parentElement) + ownText(line));
  };
  // Pictures, and the tiles of 2048, are as large as their board allows.
  return [...document.body.querySelectorAll(":not(svg *, [data-power])")].filter(isShown).flatMap((element) => {
    const [size, { height }] = [parseFloat(getComputedStyle(element).fontSize), element.getBoundingClientRect()];
    const isTiny = size > 0 && size < 11 && ownText(element).trim();
    const isLow = element.matches("a[href]") && height < 39.5 && !isInSentence(element);
    return isTiny || isLow ? [`${isTiny ? `text of ${size}` : `link of ${height}`} pixels: ${element.outerHTML.slice(0, 120)}`] : [];
  });
}

/**
 * Call it once in a test file. A test fails if any of its pages logs an error or asks another host.
 * @param {string[]} [moreFlags] For the server.
 * @param {string[]} [command] What to run in place of `serve`.
 */
export function useSite(moreFlags = [], command = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "turnkeep-"));
  let server, browser, errors = [];

  const site = {
    url: "",

    /** GETs, or with a body POSTs, unless `method` says otherwise. */
    async api(path, body, token, method = body ? "POST" : "GET") {
      const headers = token ? { Authorization: `Bearer ${token}` } : {};
      const response = await fetch(site.url + path, { method, body: JSON.stringify(body), headers });
      assert.ok(response.ok, `${path}: ${await response.clone().text()}`);
      return response.json();
    },

    /** Opens a page as a new visitor. `expected` matches console errors that the test causes on purpose, and `alsoFrom` is another origin that it may ask. */
    async visit(path, { expected, alsoFrom = site.url, ...options } = {}) {
      const context = await browser.newContext({ viewport: SIZES.laptop, baseURL: site.url, ...options });
      const page = await context.newPage();
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on("console",
        (message) =>
          message.type() === "error" && !expected?.test(message.text()) && errors.push(`${message.text()} ${message.location().url}`));
      page.on("request",
        (request) =>
          /^http/.test(request.url()) && ![site.url, alsoFrom].some((url) => request.url().startsWith(url)) && errors.push(request.url()));
      await page.goto(path);
      return page;
    },

    /** Opens a page in a browser that has a player's `{id, name, token}`. */
    visitAs({ id, name, token }, path, options) {
      const localStorage = [{ name: "turnkeep.me", value: JSON.stringify({ id, name, token }) }];
      return site.visit(path, { storageState: { cookies: [], origins: [{ origin: new URL(site.url).origin, localStorage }] }, ...options });
    },

    /** Makes a player and a game of theirs, and opens its page. `write` acts as that player on another device. */
    async play(request, options) {
      const game = await site.api("/v1/games", request);
      const player = { ...game.players[0], token: game.token };
      const page = await site.visitAs(player, `/games/${game.id}`, options);
      await atVersion(page, game.version);
      return { page, game, player, write: (route, body = {}) => site.api(`/v1/games/${game.id}/${route}`, body, game.token) };
    },

    /** Holds a page to axe-core, to the window's width, and to the least sizes of text and links: light on a laptop, and dark on a phone. */
    async look(page, name) {
      await page.evaluate(axe.source);
      for (const [size, colorScheme] of [["phone", "dark"], ["laptop", "light"]]) {
        await page.setViewportSize(SIZES[size]);
        await page.emulateMedia({ colorScheme });
        await page.evaluate(() =>
          document.getAnimations().forEach((animation) => animation.effect.getComputedTiming().endTime < Infinity && animation.finish())
        );
        if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${size}.png`), fullPage: true });
        const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
        const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
        assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], `${name} on a ${size}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than a ${size}`);
        assert.deepEqual(await page.evaluate(findTooSmall), [], `${name} on a ${size}`);
      }
    },
  };

  before(async () => {
    const flags = [...(command ?? ["--database", join(folder, "games.db"), "--log-level", "error"]), "--bind", "127.0.0.1:0"];
    server = spawn(BINARY, [...flags, ...moreFlags], { env: { ...process.env, TURNKEEP_RATE_LIMIT: "0" },
      stdio: ["ignore", "pipe", "inherit"] });
    [site.url] = String(await once(server.stdout, "data")).match(/http:\S+/);
    browser = await launch();
  });

  afterEach(async () => {
    const seen = errors;
    await Promise.all(browser.contexts().map((context) => context.close()));
    errors = [];
    assert.deepEqual(seen, []);
  });

  after(async () => {
    await browser?.close();
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  });

  return site;
}
