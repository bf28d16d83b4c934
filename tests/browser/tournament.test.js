// A round robin, from the teacher's form to its results, and notes in a replay.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { atVersion, fromMenu, PHONE, press, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, savedBy, visitAsAdmin } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN, "--games", fileURLToPath(new URL("../../examples", import.meta.url))]);

const gameIdOn = (page) => new URL(page.url()).pathname.split("/").pop();
const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
const enter = (id, { token }) => site.api(`/v1/contests/${id}/games`, {}, token);
const close = (id) => site.api(`/v1/admin/contests/${id}`, { closes_at: "now" }, ADMIN_TOKEN, "PATCH");

async function makeLeague(id, count, fields = {}) {
  const players = [];
  while (players.length < count) players.push(await site.api("/v1/players", { name: `${id} pupil ${players.length + 1}` }, ADMIN_TOKEN));
  const plan = { id, kind: "reversi", closes_at: "2099-01-01T00:00:00Z", entrants: players.map((player) => player.id), ...fields };
  await site.api("/v1/admin/contests", plan, ADMIN_TOKEN);
  return players;
}

async function assertNoTableControls(page) {
  const text = await page.locator("#app").innerText();
  assert.doesNotMatch(text, /Add a bot|Link to share|Play again|Another table|rating|rated|leaderboard|Next deal|server moves/i);
}

test("a teacher makes a tournament at /admin, and two entrants play it from their links", async () => {
  await site.api("/v1/admin/contests", { id: "taken", kind: "2048", closes_at: "2099-01-01T00:00:00Z" }, ADMIN_TOKEN);
  const teacher = await visitAsAdmin(site, "contests", { expected: /409/ });
  await teacher.getByText("Make a contest").click();
  await teacher.getByLabel("Name", { exact: true }).fill("Class league");
  await teacher.getByLabel("Id, for its address").fill("taken");
  await teacher.getByLabel("Game").selectOption("reversi");
  await teacher.getByLabel("Clock").selectOption("5 minutes each");
  await teacher.getByLabel("Names, one a line").fill("Ada");
  await press(teacher, "Make the contest");
  await teacher.getByText("needs 2 to 200 entrants, not 1").waitFor();
  await teacher.getByLabel("Names, one a line").fill("Ada\nBo");
  await press(teacher, "Make the contest");
  await teacher.getByText("A contest has that id already").waitFor();
  await teacher.getByLabel("Id, for its address").fill("league");
  await site.look(teacher, "admin-new-round-robin");
  await press(teacher, "Make the contest");
  await heading(teacher, "2 entrants");
  await site.look(teacher, "admin-round-robin");

  await press(teacher, "Links and QR codes");
  await teacher.getByRole("img", { name: "QR code of the link for Bo" }).waitFor();
  await teacher.getByText("work only on this computer").waitFor();
  await site.look(teacher, "admin-links");
  const links = await teacher.getByRole("dialog").locator("pre").allTextContents();
  await teacher.emulateMedia({ media: "print" });
  assert.match(await teacher.locator("body").innerText(), /^Ada\n[^]*\nBo\n[^]*#token=\S+\s*$/);
  await teacher.emulateMedia({ media: "screen" });
  await answer(teacher, "Close");
  await teacher.getByLabel("The site's address").fill("https://school.example/games/");
  assert.ok((await savedBy(teacher, "Download the tokens as CSV")).includes(links[0].replace(site.url, "https://school.example/games")));

  const [ada, bo] = [await site.visit(links[0]), await site.visit(links[1], PHONE)];
  // The refused attempt has left no namesake behind.
  await ada.getByText("This browser plays as Ada.").waitFor();
  await bo.getByText("This browser plays as Bo.").waitFor();
  assert.equal(ada.url(), `${site.url}/contests/league`);
  await press(ada, "Play Class league");
  await heading(ada, "Waiting for an opponent");
  await ada.getByText("Game 1 of 2").waitFor();
  await ada.getByText("Clock: 5 minutes each. Whoever runs out of time loses.").waitFor();
  await assertNoTableControls(ada);
  await site.look(ada, "pairing-waiting");
  await press(bo, "Play Class league");

  for (const number of [1, 2]) {
    for (const page of [ada, bo]) {
      await page.getByText(`Game ${number} of 2`).waitFor();
      await page.getByRole("button", { name: "Menu" }).waitFor();
    }
    const { players, version } = await site.api(`/v1/games/${gameIdOn(ada)}`);
    const [first, second] = players.map(({ name }) => (name === "Ada" ? ada : bo));
    await first.getByRole("button", { name: /^d3/ }).click();
    await second.getByRole("button", { name: /^c3/ }).click();
    await atVersion(first, version + 2);
    await assertNoTableControls(first);
    await fromMenu(bo, "Resign");
    await answer(bo, "Yes, resign");
    await heading(ada, "You won!");
    await bo.getByText(number === 1 ? "Your next game follows" : "You have played all your games.").waitFor();
    await assertNoTableControls(bo);
  }
  await site.look(bo, "pairing-end");

  await ada.getByRole("link", { name: "See the standings" }).click();
  await heading(ada, "You have played all your games");
  await ada.locator("button[data-enter]").waitFor({ state: "hidden" });
  assert.equal(await ada.getByRole("link", { name: "Ada won against Bo" }).count(), 2);
  await ada.clock.install();
  await ada.reload();
  await press(teacher, "Close now");
  await answer(teacher, "Close it");
  await teacher.getByText("closed", { exact: true }).waitFor();
  const results = ada.getByRole("link", { name: "The results" });
  while (!(await results.isVisible())) await ada.clock.runFor(10_000);
  for (const name of ["The results", "The games", "The site's keys", "The rules"]) {
    assert.ok((await fetch(site.url + (await ada.getByRole("link", { name }).getAttribute("href")))).ok, name);
  }
  await site.look(ada, "round-robin-closed");
  await ada.getByRole("link", { name: "Bo lost to Ada" }).first().click();
  await heading(ada, "You won!");
});

test("a waiting entrant keeps their seat, can leave, and is told of the close", async () => {
  const [ada] = await makeLeague("waits", 2);
  const page = await site.visitAs(ada, "/contests/waits");
  await page.clock.install();
  await press(page, "Play waits");
  await heading(page, "Waiting for an opponent");
  await Promise.all([page.waitForResponse("**/v1/contests/waits/games"), page.clock.runFor(20_000)]);
  await press(page, "Leave");
  await press(page, "Play waits");
  await heading(page, "Waiting for an opponent");
  await close("waits");
  await page.getByText("The contest has closed, so no more games begin.").waitFor();
  await site.look(page, "pairing-closed");
});

test("the next game waits for an entrant who takes a break or has run out of time", async () => {
  const [ada, bo] = await makeLeague("breaks", 2, { deals: 2 });
  await enter("breaks", bo);
  const { id } = await enter("breaks", ada);
  const page = await site.visitAs(ada, "/");
  await page.clock.install();
  await page.goto(`/games/${id}`);
  await page.getByRole("button", { name: "Menu" }).waitFor();
  await site.api(`/v1/games/${id}/resign`, {}, bo.token);
  await press(page, "Take a break");
  await page.clock.runFor(10_000);
  await site.look(page, "pairing-break");
  assert.equal(gameIdOn(page), id);
  await press(page, "Next game");
  await page.getByText("Game 2 of 4").waitFor();

  const pair = await makeLeague("late", 2, { options: { turn_seconds: 2 } });
  await enter("late", pair[0]);
  const game = await enter("late", pair[1]);
  const late = await site.visitAs(pair.find((player) => player.id === game.players[0].id), `/games/${game.id}`);
  await late.getByText("the next game waits until you ask for it").waitFor();
});

test("a cross table of 200 comes in blocks, and keeps its place when it is refreshed", async () => {
  const players = await makeLeague("large", 200);
  const play = async (winner, loser) => {
    await enter("large", winner);
    await site.api(`/v1/games/${(await enter("large", loser)).id}/resign`, {}, loser.token);
  };
  for (let number = 1; number <= 40; number++) await play(players[0], players[number]);
  const page = await site.visitAs(players[0], "/");
  await page.clock.install();
  await page.goto("/contests/large");
  assert.equal(await page.locator(".cross-table tbody tr").count(), 32);
  let won = 0;
  for (const tab of await page.getByRole("navigation", { name: "Columns" }).getByRole("link").allTextContents()) {
    await page.getByRole("navigation", { name: "Columns" }).getByRole("link", { name: tab, exact: true }).click();
    await page.locator("[aria-label=\"Columns\"] [aria-current]", { hasText: tab }).waitFor();
    await page.waitForLoadState();
    won += await page.locator(".cross-table .won").count();
  }
  assert.equal(won, 40);

  await page.goto("/contests/large?rows=0&columns=1");
  await site.look(page, "round-robin-large");
  await page.locator(".cross-table").evaluate((table) => table.scrollTo(300, 100));
  await enter("large", players[0]);
  await enter("large", players[1]);
  await page.clock.runFor(10_000);
  await page.getByRole("link", { name: "large pupil 1 is playing large pupil 2" }).waitFor();
  assert.deepEqual(await page.locator(".cross-table").evaluate((table) => [table.scrollLeft, table.scrollTop]), [300, 100]);
});

test("a link whose token was replaced says so", async () => {
  await makeLeague("stale", 2);
  const page = await site.visit("/contests/stale#token=tk_replaced", { expected: /401/ });
  await page.getByText("Your link did not sign you in. That token is unknown.").waitFor();
});

test("only the admin gets a QR code, and only of a short text", async () => {
  const ask = (text, token) =>
    fetch(`${site.url}/v1/admin/qr`, { method: "POST", body: JSON.stringify({ text }), headers: { Authorization: `Bearer ${token}` } });
  const { token } = await site.api("/v1/players", {});
  assert.deepEqual([(await ask("x", token)).ok, (await ask("x".repeat(1001), ADMIN_TOKEN)).status], [false, 422]);
  assert.equal((await (await ask("x".repeat(1000), ADMIN_TOKEN)).json()).qr[0].slice(0, 8), "11111110");
});

test("a replay shows each move's note as text", async () => {
  const note = `<img src="/x" onerror="alert(1)"> Left keeps the corner.\n${"I looked at it from every side. ".repeat(60)}`;
  const { id, token } = await site.api("/v1/games", { kind: "2048", seed: 1 });
  await site.api(`/v1/games/${id}/moves`, { move: "left", note }, token);
  await site.api(`/v1/games/${id}/moves`, { move: "right" }, token);
  await site.api(`/v1/games/${id}/resign`, {}, token);
  const page = await site.visit(`/games/${id}?version=1`);
  const shown = page.locator(".replay-note");
  await shown.waitFor();
  assert.equal(await shown.textContent(), note);
  await site.look(page, "replay-note");
  await page.keyboard.press("ArrowRight");
  await shown.waitFor({ state: "hidden" });
});
