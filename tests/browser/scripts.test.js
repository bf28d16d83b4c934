// The pages of uploaded games: the plain board, the forms, and scripts that go wrong.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, menuSays, press, useSite } from "./site.js";

const ADMIN_TOKEN = "a-token-for-browser-tests";
const site = useSite(["--admin-token", ADMIN_TOKEN]);

const news = (page) => page.locator(".stage-news");
const markupIn = (page) => page.locator("main :is(b, i, u)").count();

/** Uploads one of games/, and with a board.js under an id of its own. Returns the address to play it at. */
async function upload(name, { id = name, board } = {}) {
  const rules = readFileSync(new URL(`games/${name}.js`, import.meta.url), "utf8").replace(`id: "${name}"`, `id: "${id}"`);
  for (const [path, body] of [["", rules], ...(board ? [["/files/board.js", board]] : [])]) {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
    const response = await fetch(`${site.url}/v1/admin/kinds/${id}${path}`, { method: "PUT", body, headers });
    assert.ok(response.ok, await response.text());
  }
  return `/play/${id}`;
}

async function type(page, move) {
  await page.getByLabel("Your move").fill(move);
  await page.keyboard.press("Enter");
}

test("a typed move is played, and one that is refused or fails says why and stays in the field", async () => {
  const page = await site.visit(await upload("password"), { expected: /422|500/ });
  await type(page, "Please");
  await atVersion(page, 1);
  assert.equal(await page.getByLabel("Your move").inputValue(), "");
  assert.equal(await page.locator(".board pre").textContent(), "<u>Who goes there?</u>\nPlease");
  assert.equal(await news(page).textContent(), "");
  assert.equal(await page.getByRole("button", { name: /Hint|Autoplay/ }).count(), 0);

  await type(page, "Please");
  await news(page).getByText(/<b>Please<\/b> was tried already!$/).waitFor();
  assert.equal(await page.getByLabel("Your move").inputValue(), "Please");
  assert.equal(await markupIn(page), 0);
  await site.look(page, "plain-text");

  await type(page, "A sentence wraps, even if it is far too long for one line on a phone or a laptop");
  await atVersion(page, 2);
  assert.ok(await page.locator(".board pre").evaluate((text) => text.scrollWidth <= text.clientWidth));

  await type(page, "crash");
  await news(page).getByText("The game's rules failed, so nothing has changed.").waitFor();
  await site.look(page, "plain-failed");
  await type(page, "Sesame");
  await page.getByRole("heading", { name: "You won!" }).waitFor();
});

test("the form has a field for each option, and says which choices are unranked", async () => {
  const page = await site.visit(await upload("password"));
  await atVersion(page, 0);
  await fromMenu(page, "Other options");
  await page.getByLabel("Door").selectOption("iron");
  await page.getByText("Changing Word, Max tries, or Loud makes the game unranked.").waitFor();
  await page.getByLabel("Word", { exact: true }).fill("Mellon");
  await page.getByLabel("Loud").check();
  await page.getByText("Unranked: a game is ranked only if Word is \"Sesame\" and Loud is off.").waitFor();
  await page.getByLabel("Max tries").fill("10");
  assert.equal(await page.locator("dialog input:invalid").count(), 1);
  await page.getByLabel("Max tries").fill("5");
  await site.look(page, "plain-options");
  await press(page, "Start");
  await menuSays(page, "This game is unranked");
  assert.deepEqual((await gameOn(page)).options, { word: "Mellon", maxTries: 5, loud: true, door: "iron" });
  await fromMenu(page, "Other options");
  assert.equal(await page.getByLabel("Door").inputValue(), "iron");
});

test("cells are played by keyboard, and hundreds of other moves are found by name", async () => {
  const page = await site.visit(await upload("lottery"), { expected: /500/ });
  const buttons = page.getByRole("group", { name: "Moves" }).getByRole("button");
  const first = page.getByRole("button", { name: "<b>0</b> is first" });
  await atVersion(page, 0);
  assert.equal(await first.textContent(), "<b>0</b>");
  assert.equal(await markupIn(page), 0);
  assert.equal(await buttons.first().textContent(), "2");
  await page.getByText("60 of 498 shown").waitFor();
  await press(page, "Hint");
  await first.and(page.locator(".hinted")).waitFor();
  await site.look(page, "plain-cells");

  await first.focus();
  // The second Enter finds a move that is not legal any more, and a request for it would log a 422.
  for (const key of ["ArrowDown", "ArrowRight", "ArrowUp", "Enter", "Enter"]) await page.keyboard.press(key);
  await atVersion(page, 2);
  assert.deepEqual(await page.locator(".changed").allTextContents(), ["1"]);
  assert.equal(await page.locator(".hinted").count(), 0);

  await page.getByLabel("Find a move").fill("49");
  assert.equal(await buttons.count(), 15);
  await press(page, "499");
  await atVersion(page, 3);
  await page.getByLabel("Find a move").fill("13");
  await page.keyboard.press("Enter");
  await page.getByText("The board cannot be drawn.").waitFor();
  await press(page, "0");
  await first.waitFor();
  assert.deepEqual((await gameOn(page)).state.drawn, ["1", "499", "13", "0"]);
});

test("on the plain board, several seats choose at once, and one's move does not disturb another", async () => {
  await upload("ballot");
  const pages = [];
  for (let seat = 0; seat < 3; seat++) {
    const player = await site.api("/v1/players", {});
    const { id } = await site.api("/v1/rooms/ballot/join", { kind: "ballot" }, player.token);
    pages.push(await site.visitAs(player, `/games/${id}`));
  }
  const { version } = await gameOn(pages[0]);
  const playable = (page) =>
    page.locator(".board [data-move]:not([data-move=''])").evaluateAll((all) => all.map(({ dataset }) => dataset.move));
  await Promise.all(pages.map((page) => atVersion(page, version)));
  await pages[2].getByLabel("Find a move").fill("42");
  const chosen = await pages[2].getByRole("button", { name: "c42" }).elementHandle();
  await press(pages[1], "?, plays b0");
  await Promise.all(pages.map((page) => atVersion(page, version + 1)));
  assert.deepEqual([await playable(pages[1]), await playable(pages[2])], [[], ["c0", "c42"]]);
  await Promise.all([chosen.click(), press(pages[0], "a7")]);
  await Promise.all(pages.map((page) => atVersion(page, version + 3)));
  assert.deepEqual((await gameOn(pages[0])).state.votes, ["a7", "b0", "c42"]);
});

test("a board.js with only createBoard gets the form, the waiting room, the seats and the result", async () => {
  const board = `export function createBoard({ state }, actions) {
    const element = document.createElement("button");
    element.textContent = "Run against " + (state.steps.length - 1);
    element.onclick = () => actions.move("step");
    return { element, show() {} };
  }`;
  const page = await site.visit(await upload("race", { board }), { expected: /409/ }); // A bot may move as the resignation is sent.
  await page.getByLabel("Players").selectOption("3");
  await press(page, "Invite friends");
  for (const missing of [2, 1]) {
    await page.getByText(`Waiting for ${missing} more`).waitFor();
    await press(page, "Add a bot");
  }
  await page.locator("[aria-current]").getByText("Your turn").waitFor();
  await site.look(page, "own-board-seats");
  await press(page, "Run against 2");
  await page.locator("[aria-current]").getByText("To move").waitFor();
  await fromMenu(page, "Resign");
  await page.getByText("This ends the game for everyone, and puts you last.").waitFor();
  await press(page, "Yes, resign");
  await page.getByRole("heading", { name: "You lost" }).waitFor();
  assert.deepEqual(await page.locator(".stage-seats small").allTextContents(), ["3rd, left", "1st", "1st"]);
});

test("a game without draw shows its view, field by field", async () => {
  const page = await site.visit(await upload("race", { id: "bare-race" }));
  await press(page, "Play a bot");
  await page.getByRole("button", { name: "step" }).waitFor();
  assert.equal(await page.locator(".board pre").textContent(), "steps: [0,0]\nturn: 0\n");
});

const WORKING = "export const createBoard = () => ({ element: document.createElement(\"div\"), show() {} });";
const BROKEN_BOARDS = {
  "has a syntax error": ["export function createBoard( {", /SyntaxError/],
  "lacks createBoard": ["export default {};", /does not export createBoard/],
  "returns no element": ["export const createBoard = () => ({});", /must return \{element, show\}/],
  "throws in show": [WORKING.replace("show() {}", "async show() { throw new Error(\"<b>late</b>\"); }"), /<b>late<\/b>/],
  "throws in facts": [`${WORKING} export const facts = () => { throw new Error("no facts"); };`, /no facts/],
};

for (const [index, [fault, [board, message]]] of Object.entries(BROKEN_BOARDS).entries()) {
  test(`a board.js that ${fault} gives way to the plain board`, async () => {
    const page = await site.visit(await upload("lottery", { id: `broken-${index}`, board }), { expected: /^board.js failed/ });
    await press(page, "<b>0</b> is first");
    await atVersion(page, 1);
    assert.match(await page.getByRole("alert").filter({ hasText: "own board failed" }).textContent(), message);
    if (fault === "throws in show") await site.look(page, "own-board-broken");
  });
}
