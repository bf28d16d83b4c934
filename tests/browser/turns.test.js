// A table in play: moves at the same time, playing on, undo in a turn, and clocks.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, press, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, loseNextAnswer, seatAll, uploadAs } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN]);

const says = (page, text) => page.getByText(text).waitFor();
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
const standings = (page) => page.locator(".stage-seats small").allTextContents();
const vote = (player, move) => player.write("moves", { move });

async function table(name, id, options, more) {
  await uploadAs(site, name, id, more);
  return seatAll(site, id, options);
}

test("a move counts while others move, under the finger or on its way, and the page shows who has yet to", async () => {
  const [ada, bo, cy] = await table("vote", "together", { players: 3 });
  const page = await ada.open({ expected: /ERR_FAILED|409/ });
  await page.getByRole("button", { name: "yes" }).hover();
  const { version } = await gameOn(page);
  assert.deepEqual(await standings(page), ["Your turn", "To move", "To move"]);
  await page.mouse.down();
  await vote(bo, "no");
  // A page that redraws for that move does so well within this time.
  await page.waitForTimeout(500);
  await page.mouse.up();
  await atVersion(page, version + 2);
  assert.deepEqual(await standings(page), ["", "", "To move"]);
  assert.deepEqual(await page.locator(".stage-seats bdi").allTextContents(), ["You", bo.name, cy.name]);
  await vote(cy, "yes");
  await says(page, `Move 3 by ${cy.name}: yes`);
  await atVersion(page, version + 3);
  await site.look(page, "turns-together");

  await loseNextAnswer(page, "POST", "**/moves");
  await page.route("**/moves", (route) => vote(bo, "yes").then(() => route.fallback()), { times: 1 });
  await press(page, "yes");
  await atVersion(page, version + 5);
  await vote(cy, "no");
  await heading(page, "You won!");
  assert.equal(await page.locator(".stage-news").textContent(), "");
  assert.deepEqual(await page.locator(".seat-score").allTextContents(), ["2 points", "1 point", "1 point"]);
  await site.look(page, "turns-scores");
});

test("a player who resigns watches the others play on, is free for another table, and is in the result and the replay", async () => {
  const [ada, bo, cy] = await table("vote", "onward", { players: 3, bank_seconds: 300 });
  // The resignation may meet another seat's move, and is then sent again.
  const [page, other] = [await ada.open({ expected: /409/ }), await bo.open()];
  await fromMenu(page, "Resign");
  await says(page, "The others play on without you, and you come last.");
  await vote(cy, "yes");
  await answer(page, "Yes, resign");
  await says(page, "You have left this game, and are watching the others play on.");
  // The plain board is redrawn only once its picture has arrived.
  await page.getByRole("button", { name: /Resign|Menu|yes/ }).first().waitFor({ state: "hidden" });
  await says(other, new RegExp(`^Move 2 by ${ada.name}: (yes|no) \\(automatic\\)$`));
  assert.deepEqual(await standings(other), ["left", "Your turn", ""]);
  await site.look(other, "turns-retired");

  const address = page.url();
  await page.goto("/play/onward");
  await page.getByRole("button", { name: "Find an opponent" }).waitFor();
  await page.goto(address);
  await page.getByRole("link", { name: "Another table" }).waitFor();
  await bo.write("resign");
  await says(page, new RegExp(`You resigned\\. .${bo.name}. resigned\\.$`));
  assert.deepEqual(await standings(page), ["3rd, left", "2nd, left", "1st"]);
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await says(page, "The start");
  for (let step = 0; step < 2; step++) await press(page, "Step forward");
  await says(page, "You resigned, and the others play on");
});

test("only the bank of a seat on turn runs, and the result says who ran out of time", async () => {
  const [ada, bo] = await table("race", "banks", { bank_seconds: 6 });
  const page = await bo.open();
  const bank = ({ name }) => page.getByRole("timer", { name: `Time left for ${name}` });
  await bank(ada).filter({ hasText: /^0:0[0-3]$/ }).waitFor();
  assert.deepEqual([await bank({ name: "you" }).textContent(), await page.getByRole("timer").count()], ["0:06", 2]);
  await says(page, new RegExp(`After 0 moves\\. .${ada.name}. ran out of time\\.$`));
});

test("a pause after an outage is told in words", async () => {
  const [ada] = await table("race", "outage", { bank_seconds: 300 });
  await ada.write("moves", { move: "step" });
  const page = await ada.open();
  await page.route("**/history?*", async (route) => {
    const { items } = await (await route.fetch()).json();
    const pause = { type: "pause", seat: null, move: null, by: "timeout", milliseconds: 119_500 };
    await route.fulfill({
      json: { items: items.map((entry) => (entry.type === "move" ? { ...entry, ...pause } : entry)), next_cursor: null },
    });
  });
  await page.reload();
  await says(page, "The server was away, so the clocks got 2 minutes back");
});

test("the result of a game that the clock played says so", async () => {
  const [ada, bo] = await table("vote", "deserted", { turn_seconds: 1 }, "onTimeout: \"move\",");
  await says(await ada.open(), new RegExp(`The clock made 2 moves for you and 2 moves for .${bo.name}.\\.$`));
});

test("a move of one's own turn can be taken back, with no question", async () => {
  const twice = "undo: \"turn\", play(state, _, { seat }) { if (++state.steps[seat] === 2) state.turn = 1 - seat; },";
  const [ada, bo] = await table("race", "takeback", {}, twice);
  const [page, other] = [await ada.open(), await bo.open()];
  const undo = (page, disabled) => page.getByRole("button", { name: "Undo", disabled });
  await undo(page, true).waitFor();
  await press(page, "step");
  await undo(page, false).click();
  await says(other, `${ada.name} took back 1 move`);
  await undo(other, true).waitFor();
  await site.look(page, "turns-undo");
  assert.deepEqual([(await gameOn(page)).state.steps, await page.getByRole("button", { name: /Redo|Restart|Hint/ }).count()], [[0, 0], 0]);
});

test("a win or a loss that all share is told as that", async () => {
  for (const [move, words] of [["yes", "You won together!"], ["no", "You lost together"]]) {
    const players = await table("vote", `shared-${move}`, {},
      "result: ({ round, scores }) => (round > 1 ? { won: scores[0] > 0 } : null),");
    for (const player of players) await vote(player, move);
    await heading(await players[0].open(), words);
  }
});

test("a game for one counts down to its time limit, and ends there", async () => {
  const page = await site.visit(await uploadAs(site, "lottery", "hurried", "timeLimit: 4,"));
  await page.getByRole("timer", { name: "Time left" }).filter({ hasText: /^0:0[1-4]$/ }).waitFor();
  await heading(page, "Time is up");
  assert.equal(await page.getByRole("timer").count(), 0);
  await page.reload();
  await page.locator(".replay-entry").getByText("Time is up").waitFor();
  await page.goto(`/players/${(await gameOn(page)).players[0].id}`);
  await page.getByText("time up", { exact: true }).waitFor();
});

test("the server's metric time is written as a time, on the result, the leaderboard and a contest", async () => {
  const quick = "timeLimit: 600, result: ({ drawn }) => (drawn.length > 0 ? { won: true } : null), leaderboard: { order: [\"time\"] },";
  const page = await site.visit(await uploadAs(site, "lottery", "timed", quick));
  await page.getByRole("button", { name: "2", exact: true }).waitFor();
  await site.look(page, "turns-time-limit");
  await press(page, "2");
  await heading(page, "You won!");
  const [{ metrics }] = (await site.api("/v1/leaderboards/timed")).items;
  const written = `0:${(Math.floor(metrics.time / 100) / 10).toFixed(1).padStart(4, "0")}`;
  await says(page, `Time: ${written}`);
  await site.look(page, "turns-time-result");
  await press(page, "Play again");
  await page.locator(".facts").getByText(written).waitFor();
  await page.goto("/leaderboards/timed");
  await page.getByRole("cell", { name: written }).waitFor();

  await site.api("/v1/admin/contests", { id: "dash", name: "Dash", kind: "timed", closes_at: new Date(Date.now() + 3_600_000) },
    ADMIN_TOKEN);
  await page.goto("/contests/dash");
  await press(page, "Play Dash");
  await press(page, "2");
  await says(page, /Time 0:\d\d\.\d · rank 1/);
  await page.goto("/contests/dash");
  await page.getByRole("cell", { name: /^0:\d\d\.\d$/ }).waitFor();
});

test("a game that is won offline shows its last move, takes no further one, and has its result once the server has", async () => {
  const board = `export function createBoard(_, actions) {
    const element = Object.assign(document.createElement("button"), { onclick: () => actions.move("step") });
    return { element, show: ({ state }) => void (element.textContent = "Steps: " + state.steps) };
  }`;
  const walk = "openSeed: true, start: () => ({ steps: 0 }), legalMoves: () => [\"step\"], play: (state) => void state.steps++, " +
    "result: ({ steps }) => (steps === 2 ? { won: true } : null), draw: () => \"\",";
  const path = await uploadAs(site, "lottery", "walk", walk);
  await fetch(`${site.url}/v1/admin/kinds/walk/files/board.js`, { method: "PUT", body: board,
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  const page = await site.visit(path, { expected: /ERR_FAILED/ });
  await page.route("**/moves", (route) => route.abort());
  for (const steps of [0, 1, 2, 2]) await press(page, `Steps: ${steps}`);
  await says(page, "Connection lost. 2 moves are waiting.");
  assert.equal(await page.locator(".result").count(), 0);
  await page.unroute("**/moves");
  await heading(page, "You won!");
});
