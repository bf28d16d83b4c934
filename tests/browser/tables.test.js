// Getting to a table for several, leaving it, and playing again.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { atVersion, gameOn, press, setHidden, useSite } from "./site.js";

const ADMIN_TOKEN = "a-token-for-browser-tests";
const site = useSite(["--admin-token", ADMIN_TOKEN]);

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
const buttons = (page, name) => page.getByRole("button", { name }).count();

/** Uploads the race under an id of its own, so that tests share no tables. Returns the address to play it at. */
async function race(id, more = "") {
  const body = readFileSync(new URL("games/race.js", import.meta.url), "utf8").replace("id: \"race\",", `id: "${id}", ${more}`);
  const response = await fetch(`${site.url}/v1/admin/kinds/${id}`, { method: "PUT", body,
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  assert.ok(response.ok, await response.text());
  return `/play/${id}`;
}

/** A new visitor fills in the form at `path`, presses `way`, and arrives at the table. */
async function sit(path, name, way, { players, ...options } = {}) {
  const page = await site.visit(path, options);
  await page.getByLabel("Your name").fill(name);
  if (players) await page.getByLabel("Players").selectOption(String(players));
  await press(page, way);
  await page.locator(".stage-exits, .result").waitFor();
  return page;
}

const invitation = (host) => host.getByLabel("Link to share").inputValue();

/** The pages are in seat order, so the first one wins. */
async function runRace(pages) {
  const { version } = await gameOn(pages[0]);
  for (let step = 0; step <= 2 * pages.length; step++) {
    await atVersion(pages[step % pages.length], version + step);
    await press(pages[step % pages.length], "step");
  }
  await Promise.all(pages.map((page) => page.locator(".result").waitFor()));
}

test("three browsers finish a game, see their ratings, and play another with one press each", async () => {
  const host = await sit(await race("again"), "Ada", "Invite friends", { players: 3 });
  const link = await invitation(host);
  const pages = [host, await sit(link, "Bo", "Join the game"), await sit(link, "Cy", "Join the game")];
  await runRace(pages);
  await heading(host, "You won!");
  await heading(pages[1], /^.Ada. won$/);
  const first = await gameOn(host);
  const { items } = await site.api(`/v1/games/${first.id}/ratings`);
  const { before, after } = items.find(({ player }) => player === first.players[0].id);
  await host.getByText(`Your rating: ${after.toLocaleString("en")} (+${after - before})`).waitFor();
  await site.look(host, "table-result");

  const [ada, bo, cy] = pages;
  for (const page of [cy, ada, bo]) {
    await press(page, "Play again");
    await page.locator(".stage-exits").waitFor();
    if (page !== cy) continue;
    await heading(cy, "Waiting for 2 more players");
    assert.equal(await cy.getByLabel("Link to share").count(), 0);
    await ada.getByText(/^.Cy. wants to play again\.$/).waitFor();
    const stranger = await site.visit(cy.url());
    await heading(stranger, "Waiting for 2 more players");
    assert.equal(await buttons(stranger, "Join the game"), 0);
  }
  const second = await gameOn(host);
  assert.notEqual(second.id, first.id);
  assert.deepEqual(second.players.map(({ name }) => name), ["Cy", "Ada", "Bo"]);
  await runRace([cy, ada, bo]);
  await heading(cy, "You won!");

  await cy.getByRole("link", { name: "Watch the replay" }).click();
  await cy.getByText("The start", { exact: true }).waitFor();
  await atVersion(cy, second.version);
});

test("two who look for an opponent meet, and one who waits keeps asking and follows the answer", async () => {
  const path = await race("match");
  const page = await site.visit(path);
  await page.clock.install();
  await site.look(page, "table-setup");
  const asked = page.waitForResponse((response) => response.url().endsWith("/v1/match") && page.url().includes("/games/"));
  await press(page, "Find an opponent");
  await (await asked).finished();
  await heading(page, "Waiting for 1 more player");
  assert.equal(await page.getByLabel("Link to share").count(), 0);
  await site.look(page, "table-matching");

  const elsewhere = await site.api("/v1/games", { kind: "match" });
  await page.route("**/v1/match", (route) => route.fulfill({ json: elsewhere }));
  const table = page.url();
  await page.clock.fastForward(20_000);
  await page.waitForURL(`**/games/${elsewhere.id}`);
  await page.unroute("**/v1/match");

  await page.goto(path);
  await page.waitForURL(table);
  const other = await sit(path, "Di", "Find an opponent");
  assert.equal(other.url(), table);
  const { players } = await site.api(`/v1${new URL(table).pathname}`);
  await (players[0].name === "Di" ? other : page).getByRole("button", { name: "step" }).waitFor();
});

test("leaving a matched table takes no new seat, and its first player frees nobody's", async () => {
  const path = await race("unmatched");
  const first = await sit(path, "Ed", "Find an opponent", { players: 3 });
  const second = await sit(path, "Flo", "Find an opponent", { players: 3 });
  await heading(first, "Waiting for 1 more player");
  assert.equal(await buttons(first, /^Free the seat/), 0);
  for (const page of [first, second]) {
    await press(page, "Leave");
    await page.getByRole("button", { name: "Find an opponent" }).waitFor();
  }
  assert.deepEqual((await site.api("/v1/games?kind=unmatched&status=waiting")).items, []);
});

test("a guest leaves, and the host frees a bot's seat and a guest's, who is told", async () => {
  const host = await sit(await race("seats"), "Gus", "Invite friends", { players: 4 });
  const link = await invitation(host);
  const [leaver, stayer] = [await sit(link, "Hal", "Join the game"), await sit(link, "Ivy", "Join the game")];
  assert.deepEqual([await buttons(leaver, "Resign"), await buttons(leaver, /^Free the seat/)], [0, 0]);
  await heading(leaver, "Waiting for 1 more player");
  await press(leaver, "Leave");
  await leaver.getByRole("button", { name: "Invite friends" }).waitFor();
  await heading(host, "Waiting for 2 more players");
  await host.getByRole("button", { name: "Add a bot" }).dblclick();
  await heading(host, "Waiting for 1 more player");
  await site.look(host, "table-host");
  await host.getByRole("button", { name: /^Free the seat/ }).last().click();
  await heading(host, "Waiting for 2 more players");
  await press(host, "Free the seat of Ivy");
  await stayer.getByText("Your seat at this table was freed.").waitFor();
  await site.look(stayer, "table-freed");
  assert.deepEqual((await gameOn(host)).players.map(({ name }) => name), ["Gus"]);
});

test("someone who comes too late watches, and keeps their name", async () => {
  const host = await sit(await race("full"), "Jo", "Invite friends");
  const link = await invitation(host);
  const late = await sit(await race("other"), "Kim", "Play a bot", { expected: /409|ERR_FAILED/ });
  await late.route("**/events?*", (route) => route.abort());
  await late.goto(link);
  await late.getByLabel("Your name").fill("Kimberly");
  await sit(link, "Lu", "Join the game");
  await press(late, "Join the game");
  await late.getByText("This table is full, so you are watching.").waitFor();
  const kim = await site.api(`/v1${await late.locator("#you").getAttribute("href")}`);
  assert.equal(kim.name, "Kim");

  const later = await site.visit(link);
  await later.getByText("This table is full, so you are watching.").waitFor();
  await press(host, "step");
  await later.getByText("Move 1 by Jo: step").waitFor();
});

test("one's game against a bot is first on the home page, and Play leads back to it", async () => {
  const path = await race("resume");
  const page = await sit(path, "Mo", "Play a bot", { players: 3 });
  const { id, players } = await gameOn(page);
  assert.deepEqual(players.map(({ server_bot }) => server_bot), [false, true, true]);
  await page.goto("/");
  await page.locator("#your-games").getByText("Your turn").waitFor();
  assert.equal(await page.locator("#your-games a").getAttribute("href"), `/games/${id}`);
  await site.look(page, "home-your-games");
  await page.goto(path);
  await page.waitForURL(`**/games/${id}`);
  await page.getByRole("link", { name: "Another table" }).click();
  await page.getByRole("button", { name: "Play a bot" }).waitFor();
});

test("the clock is right on a device whose own is 90 seconds fast", async () => {
  const page = await site.visit(await race("clock"));
  await page.clock.setSystemTime(Date.now() + 90_000);
  await page.getByLabel("Turn seconds").fill("90");
  await press(page, "Play a bot");
  await page.getByRole("timer").filter({ hasText: /^[1-9]\ds$/ }).waitFor();
});

test("a move that the clock made is told as the clock's", async () => {
  const page = await site.visit(await race("late", "onTimeout: \"move\","));
  await page.getByLabel("Turn seconds").fill("5");
  await press(page, "Play a bot");
  await page.getByText("Time ran out, so the clock moved for you.").waitFor();
});

test("a seeker's tab holds no stream while out of sight, and takes no new seat once its game is over", async () => {
  const page = await site.visit(await race("unseen"));
  await page.clock.install();
  const [stream] = await Promise.all([page.waitForResponse("**/events?*"), press(page, "Find an opponent")]);
  let reopened = 0;
  page.on("request", (request) => (reopened += Number(request.url().includes("/events"))));
  await Promise.all([page.waitForEvent("requestfailed", (request) => request === stream.request()), setHidden(page, true)]);

  const { token } = await site.api("/v1/players", {});
  const { id } = await site.api("/v1/match", { kind: "unseen", options: (await gameOn(page)).options }, token);
  await site.api(`/v1/games/${id}/resign`, {}, token);
  await page.clock.fastForward(20_000);
  await page.locator(".result").waitFor();
  assert.deepEqual((await site.api("/v1/games?kind=unseen")).items.map((game) => game.id), [id]);
  assert.equal(reopened, 0);
});
