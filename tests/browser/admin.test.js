// Moderation from /admin, on a site whose sign-ups are closed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { PHONE, press, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, playOut, savedBy, visitAsAdmin } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN, "--signups", "closed"]);

const SEARCH = "Any part of a name, or an id";

const asAdmin = (path, body) => site.api(path, body, ADMIN_TOKEN);
const namesOf = async (query) => (await asAdmin(`/v1/admin/players?limit=100&${query}`)).items.map(({ name }) => name);
const statusOf = async (path) => (await fetch(site.url + path)).status;
const openSection = (page, name) => page.getByRole("link", { name, exact: true }).click();

async function find(page, name) {
  await page.getByLabel(SEARCH).fill(name);
  await press(page, "Find");
}

test("a visitor is told that sign-ups are closed, and the admin token stays in its tab", async () => {
  const page = await site.visit("/", { expected: /40[13]/ });
  await page.getByText("Sign-ups are closed").waitFor();
  await page.getByRole("link", { name: "Use a link code or token" }).click();
  await page.getByLabel("Link code or token").waitFor();
  assert.equal(await page.getByLabel("Your name").count(), 0);

  await page.goto("/admin");
  await page.getByLabel("Admin token").fill("not-the-admin-token");
  await press(page, "Unlock");
  await page.getByText("not this server's admin token").waitFor();
  await page.getByLabel("Admin token").fill(` ${ADMIN_TOKEN} `);
  await press(page, "Unlock");
  await page.getByLabel(SEARCH).waitFor();
  await page.reload();
  await page.getByLabel(SEARCH).waitFor();
  assert.ok(!JSON.stringify([page.url(), await page.context().storageState()]).includes(ADMIN_TOKEN));
  await press(page, "Lock this tab");
  await page.reload();
  await page.getByLabel("Admin token").waitFor();
});

test("on a phone, a player is renamed, marked and banned, loses a game and a pack, and is erased", async () => {
  const rude = await asAdmin("/v1/players", { name: "<b>Rude</b>" });
  const game = await playOut(site, await site.api("/v1/games", { kind: "2048" }, rude.token), rude.token);
  const pack = await site.api("/v1/packs?kind=sokoban", { name: "Rude pack", levels: [{ map: ["#####", "#@$.#", "#####"] }] }, rude.token);
  const page = await visitAsAdmin(site, "players", PHONE);
  await find(page, "<b>r");
  await page.getByText("<b>Rude</b>").click();
  await page.getByLabel("Name", { exact: true }).fill("Calm");
  await press(page, "Rename");
  await page.locator("summary", { hasText: "Calm" }).waitFor();
  for (const [act, reverse] of [["Unlock the name", "Lock the name"], ["Lock the name", "Unlock the name"], ["Mark as a bot",
    "Mark as a person"], ["Ban", "Lift the ban"], ["Lift the ban", "Ban"]])
  {
    await press(page, act);
    await page.getByRole("button", { name: reverse, exact: true }).waitFor();
  }
  await press(page, "New token");
  await answer(page, "New token");
  const { name, bot, name_locked, banned } = await site.api("/v1/players/me", undefined, await page.locator("pre").textContent());
  assert.deepEqual({ name, bot, name_locked, banned }, { name: "Calm", bot: true, name_locked: true, banned: false });
  assert.match(await savedBy(page, "Export"), new RegExp(game.id));
  await site.look(page, "admin-players");

  await openSection(page, "Their games");
  await press(page, "Strike");
  await answer(page, "Strike");
  await page.getByText("off the leaderboards").waitFor();
  assert.equal((await site.api("/v1/leaderboards/2048-4x4")).total, 0);
  await page.getByLabel("A game's address or id").fill(`${site.url}/games/${game.id}?version=3`);
  await press(page, "Find");
  await press(page.locator("section").first(), "Delete");
  await answer(page, "Delete");
  await page.getByText("The game is deleted").waitFor();

  await openSection(page, "Packs");
  await press(page, "Delete");
  await answer(page, "Delete");
  await page.getByText(/Rude pack.* is deleted/).waitFor();

  await openSection(page, "Players");
  await page.getByText("Calm").click();
  await press(page, "Erase");
  await answer(page, "Erase");
  await page.getByText(/Calm.* is erased/).waitFor();
  assert.deepEqual(await Promise.all([`/v1/games/${game.id}`, `/v1/packs/${pack.id}`].map(statusOf)), [404, 404]);
  assert.deepEqual(await namesOf("name=calm"), []);
});

test("all who match are purged, beyond the first page, except one who is unticked", async () => {
  await Promise.all(Array.from({ length: 30 }, (_, number) => asAdmin("/v1/players", { name: `spam ${number}` })));
  for (const name of ["Spamela", "Innocent"]) await asAdmin("/v1/players", { name });
  const page = await visitAsAdmin(site, "players");
  await find(page, "SPAM");
  await press(page, "Select all that match");
  await page.getByText("31 selected").waitFor();
  await page.getByLabel("Select Spamela").uncheck();
  await press(page, "Purge the selected");
  await answer(page, "Purge");
  await page.getByText("Purged 30 players").waitFor();
  assert.deepEqual([await namesOf("name=spam"), await namesOf("name=inno")], [["Spamela"], ["Innocent"]]);
});

test("all that match are those of the fields in view, whom the question names, and their bans can be lifted", async () => {
  for (const name of ["pest 1", "pest 2", "Bystander"]) await asAdmin("/v1/players", { name });
  const banned = async () => (await asAdmin("/v1/admin/players?limit=100")).items.filter((player) => player.banned).map(({ name }) => name);
  const page = await visitAsAdmin(site, "players");
  await page.getByLabel(SEARCH).fill("pest");
  for (const [verb, left] of [["Ban", ["pest 2", "pest 1"]], ["Unban", []]]) {
    await press(page, "Select all that match");
    await page.getByText("2 selected").waitFor();
    await press(page, `${verb} the selected`);
    assert.match(await page.getByRole("dialog").textContent(), /All players with “.pest.” in their name: .pest 2. and .pest 1/);
    await site.look(page, "admin-bulk-question");
    await answer(page, verb);
    await page.getByText(`${verb}ned 2 players.`).waitFor();
    assert.deepEqual(await banned(), left);
  }
});

test("players are found by a part of their name, an id or a ban, with a count, and folded times filter nothing", async () => {
  const [inner] = [await asAdmin("/v1/players", { name: "The Gnome King" }), await asAdmin("/v1/players", { name: "gnomon" })];
  await asAdmin("/v1/admin/players/bulk", { ids: [inner.id], action: "ban" });
  const page = await visitAsAdmin(site, "players", PHONE);
  await find(page, "NOM");
  await page.getByText(/^2 players with “.NOM.” in their name$/).waitFor();
  await page.getByLabel("Show").selectOption("Banned");
  await page.getByText(/^1 player with .* who are banned$/).waitFor();
  assert.match(await page.locator(".admin-rows").textContent(), /^The Gnome King banned/);

  await page.getByText("By when they joined").click();
  await page.getByLabel("Joined after").fill("2099-01-01T12:00");
  await press(page, "Find");
  await page.getByText("No player matches").waitFor();
  const isWhole = (input) => input.offsetWidth >= input.parentNode.parentNode.offsetWidth;
  assert.ok(await page.getByLabel("Joined after").evaluate(isWhole), "a phone has room for only one time in a row");
  await site.look(page, "admin-search");
  await page.getByText("By when they joined").click();
  await page.getByText(/^1 player with .* who are banned$/).waitFor();
  await find(page, `${site.url}/players/${inner.id}`);
  await page.getByText("1 player with that id").waitFor();

  await openSection(page, "History");
  await page.getByText("Banned The Gnome King").waitFor();
  await site.look(page, "admin-history");
  await page.getByRole("link", { name: "gnomon" }).click();
  await page.getByText("1 player with that id").waitFor();
  await page.getByLabel("Select gnomon").waitFor();
});

test("a game of an open contest shows its board in the list, and deleting it says that it gives a fresh try", async () => {
  const { token } = await asAdmin("/v1/players", { name: "Entrant" });
  await asAdmin("/v1/admin/contests", { id: "cup", kind: "sokoban", closes_at: "2099-01-01T00:00:00Z" });
  await site.api("/v1/contests/cup/games", {}, token);
  const page = await visitAsAdmin(site, "games");
  const row = page.getByRole("listitem").filter({ hasText: "Entrant" });
  await press(row, "Show the board");
  await row.getByText(/####/).waitFor();
  assert.equal(await row.getByRole("link").count(), 0);
  await site.look(page, "admin-games");
  await press(row, "Delete");
  await page.getByRole("dialog").getByText("gets a fresh try").waitFor();
});

/** The controls of a page's content that are too small for a finger, and its text that is too small to read. */
const smallParts = (page) =>
  page.evaluate(() => {
    document.querySelectorAll("main details").forEach((details) => (details.open = true));
    const isInSentence = (element) => element.matches("p a:not(.button)") && getComputedStyle(element).display === "inline";
    const isSmall = (element) => {
      const isControl = element.matches("a, button, input, select, summary") && !isInSentence(element);
      const { height } = (element.closest("label") ?? element).getBoundingClientRect();
      return (isControl && height < 39.5) || parseFloat(getComputedStyle(element).fontSize) < 11;
    };
    return [...document.querySelectorAll("main *")].filter((element) => element.checkVisibility() && isSmall(element))
      .map(({ outerHTML }) => outerHTML.slice(0, 120));
  });

test("on a phone, the admin's page, an account and the contests have nothing too small to tap or read", async () => {
  const player = await asAdmin("/v1/players", { name: "Thumb" });
  await site.api("/v1/games", { kind: "2048" }, player.token);
  await asAdmin("/v1/admin/contests", { id: "thumbs", kind: "2048", deals: 3, entrants: [player.id], closes_at: "2099-01-01T00:00:00Z" });
  const [admin, own] = [await visitAsAdmin(site, "players", PHONE), await site.visitAs(player, "/you", PHONE)];
  const visits = [[admin, "/admin#players", "Thumb"], [admin, "/admin#games", "Thumb"], [admin, "/admin#packs", "built in"], [admin,
    "/admin#scripts", "Upload"], [admin, "/admin#history", "Thumb"], [admin, "/admin#contests", "thumbs"], [admin, "/admin#contests/thumbs",
    "1 entrant"], [own, "/you", "Your devices"], [own, "/contests", "thumbs"], [own, "/contests/thumbs", "Were you given a link"]];
  const found = [];
  for (const [page, path, lastToLoad] of visits) {
    await page.goto(path);
    await page.locator("main").getByText(lastToLoad).first().waitFor();
    found.push(...(await smallParts(page)).map((part) => `${path}: ${part}`));
  }
  assert.deepEqual(found, []);
});

test("a game in JavaScript is refused with its reason, uploaded, and retired", async () => {
  const page = await visitAsAdmin(site, "scripts", { expected: /422/ });
  await page.getByLabel("Id").fill("mines");
  await page.getByLabel("Files").setInputFiles({ name: "rules.js", mimeType: "text/javascript", buffer: Buffer.from("export default {") });
  await press(page, "Upload");
  await page.getByText(/SyntaxError/).waitFor();
  await page.getByLabel("Files").setInputFiles(
    ["art.svg", "rules.js"].map((name) => fileURLToPath(new URL(`../../examples/mines/${name}`, import.meta.url))),
  );
  await press(page, "Upload");
  await page.getByText("is on offer, at version 1").waitFor();
  assert.equal(await statusOf("/v1/kinds/mines/files/art.svg"), 200);
  await press(page, "Retire");
  await answer(page, "Retire");
  await page.getByText("retired", { exact: true }).waitFor();
  assert.ok((await site.api("/v1/kinds")).items.every(({ id }) => id !== "mines"));
});
