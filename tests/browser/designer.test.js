// Drawing, solving and playtesting a level in the designer.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, choose, drawnMap, fill, pressKeys, sees, startPlaytest, stroke } from "./designer.js";
import { PHONE, swipe, tap, useSite } from "./site.js";

const site = useSite();

async function solveAndWatch(page, name, moves) {
  await button(page, "Solve").click();
  await sees(page, `It can be won in ${moves} moves, and no fewer.`);
  await site.look(page, name);
  await button(page, "Watch the solution").click();
  await sees(page, `Won in ${moves} moves.`);
  await button(page, "Back to editing").click();
}

/** Publishes the draft, follows the link to its pack, and returns the level as the API has it. */
async function publish(page, name, title) {
  await page.getByLabel("Pack name").fill(name);
  await page.getByLabel("Level title").fill(title);
  await button(page, "Publish").click();
  await page.locator(".report").getByRole("link", { name }).click();
  await page.getByRole("heading", { name }).waitFor();
  const { items } = await site.api(`/v1${new URL(page.url()).pathname}/levels`);
  assert.deepEqual(items.map((level) => level.title), [title]);
  return site.api(`/v1/levels/${items[0].id}`);
}

test("a Sokoban level is designed, reloaded, solved, watched, playtested and published", async () => {
  const page = await site.visit("/design/sokoban");
  await fill(page, "Width", "9");
  await stroke(page, [1, 4], [4, 4]);
  await button(page, "Undo").click();
  assert.equal((await drawnMap(page))[4], "#       #", "a drag is undone as a whole");
  await button(page, "Redo").click();
  await choose(page, "Goal");
  await stroke(page, [6, 2]);
  await button(page, "Solve").click();
  await sees(page, "as many boxes as goals. Boxes: 1. Goals: 2.");
  await stroke(page, [5, 3]);

  await page.reload();
  await stroke(page, [0, 1]);
  await button(page, "Playtest").click();
  await sees(page, "The walls have a gap: the player could walk out at column 1 row 2.");
  await button(page, "Undo").click();
  await solveAndWatch(page, "design-sokoban", 3);

  await startPlaytest(page);
  await pressKeys(page, "ArrowUp", "z", "ArrowRight", "ArrowRight");
  await button(page, "Right").click();
  await sees(page, "Won in 3 moves.");
  await site.look(page, "design-sokoban-playtest");

  const { map } = await publish(page, "<b>Sheds</b>", "Straight on");
  assert.deepEqual(map, ["#########", "#       #", "# @ $ . #", "#       #", "#####   #", "#########"]);
});

test("a Dunslip level is designed, reloaded, solved, watched, playtested and published", async () => {
  const page = await site.visit("/design/dunslip");
  await page.getByRole("radio", { name: "Wall" }).waitFor();
  await stroke(page, [3.6, 0]);
  await stroke(page, [1, 1.6], [2, 2.2]);
  for (const [piece, square] of [["Goblin", [5, 0]], ["Pit", [0, 3]], ["Exit", [3, 4]]]) {
    await choose(page, piece);
    await stroke(page, square);
  }
  await button(page, "Solve").click();
  await sees(page, "The level needs an exit.");
  await stroke(page, [4, 4]);
  await page.getByLabel("Exit opens").selectOption("goblins");
  await fill(page, "Turn limit", "1");
  await page.getByLabel("Pack name").fill("Cellars");
  await button(page, "Publish").click();
  await sees(page, "Not published, because of level 1. It cannot be won");
  await fill(page, "Turn limit", "5");

  await page.reload();
  assert.equal(await page.getByLabel("Pack name").inputValue(), "Cellars");
  await solveAndWatch(page, "design-dunslip", 2);

  await startPlaytest(page);
  await button(page, "Down").click();
  await sees(page, "No move is left.");
  await site.look(page, "design-dunslip-playtest");
  await pressKeys(page, "z", "ArrowRight", "ArrowDown");
  await sees(page, "Won in 2 moves.");

  const { map } = await publish(page, "Cellars", "One goblin");
  assert.deepEqual(map, {
    width: 6,
    height: 5,
    player: [0, 0],
    exit: [4, 4],
    treasures: [[5, 2]],
    goblins: [[5, 0]],
    pits: [[0, 3]],
    walls: [{ at: [1, 1], side: "down" }, { at: [2, 1], side: "down" }],
    turn_limit: 5,
    exit_opens: "goblins",
  });
});

test("the designer works by keyboard alone", async () => {
  const page = await site.visit("/design/dunslip");
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await pressKeys(page, "Tab");
    }
    assert.fail(`Tab never reaches ${target}`);
  };
  await tabTo(page.getByRole("application", { name: "Map" }));
  await pressKeys(page, "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowDown", "Shift+ArrowLeft", "3", "Space");
  await sees(page, "Column 2, row 2: wall up, wall right, wall down, wall left, goblin");
  await pressKeys(page, "Delete");
  await sees(page, "Column 2, row 2: empty");
  await pressKeys(page, "Control+z", "Shift+ArrowUp");
  await sees(page, "Column 2, row 2: wall right, wall down, wall left, goblin");
  await pressKeys(page, "ArrowUp", "ArrowRight", "5", "Enter");
  await sees(page, "Column 3, row 1: exit");

  await tabTo(button(page, "Playtest"));
  await pressKeys(page, "Enter");
  await page.locator(".board[data-version='0']").waitFor();
  await pressKeys(page, "ArrowRight");
  await sees(page, "Won in 1 move.");
  await pressKeys(page, "Escape");
  await tabTo(page.getByLabel("Pack name"));
  await page.keyboard.type("No mouse\n");
  await sees(page, "Published No mouse with 1 level.");
});

test("shrinking a map asks before it drops what no longer fits, and undo brings that back", async () => {
  const page = await site.visit("/design/dunslip");
  await fill(page, "Width", "4");
  await sees(page, "That cuts off 1 wall and 1 treasure.");
  await button(page, "Cancel").click();
  assert.equal(await page.getByLabel("Width").inputValue(), "6");
  await fill(page, "Width", "4");
  await button(page, "Yes, shrink").click();
  const { walls, treasures, exit } = await drawnMap(page);
  assert.deepEqual({ walls, treasures, exit }, { walls: [], treasures: [], exit: [3, 4] });
  await button(page, "Undo").click();
  assert.equal(await page.getByLabel("Width").inputValue(), "6");
  assert.deepEqual((await drawnMap(page)).treasures, [[5, 2]]);
});

test("a width of 1 and back, and Start over, lose nothing", async () => {
  const page = await site.visit("/design/sokoban");
  await stroke(page, [4, 1], [6, 1]);
  const drawn = await drawnMap(page);
  await fill(page, "Width", "1");
  await sees(page, "That cuts off 3 walls, 1 box, 1 goal and 1 player.");
  await button(page, "Yes, shrink").click();
  assert.deepEqual(await drawnMap(page), ["###", "# #", "# #", "# #", "# #", "###"]);
  await fill(page, "Width", "8");
  assert.deepEqual(await drawnMap(page), drawn);

  await button(page, "Start over").click();
  await button(page, "Cancel").click();
  assert.deepEqual(await drawnMap(page), drawn);
  await button(page, "Start over").click();
  await button(page, "Yes, start over").click();
  assert.equal((await drawnMap(page))[1], "#      #");
  await button(page, "Undo").click();
  assert.deepEqual(await drawnMap(page), drawn);
});

test("a typed value applies when the map is clicked or tapped next, and a pinch draws nothing", async () => {
  const page = await site.visit("/design/dunslip", PHONE);
  const map = page.getByRole("application", { name: "Map" });
  await choose(page, "Pit");
  await page.getByLabel("Turn limit").fill("12");
  await stroke(page, [1, 1]);
  await page.getByLabel("Width").fill("9");
  await map.click();
  await page.getByLabel("Height").fill("7");
  await map.scrollIntoViewIfNeeded();
  await tap(map);
  const { x, y } = await map.boundingBox();
  const devtools = await page.context().newCDPSession(page);
  const fingers = [{ id: 0, x: x + 130, y: y + 130 }, { id: 1, x: x + 200, y: y + 130 }];
  for (const count of [1, 2]) await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers.slice(0, count) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const { width, height, turn_limit, pits } = await drawnMap(page);
  assert.deepEqual({ width, height, turn_limit, pits }, { width: 9, height: 7, turn_limit: 12, pits: [[1, 1]] });
});

test("a playtest takes swipes and taps, and one that is left is not kept open", async () => {
  const page = await site.visit("/design/sokoban", PHONE);
  await startPlaytest(page);
  const picture = page.locator(".grid-picture");
  await swipe(picture, "right");
  await page.getByRole("img", { name: "You are at column 4 row 3" }).waitFor();
  const { x, y, width, height } = await picture.boundingBox();
  await page.touchscreen.tap(x + (width * 1.65) / 8.3, y + height / 2 + (width * 0.5) / 8.3);
  await page.getByRole("img", { name: "You are at column 2 row 4" }).waitFor();

  await button(page, "Restart").click();
  await sees(page, "You lose 4 moves.");
  await pressKeys(page, "Escape");
  const resigned = page.waitForResponse(/resign$/);
  await button(page, "Back to editing").click();
  assert.equal((await (await resigned).json()).move_count, 4);
});

test("a button stays under the pointer whose press ends the typing in a field", async () => {
  const page = await site.visit("/design/dunslip", { viewport: { width: 1280, height: 600 } });
  await fill(page, "Turn limit", "1");
  await button(page, "Solve").click();
  await sees(page, "cannot be won");
  await page.getByLabel("Turn limit").fill("50");
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await button(page, "Solve").hover();
  const before = await button(page, "Solve").boundingBox();
  await page.mouse.down();
  assert.deepEqual(await button(page, "Solve").boundingBox(), before);
  await page.mouse.up();
  await sees(page, "It can be won in");
});
