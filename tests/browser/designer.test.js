// The level designer.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useSite } from "./site.js";

const site = useSite();
const REFUSED = /status of 422/;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const choose = (page, name) => page.getByRole("radio", { name }).check();
const sees = (page, text) => page.getByText(text).waitFor();
const draftOf = (page, kind) => page.evaluate((key) => JSON.parse(localStorage.getItem(key)), `turnkeep.draft.${kind}`);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function fill(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).blur();
}

/** Presses at the first point and lets go at the last. A square's middle has whole coordinates. */
async function stroke(page, ...points) {
  const map = page.getByRole("application", { name: "Map" });
  await map.scrollIntoViewIfNeeded();
  const box = await map.boundingBox();
  const unit = box.width / Number(await page.getByLabel("Width").inputValue());
  for (const [index, [x, y]] of points.entries()) {
    await page.mouse.move(box.x + (x + 0.5) * unit, box.y + (y + 0.5) * unit);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

async function solveAndWatch(page, name, moves) {
  await button(page, "Solve").click();
  await sees(page, `It can be won in ${moves} moves, and no fewer.`);
  await site.look(page, name);
  await button(page, "Watch the solution").click();
  await sees(page, `Won in ${moves} moves.`);
  await button(page, "Back to editing").click();
}

async function startPlaytest(page) {
  await button(page, "Playtest").click();
  await page.locator(".board[data-version='0']").waitFor();
}

/** Publishes the draft, follows the link to its pack, and returns the level as the API has it. */
async function publish(page, name, title) {
  await page.getByLabel("Pack name").fill(name);
  await page.getByLabel("Level title").fill(title);
  await button(page, "Publish").click();
  await page.getByRole("link", { name }).click();
  await page.getByRole("heading", { name }).waitFor();
  const { items } = await site.api(`/v1${new URL(page.url()).pathname}/levels`);
  assert.deepEqual(items.map((level) => level.title), [title]);
  return site.api(`/v1/levels/${items[0].id}`);
}

test("a Sokoban level is designed, reloaded, solved, watched, playtested and published", async () => {
  const page = await site.visit("/design/sokoban", { expected: REFUSED });
  await fill(page, "Width", "9");
  await stroke(page, [1, 4], [4, 4]);
  await button(page, "Undo").click();
  assert.equal((await draftOf(page, "sokoban"))[4], "#       #", "a drag is undone as a whole");
  await button(page, "Redo").click();
  await choose(page, "Goal");
  await stroke(page, [6, 2]);
  await button(page, "Solve").click();
  await sees(page, "as many boxes as goals. Boxes: 1. Goals: 2.");
  await stroke(page, [5, 3]);

  await page.reload();
  await stroke(page, [0, 1]);
  await button(page, "Playtest").click();
  await sees(page, "The walls have a gap");
  await button(page, "Undo").click();
  await solveAndWatch(page, "design-sokoban", 3);

  await startPlaytest(page);
  await press(page, "ArrowUp", "z", "ArrowRight", "ArrowRight");
  await button(page, "Right").click();
  await sees(page, "Won in 3 moves.");
  await site.look(page, "design-sokoban-playtest");

  const { map } = await publish(page, "<b>Sheds</b>", "Straight on");
  assert.deepEqual(map, ["#########", "#       #", "# @ $ . #", "#       #", "#####   #", "#########"]);
});

test("a Dunslip level is designed, reloaded, solved, watched, playtested and published", async () => {
  const page = await site.visit("/design/dunslip", { expected: REFUSED });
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
  await sees(page, "This level cannot be won, so it was not published.");
  await fill(page, "Turn limit", "5");

  await page.reload();
  assert.equal(await page.getByLabel("Pack name").inputValue(), "Cellars");
  await solveAndWatch(page, "design-dunslip", 2);

  await startPlaytest(page);
  await button(page, "Down").click();
  await sees(page, "No move is left.");
  await site.look(page, "design-dunslip-playtest");
  await press(page, "z", "ArrowRight", "ArrowDown");
  await sees(page, "Won in 2 moves.");

  const { map } = await publish(page, "Cellars", "One goblin");
  assert.deepEqual(map, {
    width: 6, height: 5, player: [0, 0], exit: [4, 4], treasures: [[5, 2]], goblins: [[5, 0]], pits: [[0, 3]],
    walls: [{ at: [1, 1], side: "down" }, { at: [2, 1], side: "down" }], turn_limit: 5, exit_opens: "goblins",
  });
});

test("an upload shows what was skipped, and why a file is refused", async () => {
  const page = await site.visit("/design/sokoban", { expected: REFUSED });
  const upload = async (text) => {
    const file = { name: "levels.xsb", mimeType: "text/plain", buffer: Buffer.from(text) };
    await page.getByLabel("Level file").setInputFiles(file);
    await button(page, "Upload").click();
  };
  await upload("Only prose");
  await page.locator(".error").waitFor();
  await upload("Collection: Corridors\n\n; Good\n#####\n#@$.#\n#####\n\n; Crowded\n######\n#@$$.#\n######\n");
  await sees(page, "Published Corridors with 1 level.");
  const skipped = await page.getByRole("list", { name: "Skipped levels" }).textContent();
  assert.match(skipped, /^Level 2, line 9 \(Crowded\): .*as many boxes as goals/);
  await site.look(page, "design-upload");
});

test("the designer works by keyboard alone", async () => {
  const page = await site.visit("/design/dunslip");
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await press(page, "Tab");
    }
    assert.fail(`Tab never reaches ${target}`);
  };
  await tabTo(page.getByRole("application", { name: "Map" }));
  await press(page, "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowDown", "Shift+ArrowLeft", "3", "Space");
  await sees(page, "Column 2, row 2: wall up, wall right, wall down, wall left, goblin");
  await press(page, "Delete");
  await sees(page, "Column 2, row 2: empty");
  await press(page, "Control+z", "Shift+ArrowUp");
  await sees(page, "Column 2, row 2: wall right, wall down, wall left, goblin");
  await press(page, "ArrowUp", "ArrowRight", "5", "Enter");
  await sees(page, "Column 3, row 1: exit");

  await tabTo(button(page, "Playtest"));
  await press(page, "Enter");
  await page.locator(".board[data-version='0']").waitFor();
  await press(page, "ArrowRight");
  await sees(page, "Won in 1 move.");
  await press(page, "Escape");
  await tabTo(page.getByLabel("Pack name"));
  await page.keyboard.type("No mouse\n");
  await sees(page, "Published No mouse with 1 level.");
});

test("shrinking a map drops what no longer fits, and undo brings it back", async () => {
  const page = await site.visit("/design/dunslip");
  await fill(page, "Width", "4");
  const { walls, treasures, exit } = await draftOf(page, "dunslip");
  assert.deepEqual({ walls, treasures, exit }, { walls: [], treasures: [], exit: [3, 4] });
  await button(page, "Undo").click();
  assert.equal(await page.getByLabel("Width").inputValue(), "6");
  assert.deepEqual((await draftOf(page, "dunslip")).treasures, [[5, 2]]);
});
