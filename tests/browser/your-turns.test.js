// The count of one's turns, "Your games", and the connections that a browser's tabs share.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { atVersion, press, setHidden, useSite } from "./site.js";
import { ADMIN_TOKEN, uploadAs } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN]);

const TURNS = "/v1/players/me/turns";
const titled = (page, start) => page.waitForFunction((start) => document.title.startsWith(start), start, { polling: 100 });
const newPlayer = () => site.api("/v1/players", {});

/** Begins a race in which `first` is on turn. `step` moves for a player. */
async function race(first, second, turn_seconds = 86_400) {
  await uploadAs(site, "race", "race");
  const { id } = await site.api("/v1/games", { kind: "race", options: { players: 2, turn_seconds } }, first.token);
  const { version } = await site.api(`/v1/games/${id}/join`, {}, second.token);
  const write = ({ token }, route, body = {}) => site.api(`/v1/games/${id}/${route}`, body, token);
  return { id, version, path: `/games/${id}`, write, step: (player) => write(player, "moves", { move: "step" }) };
}

/** Records the addresses that a browser asks for, and which of its requests are open. */
function watchRequests(context) {
  const [asked, open] = [[], new Set()];
  context.on("request", (request) => asked.push(request.url()) && open.add(request));
  for (const event of ["requestfinished", "requestfailed"]) context.on(event, (request) => open.delete(request));
  return {
    count: (part) => asked.filter((url) => url.includes(part)).length,

    /** Waits until the open requests are this many streams and waits for turns, and nothing else. */
    async settleAt(streams, waits) {
      const expected = [...Array(streams).fill("events"), ...Array(waits).fill("turns")];
      const held = () =>
        [...open].filter((request) => !request.frame().page().isClosed()).map((request) =>
          new URL(request.url()).pathname.split("/").at(-1)
        ).sort();
      for (let tries = 0; tries < 600 && String(held()) !== String(expected); tries++) await sleep(50);
      assert.deepEqual(held(), expected);
    },
  };
}

test("ten windows of tables and replays leave the site usable, and each table's title says when it is your turn", async () => {
  const [ada, bo, cy] = await Promise.all([newPlayer(), newPlayer(), newPlayer()]);
  const games = [];
  for (let index = 0; index < 10; index++) games.push(await race(bo, index < 7 ? ada : cy));
  const blank = await site.visitAs(ada, "about:blank");
  const context = blank.context();
  const requests = watchRequests(context);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  const tabs = [];
  for (const { path, version } of games) {
    const tab = await context.newPage();
    await tab.goto(path);
    await atVersion(tab, version);
    tabs.push(tab);
  }
  await requests.settleAt(3, 1);
  await blank.goto("/leaderboards");
  await blank.getByRole("heading", { name: "Leaderboards" }).waitFor();
  await blank.close();

  // Windows without a stream follow their games too, and can be played in.
  for (const [index, game] of games.entries()) {
    await game.step(bo);
    await atVersion(tabs[index], game.version + 1);
  }
  for (const [index, tab] of tabs.entries()) await titled(tab, index < 7 ? "(7) Your turn · Race" : "(7) Race");
  await site.look(tabs[0], "turns-count");
  for (const [index, tab] of tabs.slice(0, 7).entries()) {
    await press(tab, "step");
    await atVersion(tab, games[index].version + 2);
    await titled(tabs[9], index < 6 ? `(${6 - index}) Race` : "Race");
  }

  // Out of sight, all ten hold one connection between them, also after its holder has closed.
  for (const tab of tabs) await setHidden(tab, true);
  await requests.settleAt(0, 1);
  for (const tab of tabs.slice(7)) await tab.close({ runBeforeUnload: true });
  const streams = requests.count("/events");
  for (const [index, game] of games.slice(0, 7).entries()) {
    assert.doesNotMatch(await tabs[index].title(), /Your turn/);
    await game.step(bo);
    await titled(tabs[index], `(${index + 1}) Your turn · Race`);
  }
  assert.deepEqual([requests.count("/events"), errors], [streams, []]);
});

test("a turn that stays due is asked for only now and then, and one that is played elsewhere leaves the count", async () => {
  const [ada, bo] = await Promise.all([newPlayer(), newPlayer()]);
  const [due] = [await race(ada, bo), await race(bo, ada)];
  const page = await site.visitAs(ada, "/leaderboards");
  const count = page.getByRole("navigation").getByRole("link", { name: "Your turns 1" });
  await count.waitFor();
  const requests = watchRequests(page.context());
  await sleep(3000);
  assert.ok(requests.count(TURNS) <= 2, `${requests.count(TURNS)} requests`);
  await due.step(ada);
  await count.waitFor({ state: "hidden" });
  await titled(page, "Leaderboards");
});

test("a visitor with no player, or with no table, asks for no turns", async () => {
  const solo = await site.api("/v1/games", { kind: "2048", seed: 1, moves: "l r" });
  const player = { ...solo.players[0], token: solo.token };
  for (const page of [await site.visit("/"), await site.visitAs(player, "/")]) {
    const requests = watchRequests(page.context());
    await page.clock.install();
    for (const path of ["/leaderboards", "/"]) await page.goto(path, { waitUntil: "networkidle" });
    const before = requests.count("/v1/");
    await page.clock.runFor(600_000);
    await sleep(500);
    assert.deepEqual([requests.count(TURNS), requests.count("/v1/")], [0, before]);
  }
});

test("Your games stays current, and keeps a result until it is seen or cleared", async () => {
  const [ada, bo] = await Promise.all([newPlayer(), newPlayer()]);
  const [won, lost, slow, urgent] = [await race(bo, ada), await race(bo, ada), await race(bo, ada), await race(bo, ada, 3600)];
  const page = await site.visitAs(ada, "/");
  const row = (game) => page.locator("#your-games li", { has: page.locator(`[href="${game.path}"]`) });
  const listed = () => page.locator("#your-games a").evaluateAll((links) => links.map(({ pathname }) => pathname));
  await row(slow).getByText("In play").waitFor();
  await row(slow).getByRole("link").focus();
  await slow.step(bo);
  await row(slow).getByText("Your turn").waitFor();
  assert.equal(await page.locator(":focus").getAttribute("href"), slow.path);
  await urgent.step(bo);
  await won.write(bo, "resign");
  await row(won).getByText("You won").waitFor();
  await row(urgent).getByText("Your turn").waitFor();
  assert.deepEqual(await listed(), [urgent, slow, won, lost].map(({ path }) => path));
  await site.look(page, "home-results");

  await page.goto("about:blank");
  await lost.write(ada, "resign");
  await page.goto(won.path);
  await page.locator(".result").waitFor();
  await page.goto("/");
  await row(lost).getByText("You lost").waitFor();
  assert.equal(await row(won).count(), 0);
  await press(page, "Clear results");
  await row(lost).waitFor({ state: "detached" });
  await page.reload();
  await row(slow).waitFor();
  assert.deepEqual(await listed(), [urgent.path, slow.path]);
});

test("once the last table is over or deleted, the browser asks for no more turns", async () => {
  const [ada, bo] = await Promise.all([newPlayer(), newPlayer()]);
  const [deleted, played] = [await race(ada, bo), await race(bo, ada)];
  const page = await site.visitAs(ada, "about:blank", { expected: /404/ });
  const requests = watchRequests(page.context());
  await page.goto(played.path);
  await titled(page, "(1) Race");
  await fetch(`${site.url}/v1/admin/games/${deleted.id}`, { method: "DELETE", headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  await titled(page, "Race");
  await requests.settleAt(1, 1);
  await played.write(bo, "resign");
  await page.locator(".result").waitFor();
  await requests.settleAt(0, 0);
  const asked = requests.count(TURNS);
  await sleep(2000);
  assert.equal(requests.count(TURNS), asked);
});
