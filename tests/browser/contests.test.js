// The daily challenge, and a class's contest from its making to its spreadsheet.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, menuSays, press, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, loseNextAnswer, playerOn, playOut, savedBy, visitAsAdmin } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN]);

const playButton = (page) => page.locator("button[data-enter]");

/** Presses Play, and gives the game that the page then shows, with its player's token. */
async function begin(page) {
  await playButton(page).click();
  await atVersion(page, 0);
  const { token } = await playerOn(page);
  return { token, game: await site.api(`/v1${new URL(page.url()).pathname}`, undefined, token) };
}

test("a first visitor finds the daily challenge among the contests, with its picture", async () => {
  const page = await site.visit("/contests");
  const card = page.getByRole("link", { name: /Daily 2048.* 2048 · one try Closes in/ });
  await card.locator("img").evaluate((picture) => picture.decode());
  await site.look(page, "contests-first");
  await card.click();
  await page.getByText("You could be the first").waitFor();
  await site.look(page, "contest-first");
});

test("the daily challenge is played from the home page, and its standings and countdown move", async (context) => {
  const today = await site.api("/v1/contests/daily-2048");
  if (Date.parse(today.closes_at) - Date.now() < 120_000) return context.skip("the day is about to end");
  const page = await site.visit("/", { permissions: ["clipboard-read", "clipboard-write"] });
  const { game, token } = await begin(page);
  assert.deepEqual(game.contest, { id: today.id, deal: 1 });
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[game.legal_moves[0]]);
  await atVersion(page, 1);

  await page.goto("/");
  await page.locator("#your-games").getByRole("link", { name: "Contest" }).waitFor();
  await press(page, "Continue");
  await atVersion(page, 1);
  const { score } = await playOut(site, await site.api(`/v1/games/${game.id}`, undefined, token), token);
  await page.goto("/");
  const result = new RegExp(`Score ${score.toLocaleString("en")} · .*rank 1 of 1 so far`);
  await page.getByText(result).waitFor();
  await playButton(page).waitFor({ state: "hidden" });

  await page.clock.install();
  await page.goto("/contests/daily-2048");
  await press(page, "Copy my result");
  await page.getByText("Copied").waitFor();
  const shared = (await page.evaluate(() => navigator.clipboard.readText())).split("\n");
  assert.deepEqual([shared[0], shared[2]], [`${today.name}, ${today.opens_at.slice(0, 10)}`, `${site.url}/contests/${today.id}`]);
  assert.match(shared[1], result);

  const rival = await site.api("/v1/contests/daily-2048/games", { name: "Rival" });
  await playOut(site, rival, rival.token);
  await page.clock.runFor(10_000);
  await page.locator("#standings").getByText("Rival").waitFor();
  await page.locator("#standings .here").getByText("you", { exact: true }).waitFor();
  assert.match(await page.getByRole("link", { name: "Where am I?" }).getAttribute("href"),
    new RegExp(`around=${game.players[0].id}#here$`));
  await page.getByText(/rank \d of 2 so far/).waitFor();
  await site.look(page, "contest");

  await page.clock.setFixedTime(Date.parse(today.closes_at) - 90_000);
  await page.locator("time[data-countdown]", { hasText: /^in 1 min \d+ s$/ }).waitFor();
});

test("a teacher runs a contest from /admin, and loses no token to a taken name or a lost answer", async () => {
  await site.api("/v1/players", { name: "Bo Li" });
  const teacher = await visitAsAdmin(site, "contests", { expected: /409|ERR_FAILED/ });
  await teacher.getByText("Make a contest").click();
  await teacher.getByLabel("Name", { exact: true }).fill("Class 9b: cup");
  await teacher.getByLabel("Game").selectOption("2048");
  await teacher.getByLabel("Deals").fill("2");
  await site.look(teacher, "admin-new-contest");
  await press(teacher, "Make the contest");

  const names = "First name\tLast name\r\nZoë\tAdams\r\nBo\tLi\r\n\t\r\n=cmd\t()\r\nZoë\tAdams\r\n";
  await teacher.getByLabel("Names, one a line").fill(names);
  await loseNextAnswer(teacher, "POST", "**/v1/players");
  await press(teacher, "Make their tokens");
  await teacher.getByText("4 names not entered yet").waitFor();
  await teacher.reload();
  await teacher.getByText("Nobody is on the list").waitFor();
  await loseNextAnswer(teacher, "PATCH", "**/v1/admin/players/*");
  await press(teacher, "Enter the rest");
  await teacher.getByRole("heading", { name: "4 entrants" }).waitFor();
  await teacher.getByLabel("Names, one a line").fill(names);
  await teacher.getByText("0 new names (4 on the list already)").waitFor();
  await site.look(teacher, "admin-contest");

  const csv = await savedBy(teacher, "Download the tokens as CSV");
  const rows = csv.trim().split("\r\n").slice(1).map((line) => JSON.parse(`[${line}]`));
  assert.deepEqual(rows.map(([listed, name]) => [listed, name]), [["'=cmd ()", "'=cmd ()"], ["Bo Li", "Bo Li 2"], ["Zoë Adams",
    "Zoë Adams"], ["Zoë Adams", "Zoë Adams 2"]]);
  for (const [, , id, token] of rows) assert.equal((await site.api("/v1/players/me", undefined, token)).id, id);

  const pupil = await site.visit("/contests/class-9b-cup");
  await playButton(pupil).click();
  await pupil.getByText("for listed players only").waitFor();
  await pupil.getByLabel("Link code or token").fill(rows[1][3]);
  await pupil.keyboard.press("Enter");
  await pupil.getByText("This browser plays as Bo Li 2").waitFor();
  const { game, token } = await begin(pupil);
  const { score } = await playOut(site, game, token);
  await pupil.clock.install();
  await pupil.goto("/contests/class-9b-cup");
  await pupil.getByRole("heading", { name: "1 of 2 finished" }).waitFor();
  await pupil.getByRole("button", { name: "Play deal 2" }).waitFor();

  await press(teacher, "Close now");
  await answer(teacher, "Close it");
  await teacher.getByText("closed", { exact: true }).waitFor();
  const standings = await fetch(site.url + (await teacher.getByRole("link", { name: "Standings as CSV" }).getAttribute("href")));
  assert.match(await standings.text(), new RegExp(`\\n1,.*Bo Li 2.*,${score},`));
  await pupil.clock.runFor(10_000);
  await pupil.locator("#progress[data-status=\"closed\"]").getByRole("link", { name: "Deal 1, finished" }).waitFor();

  await press(teacher, "Delete");
  await answer(teacher, "Delete");
  await teacher.getByRole("heading", { name: "Contests" }).waitFor();
  assert.equal((await fetch(`${site.url}/v1/contests/class-9b-cup`)).status, 404);
});

test("a puzzle's deals are a pack's levels, and its deadline is in the admin's time zone", async () => {
  const page = await visitAsAdmin(site, "contests", { timezoneId: "Asia/Kolkata", expected: /422/ });
  await page.getByText("Make a contest").click();
  await page.getByLabel("Name", { exact: true }).fill("Boxes");
  await page.getByLabel("Game").selectOption("sokoban");
  await page.getByLabel("Deals").fill("2");
  await page.getByLabel("From level").fill("3");
  await page.getByLabel("Who may enter").selectOption("open");
  await page.getByLabel("Closes", { exact: true }).fill("2020-01-01T12:00");
  await press(page, "Make the contest");
  const [, now] = (await page.getByText("the closing time has passed").textContent()).match(/it is now (.*)/);
  assert.ok(Math.abs(Date.parse(`${now} +0530`) - Date.now()) < 120_000, now);
  await page.getByLabel("Closes", { exact: true }).fill("2099-01-01T12:00");
  await press(page, "Make the contest");
  await page.getByRole("link", { name: "Its page" }).waitFor();
  assert.equal(await page.getByLabel("Closes", { exact: true }).inputValue(), "2099-01-01T12:00");
  await page.getByLabel("Closes", { exact: true }).fill("2099-01-02T03:00");
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  assert.equal((await site.api("/v1/contests/boxes")).closes_at, "2099-01-01T21:30:00.000Z");
  assert.equal((await site.api("/v1/contests/boxes/games", { deal: 2 })).level.number, 4);
});

test("an exam is made from a secret file, takes a class list twice, and turns the hints off", async () => {
  const practice = await site.api("/v1/games", { kind: "sokoban", options: { level: "sokoban-starter/9" } });
  await site.api("/v1/players", { name: "Marta" });
  const teacher = await visitAsAdmin(site, "contests", { expected: /409|401/ });
  await teacher.getByText("Make a contest").click();
  await teacher.getByLabel("Name", { exact: true }).fill("Exam");
  await teacher.getByLabel("Game").selectOption("sokoban");
  const levels = "#####\n#@$.#\n#####\n\n####\n#@$#\n####\n\n######\n#@ $.#\n######\n";
  await teacher.getByLabel("A level file").setInputFiles({ name: "exam.sok", mimeType: "text/plain", buffer: Buffer.from(levels) });
  await teacher.getByText("The file has 2 levels to play. Level 2 is left out").waitFor();
  await site.look(teacher, "admin-exam");
  await press(teacher, "Make the contest");

  const list = "No.,Vorname,Email\n1,Marta,m1@example.org\n2,Marta,m2@example.org\n";
  await teacher.getByLabel("Names, one a line").fill(list);
  await teacher.getByText(/^2 new names: .Marta. · .Marta.$/).waitFor();
  await site.look(teacher, "admin-columns");
  await press(teacher, "Make their tokens");
  await teacher.getByRole("heading", { name: "2 entrants" }).waitFor();
  const otherTab = await visitAsAdmin(site, "contests/exam");
  await otherTab.getByRole("heading", { name: "2 entrants" }).waitFor();
  await otherTab.getByLabel("Names, one a line").fill(`${list}3,Late,l@example.org`);
  await press(otherTab, "Make their tokens");
  await otherTab.getByText("Added 1 player").waitFor();

  await press(otherTab, "New token for Marta 3");
  await answer(otherTab, "New token");
  await otherTab.getByRole("row", { name: /Marta 3 tk_/ }).waitFor();
  const rows = (await savedBy(teacher, "Download the tokens as CSV")).trim().split("\r\n").slice(1).map((line) => JSON.parse(`[${line}]`));
  assert.deepEqual(rows.map(([, name, , token]) => [name, token !== ""]), [["Late", false], ["Marta 2", true], ["Marta 3", false]]);

  const token = rows[1][3];
  for (const [action, body] of [["moves", { move: "right" }], ["resign", {}]]) {
    await site.api(`/v1/games/${(await site.api("/v1/contests/exam/games", {}, token)).id}/${action}`, body, token);
  }
  const pupil = await site.visit("/contests/exam");
  await pupil.getByLabel("Link code or token").fill(token);
  await pupil.keyboard.press("Enter");
  await pupil.getByRole("heading", { name: "1 of 2 finished, 1 over with nothing earned" }).waitFor();
  await site.look(pupil, "exam");

  await pupil.goto(`/play/sokoban?level=${practice.level.id}`);
  await menuSays(pupil, "Because of a contest, the server gives no help here until");
  assert.equal(await pupil.locator("button:not([hidden])", { hasText: /Hint|Autoplay/ }).count(), 0);
  await site.look(pupil, "no-help");
  await pupil.goto("/design/sokoban");
  await pupil.getByText("Because of a contest").waitFor();
  assert.equal(await pupil.getByRole("button", { name: "Solve" }).count(), 0);
});

test("a repeating contest is given the time at which it turns over", async () => {
  const page = await visitAsAdmin(site, "contests");
  await page.getByText("Make a contest").click();
  await page.getByLabel("Name", { exact: true }).fill("Early bird");
  await page.getByLabel("Game").selectOption("2048");
  assert.equal(await page.getByLabel("Turns over at").isVisible(), false);
  await page.getByLabel("Repeats").selectOption("day");
  await page.getByLabel("Turns over at").fill("05:30");
  await site.look(page, "admin-repeating-contest");
  await press(page, "Make the contest");
  await page.getByText("every day from 05:30 UTC").waitFor();
  assert.match((await site.api("/v1/contests/early-bird")).closes_at, /T05:30:00/);
});
