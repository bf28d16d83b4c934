// Getting to a table for several, leaving it, and playing again.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, press, setHidden, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, playerOn, seatAll, uploadAs } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN]);

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
const buttons = (page, name) => page.getByRole("button", { name }).count();

const race = (id, more) => uploadAs(site, "race", id, more);

/** A new visitor fills in the form at `path`, presses `way`, and arrives at the table. */
async function sit(path, name, way, { players, clock, ...options } = {}) {
  const page = await site.visit(path, options);
  await page.getByLabel("Your name").fill(name);
  if (players) await page.getByLabel("Players").selectOption(String(players));
  if (clock) await page.getByLabel("Clock").selectOption(clock);
  await press(page, way);
  await page.locator(".stage-tools, .result").waitFor();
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
    await page.locator(".stage-tools").waitFor();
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
  assert.deepEqual([await buttons(leaver, /Resign|Menu/), await buttons(leaver, /^Free the seat/)], [0, 0]);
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
  await fromMenu(page, "Another table");
  await page.getByRole("button", { name: "Play a bot" }).waitFor();
});

test("the clock is right on a device whose own is 90 seconds fast", async () => {
  const page = await site.visit(await race("clock"));
  await page.clock.setSystemTime(Date.now() + 90_000);
  await press(page, "Play a bot");
  await page.getByRole("timer").filter({ hasText: /^[1-6]\ds$/ }).waitFor();
});

test("a move that the clock made is told as the clock's", async () => {
  await race("late", "onTimeout: \"move\",");
  const [first] = await seatAll(site, "late", { turn_seconds: 3 });
  const page = await first.open();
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

const clocksOn = (page) => page.getByLabel("Clock").locator("option").allTextContents();
const BY_THE_MOVE = ["20 seconds a move", "1 minute a move", "5 minutes a move", "1 day a move"];

test("the form names the clocks that a game allows, and the invitation shows the choice and when it expires", async () => {
  const page = await site.visit(await race("named", "options: { laps: { default: 3 } },"));
  await page.getByText("Whoever runs out of time loses.").waitFor();
  assert.deepEqual(await clocksOn(page), [...BY_THE_MOVE, "5 minutes each", "15 minutes each, +10 s a move"]);
  assert.equal(await page.getByLabel(/seconds$/).count(), 0);
  await page.getByLabel("Players").selectOption("3");
  await page.getByLabel("Clock").selectOption("15 minutes each, +10 s a move");
  await site.look(page, "table-clock-form");
  await press(page, "Invite friends");
  const guest = await site.visit(await invitation(page));
  await guest.getByText("Clock: 15 minutes each, +10 s a move. Whoever runs out of time is out, and the others play on.")
    .waitFor();
  await guest.getByText("Laps: 3.").waitFor();
  await guest.getByText(/^The table closes on .* unless it is full by then\.$/).waitFor();
  await site.look(guest, "table-invitation");
  const { options } = await gameOn(page);
  assert.deepEqual([options.bank_seconds, options.increment_seconds], [900, 10]);

  await page.goto(await race("patient", "onTimeout: \"move\","));
  await page.getByText("The server moves for a player who is late. Whoever is late three times in a row loses.").waitFor();
  const cards = await site.visit("/play/schwarzer-peter");
  await cards.getByText("The server moves for a player who is late.", { exact: true }).waitFor();
  assert.deepEqual(await clocksOn(cards), BY_THE_MOVE);
  await cards.getByLabel("Clock").selectOption("1 day a move");
  await press(cards, "Invite friends");
  await cards.getByText("Clock: 1 day a move.").waitFor();
  assert.equal((await gameOn(cards)).options.turn_seconds, 86_400);
});

test("an invitation to a table that has closed says so, and offers the same table again", async () => {
  const host = await sit(await race("closed"), "Nia", "Invite friends", { players: 3, clock: "5 minutes each" });
  const [link, { options }] = [await invitation(host), await gameOn(host)];
  await press(host, "Leave");
  await host.getByRole("button", { name: "Invite friends" }).waitFor();
  const guest = await site.visit(link);
  await guest.getByText("This invitation has expired: its table closed before the game began.").waitFor();
  await site.look(guest, "table-expired");
  await press(guest, "Join the room");
  await heading(guest, "Waiting for 2 more players");
  assert.deepEqual((await gameOn(guest)).options, options);
});

test("an invitation leads to the seat that a rematch keeps, and Play again on an older game to a new one", async () => {
  const host = await sit(await race("series"), "Oz", "Invite friends");
  const link = await invitation(host);
  const guest = await sit(link, "Pia", "Join the game");
  await runRace([host, guest]);
  const first = host.url();
  await press(host, "Play again");
  await host.getByText("if nobody comes, leave for another table").waitFor();
  await guest.goto(link);
  await guest.getByText(/wants to play again/).waitFor();
  await press(guest, "Play again");
  await guest.waitForURL(host.url());
  await guest.goto(link);
  await guest.waitForURL(host.url());
  await runRace([guest, host]);

  const stranger = await site.visit(link);
  await stranger.getByText("This invitation has expired: its game is over.").waitFor();
  await host.goto(first);
  await press(host, "Play again");
  await heading(host, "Waiting for 1 more player");
});

test("a seeker is told whom they can meet, and why they are back in an unfinished game", async () => {
  const path = await race("absent");
  const page = await sit(path, "Quin", "Find an opponent", { clock: "1 day a move" });
  await page.getByText("You meet only someone who asks for the same clock and options").waitFor();
  await page.getByText("Clock: 1 day a move.").waitFor();
  const other = await sit(path, "Ray", "Find an opponent", { clock: "1 day a move" });
  assert.equal(await other.locator(".stage-notice").count(), 0);
  await fromMenu(page, "Another table");
  await page.getByLabel("Clock").selectOption("1 day a move");
  await press(page, "Find an opponent");
  await page.getByText("You are in this game already.").waitFor();
  await site.look(page, "table-unfinished");
});

test("the first player frees seats when a bot has moved up before them, and no bot is number 0", async () => {
  const host = await sit(await race("hostless"), "Sam", "Invite friends", { players: 4 });
  await press(host, "Add a bot");
  await heading(host, "Waiting for 2 more players");
  const guest = await sit(await invitation(host), "Tia", "Join the game");
  await press(host, "Leave");
  await press(guest, "Free the seat of bot 4");
  await heading(guest, "Waiting for 3 more players");
});

test("resigning says whether a rating is at stake, the result who resigned, and the rating's plot its scale", async () => {
  await race("stakes");
  const [first, second] = await seatAll(site, "stakes", {});
  const page = await first.open();
  await fromMenu(page, "Resign");
  await page.getByText("This ends the game for everyone, and puts you last. You have made no move, so your rating stays.").waitFor();
  await answer(page, "Cancel");
  await press(page, "step");
  await page.getByText("Move 1 by you: step").waitFor();
  await second.write("moves", { move: "step" });
  await page.getByText(`Move 2 by ${second.name}: step`).waitFor();
  await fromMenu(page, "Resign");
  await page.getByText("If the game is rated, it counts as a loss.").waitFor();
  await answer(page, "Yes, resign");
  await page.getByText("After 2 moves. You resigned.").waitFor();

  const { id } = await playerOn(page);
  const [{ rating }] = (await site.api(`/v1/players/${id}/ratings`)).items;
  await page.goto(`/players/${id}`);
  const [top, bottom] = (await page.locator(".score-plot .scale span").allTextContents()).map((text) => Number(text.replace(",", "")));
  assert.ok(bottom < rating && rating < top, `${rating} lies between ${bottom} and ${top}`);
  assert.equal(await page.locator(".score-plot rect").count(), 0);
  await site.look(page, "player-rating");
});
