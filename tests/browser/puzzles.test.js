// Sokoban and Dunslip in the browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { fromMenu, PHONE, serveSources, swipe, touch, useSite } from "./site.js";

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
async function openMap(kind, map, options) {
  const { id, token, players } = await site.api("/v1/games", { kind, options: { map } });
  const page = await site.visit("/you", options);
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

/** The middle of a square, in the window, and the length of its side. */
const placeOf = (page, [x, y]) =>
  page.locator(".sheets > svg").first().evaluate(async (sheet, [x, y]) => {
    await Promise.all(sheet.parentElement.getAnimations().map(({ finished }) => finished));
    const { a: side, e: left, f: top } = sheet.getScreenCTM();
    return { x: left + (x + 0.5) * side, y: top + (y + 0.5) * side, side };
  }, [x, y]);

async function tapSquare(page, square) {
  const { x, y } = await placeOf(page, square);
  await touch(page, { x, y });
}

async function isInView(page, square) {
  const [{ x, y, side }, box] = [await placeOf(page, square), await page.locator(".grid-picture").boundingBox()];
  return Math.abs(x - box.x - box.width / 2) <= (box.width - side) / 2 && Math.abs(y - box.y - box.height / 2) <= (box.height - side) / 2;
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
    await page.locator("[data-number=\"1\"]").getByText("Solved").waitFor();
    assert.equal(await page.locator(".levels .badge").count(), 1);
    const { level_count } = await site.api(`/v1/packs/${kind}-starter`);
    assert.equal(await page.locator(".miniature > svg").count(), level_count);
    await site.look(page, `${kind}-pack`);
  });
}

test("sokoban: pushes are counted, and a double tap on a wall undoes", async () => {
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
  const { x, y } = await placeOf(page, [(await gameOf(page)).state.rows[0].indexOf("#"), 0]);
  await Promise.all([1, 2].map(() => page.touchscreen.tap(x, y)));
  await shown(page, 3);
  assert.equal(await description(page), beforePush);
  assert.equal(await fact(page, "Pushes"), "0");
});

test("sokoban: a tap walks around boxes, or pushes one beside the keeper, and a swipe is no tap", async () => {
  const page = await openMap("sokoban", ["#########", "#@$   .##", "#     ###", "####### #", "#########"], PHONE);
  const positionAt = async (version) => {
    await shown(page, version);
    const { state, move_count } = await gameOf(page);
    return [state.player, state.boxes[0], move_count];
  };
  await tapSquare(page, [3, 1]);
  assert.deepEqual(await positionAt(4), [[3, 1], [2, 1], 4]);
  await tapSquare(page, [7, 3]);
  await page.locator(".no-way").waitFor();

  await swipe(page.locator(".grid-picture"), "down");
  assert.deepEqual(await positionAt(5), [[3, 2], [2, 1], 5]);
  for (const square of [[1, 1], [2, 1], [3, 1]]) await tapSquare(page, square);
  assert.deepEqual(await positionAt(10), [[3, 1], [4, 1], 10], "quick taps are each planned from where the last one ends");
  const { x, y } = await placeOf(page, [4, 1]);
  await page.mouse.click(x, y);
  assert.deepEqual(await positionAt(11), [[4, 1], [5, 1], 11]);
});

test("a swipe is kept from the browser, whose fling would take the next tap", async () => {
  const page = await openMap("sokoban", ["#######", "#@ $ .#", "#######"], PHONE);
  await page.evaluate(() => addEventListener("touchmove", (event) => (document.body.dataset.cancelled = event.defaultPrevented)));
  await swipe(page.locator(".grid-picture"), "right");
  await shown(page, 1);
  assert.equal(await page.locator("body").getAttribute("data-cancelled"), "true");
});

test("sokoban: a level of 47 by 41 fills a large window, and on a phone the view follows the keeper", async () => {
  const floor = (y) =>
    Array.from({ length: 45 }, (_, x) => (x % 4 === 2 && y % 4 === 2 ? "#" : x % 8 === 4 && y % 8 === 4 ? "*" : " ")).join("");
  const inner = Array.from({ length: 39 }, (_, y) => (y === 0 ? "@".padEnd(42) + "$. " : floor(y)));
  const page = await openMap("sokoban", ["#".repeat(47), ...inner.map((row) => `#${row}#`), "#".repeat(47)], PHONE);
  assert.equal(Math.round((await placeOf(page, [1, 1])).side), 30);
  assert.deepEqual([await isInView(page, [1, 1]), await isInView(page, [17, 2])], [true, false]);
  await tapSquare(page, [10, 2]);
  await shown(page, 10);
  await tapSquare(page, [13, 2]);
  await shown(page, 13);
  assert.deepEqual((await gameOf(page)).state.player, [13, 2]);
  assert.deepEqual([await isInView(page, [1, 1]), await isInView(page, [16, 2])], [false, true]);

  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.getByRole("button", { name: "Whole map" }).waitFor({ state: "hidden" });
  assert.deepEqual([await isInView(page, [0, 0]), await isInView(page, [46, 40])], [true, true]);
  assert.ok((await placeOf(page, [0, 0])).side >= 18);
});

test("dunslip: each rule is told when it first matters, and each move says what it did", async () => {
  const map = {
    width: 6,
    height: 5,
    player: [0, 0],
    exit: [1, 3],
    exit_opens: "goblins",
    treasures: [[5, 0]],
    goblins: [[4, 4], [3, 4], [3, 3]],
    pits: [[2, 4]],
    walls: [],
  };
  const page = await openMap("dunslip", map, PHONE);
  const noteIs = async (report, lesson) => {
    await page.locator(".dungeon-report").getByText(report, { exact: true }).waitFor();
    assert.match(await page.locator(".dungeon-lesson").textContent(), lesson);
  };
  await noteIs("To open the exit, defeat 3 goblins.", /^You slide until something stops you\. Slide at a treasure/);
  await swipe(page.locator(".grid-picture"), "right");
  await noteIs("You took a treasure. To open the exit, defeat 3 goblins.", /^Slide at a goblin to kill it/);
  await press(page, "d");
  await noteIs("You killed a goblin. 2 goblins fled from you and the kill, and 1 fell into a pit. To open the exit, defeat 1 goblin.",
    /^While the exit is closed/);
  await page.keyboard.press("z");
  await shown(page, 3);
  await page.reload();
  await noteIs("To open the exit, defeat 3 goblins.", /^A pit does not stop you/);
});

test("dunslip: the starter levels each open with the rule that they bring in", async () => {
  const page = await site.visit("/packs");
  const lessons = { 1: /^You slide until something stops you\.$/, 4: /treasure/, 8: /goblin/, 15: /pit/, 19: /turn/ };
  for (const [number, lesson] of Object.entries(lessons)) {
    await page.goto(`/play/dunslip?level=dunslip-starter/${number}`);
    await page.locator(".dungeon-lesson").getByText(lesson).waitFor();
  }
});

test("dunslip: what the lessons foresee is what the server then plays", async () => {
  const solutions = readFileSync(new URL("../../src/games/dunslip/starter-solutions.txt", import.meta.url), "utf8").match(
    /^[udlr]+(?= )/gm,
  );
  const { token } = await site.api("/v1/players", {});
  const played = [];
  for (const [index, solution] of solutions.entries()) {
    let game = await site.api("/v1/games", { kind: "dunslip", options: { level: `dunslip-starter/${index + 1}` } }, token);
    for (const initial of solution.slice(0, -1)) {
      const move = game.legal_moves.find((legal) => legal[0] === initial);
      const before = game;
      game = await site.api(`/v1/games/${game.id}/moves`, { move }, token);
      played.push({ before, move, events: game.events, where: `level ${index + 1}, move ${game.move_count}` });
    }
  }
  const page = await site.visit("/packs");
  await serveSources(page);
  const judged = await page.evaluate(async (played) => {
    const { encountersOf, outcomeOf } = await import("/assets/source/games/dunslip/moves.js");
    return played.map(({ before, move, events, where }) => ({ met: encountersOf(before, move), ...outcomeOf(events), where }));
  }, played);
  assert.ok(judged.some(({ frightened }) => frightened) && judged.some(({ scattered }) => scattered));
  for (const { met, took, killed, frightened, scattered, where } of judged) {
    assert.deepEqual([met.includes("treasure"), met.includes("goblin"), met.includes("pit")], [took, killed, false], where);
    // A goblin with no room stays where it is, so not every fright ends in a flight.
    assert.ok((met.includes("fright") || !frightened) && (met.includes("scatter") || !scattered), where);
  }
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
  await fromMenu(page, "Fast-forward");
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
