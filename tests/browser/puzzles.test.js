// Sokoban and Dunslip in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useSite } from "./site.js";

const site = useSite();
const KEYS = { u: "ArrowUp", r: "ArrowRight", d: "ArrowDown", l: "ArrowLeft" };

const shown = (page, version) => page.locator(`.board[data-version="${version}"]`).waitFor();
const fact = (page, label) => page.locator(`.facts dt:text-is("${label}") + dd`).textContent();
const description = (page) => page.locator(".board [role=img]").getAttribute("aria-label");
const gameOf = (page) => site.api(`/v1${new URL(page.url()).pathname}`);

async function open(kind, number, options) {
  const page = await site.visit(`/play/${kind}?level=${kind}-starter/${number}`, options);
  await page.waitForURL(/\/games\//);
  await shown(page, 0);
  return page;
}

/** Opens a game on a map of the test's own, as its player. */
async function openMap(kind, map) {
  const { id, token, players } = await site.api("/v1/games", { kind, options: { map } });
  const page = await site.visit("/packs");
  const me = JSON.stringify({ id: players[0].id, name: players[0].name, token });
  await page.evaluate((me) => localStorage.setItem("turnkeep.me", me), me);
  await page.goto(`/games/${id}`);
  await shown(page, 0);
  return page;
}

async function solve(kind, number) {
  const { token } = await site.api("/v1/players", {});
  const { moves } = await site.api("/v1/solve", { kind, level: `${kind}-starter/${number}`, time_ms: 20000 }, token);
  return moves;
}

/** Takes directions, or their initials. */
async function press(page, moves) {
  for (const move of moves) await page.keyboard.press(KEYS[move[0]]);
}

for (const kind of ["sokoban", "dunslip"]) {
  test(`${kind}: the first level is won by keyboard, leads to the next, and is marked in its pack`, async () => {
    const page = await open(kind, 1);
    const moves = await solve(kind, 1);
    await press(page, moves);
    await page.locator(".result").waitFor();
    assert.equal((await gameOf(page)).outcome, "won");
    assert.equal(await fact(page, "Moves"), String(moves.length));
    await site.look(page, `${kind}-won`);

    await page.getByText("Next level").press("Enter");
    await shown(page, 0);
    await page.waitForURL(/\/games\//);
    assert.equal((await gameOf(page)).level.number, 2);

    await page.goto(`/packs/${kind}-starter`);
    await page.locator('[data-number="1"]').getByText("Solved").waitFor();
    assert.equal(await page.locator(".levels .badge").count(), 1);
    const { level_count } = await site.api(`/v1/packs/${kind}-starter`);
    assert.equal(await page.locator(".miniature > svg").count(), level_count);
    await site.look(page, `${kind}-pack`);
  });
}

test("sokoban: pushes are counted, and a double tap undoes", async () => {
  const { level_count } = await site.api("/v1/packs/sokoban-starter");
  const page = await open("sokoban", level_count, { hasTouch: true });
  await press(page, "r");
  await shown(page, 1);
  const beforePush = await description(page);
  await press(page, "d");
  await shown(page, 2);
  assert.equal(await fact(page, "Pushes"), "1");
  assert.notEqual(await description(page), beforePush);
  await site.look(page, "sokoban-late");

  // Both taps are sent at once, so that a busy machine cannot pull them apart.
  const { x, y, width, height } = await page.locator(".board").boundingBox();
  await Promise.all([1, 2].map(() => page.touchscreen.tap(x + width / 2, y + height / 2)));
  await shown(page, 3);
  assert.equal(await description(page), beforePush);
  assert.equal(await fact(page, "Pushes"), "0");
});

test("dunslip: a failed attempt says why, and can be rewound and fast-forwarded", async () => {
  const map = { width: 4, height: 3, player: [0, 0], exit: [1, 1], pits: [[3, 0]], turn_limit: 2 };
  const page = await openMap("dunslip", map);
  await press(page, "r");
  await page.getByText("You fell into a pit. Rewind").waitFor();
  await site.look(page, "dunslip-failed");

  await page.getByRole("button", { name: "Rewind" }).click();
  await page.getByText("The exit is open.").waitFor();
  assert.equal(await fact(page, "Turns left"), "2");
  await page.getByRole("button", { name: "Fast-forward" }).click();
  await page.getByText("You fell into a pit.").waitFor();
  await page.getByRole("button", { name: "Rewind" }).click();
  await shown(page, 4);

  await press(page, "dr");
  await page.getByText("You ran out of turns. Rewind").waitFor();
});

test("dunslip: the exit opens once treasures and goblins are gone", async () => {
  const page = await open("dunslip", 26);
  await page.getByText("To open the exit, take 2 treasures and defeat 3 goblins.").waitFor();
  assert.equal(await fact(page, "Exit"), "Closed");
  await site.look(page, "dunslip-late");
  await press(page, await solve("dunslip", 26));
  await page.getByText("Out of the dungeon!").waitFor();
  assert.equal(await fact(page, "Exit"), "Open");
  assert.doesNotMatch(await description(page), /Goblins|Treasures/);
});

test("the largest maps take few elements, and are seen close up or whole", async () => {
  const inner = ["@".padEnd(98), ...Array(48).fill(["$.".repeat(49), " ".repeat(98)]).flat(), " ".repeat(98)];
  const warehouse = ["#".repeat(100), ...inner.map((row) => `#${row}#`), "#".repeat(100)];
  const goblins = Array.from({ length: 2450 }, (_, index) => [(index % 50) * 2, 2 + Math.floor(index / 50) * 2]);
  const dungeon = { width: 100, height: 100, player: [0, 0], exit: [51, 51], goblins };

  for (const [kind, map] of [["sokoban", warehouse], ["dunslip", dungeon]]) {
    const page = await openMap(kind, map);
    await press(page, "drl");
    await shown(page, 3);
    assert.ok(await page.locator(".board *").count() < 1500);
    const squaresAcross = () => page.locator(".sheets > svg").first().evaluate((sheet) => sheet.viewBox.baseVal.width);
    assert.ok(await squaresAcross() < 30);
    await page.getByRole("button", { name: "Whole map" }).click();
    assert.ok(await squaresAcross() >= 100);
  }
});
