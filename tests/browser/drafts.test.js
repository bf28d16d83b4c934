// The designer's drafts, and the packs that they are published as.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, choose, drawnMap, fill, loseNextAnswer, packsOf, pressKeys, sees, startPlaytest, storedContent,
  stroke } from "./designer.js";
import { useSite } from "./site.js";

const site = useSite();

const draftNames = (page) =>
  page.getByLabel("Draft", { exact: true }).locator("option").allTextContents()
    .then((captions) => captions.map((caption) => caption.replace(/\p{Cf}/gu, "")));
const levelsOf = async ({ id }) => (await site.api(`/v1/packs/${id}/levels`)).items;
const tokenOf = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("turnkeep.me")).token);

test("the one level that release 1 kept opens as a draft, once", async () => {
  const page = await site.visit("/you");
  const map = ["######", "#@$ .#", "######"];
  await page.evaluate((map) => {
    for (const [key, value] of [["", map], [".name", "Old shed"], [".title", "Kept"]]) {
      localStorage.setItem(`turnkeep.draft.sokoban${key}`, JSON.stringify(value));
    }
    localStorage.setItem("turnkeep.drafts.sokoban.damaged", "{\"content\": {\"levels\": [{\"map\": 7}]}}");
  }, map);
  await page.goto("/design/sokoban");
  await page.getByLabel("Level title").waitFor();
  await page.reload();
  assert.equal(await page.getByLabel("Level title").inputValue(), "Kept");
  assert.deepEqual(await draftNames(page), ["Old shed · 1 level"]);
  assert.deepEqual(await drawnMap(page), map);
});

test("two tabs add to one draft, or work on one each, and nothing is overwritten", async () => {
  const first = await site.visit("/design/sokoban");
  await fill(first, "Pack name", "Shared");
  const second = await first.context().newPage();
  // This tab hears nothing of the other, like one that the browser has put to sleep.
  await second.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await second.goto("/design/sokoban");
  await second.getByLabel("Author", { exact: true }).waitFor();
  await stroke(first, [1, 1]);
  await second.waitForFunction(() => Object.values(localStorage).join().includes("##     #"));
  await fill(second, "Author", "Ann");
  await stroke(second, [6, 1]);
  await first.waitForFunction(() => Object.values(localStorage).join().includes("##    ##"));
  await first.locator("button[aria-disabled=\"true\"]", { hasText: "Undo" }).waitFor();
  assert.equal(await first.getByLabel("Author", { exact: true }).inputValue(), "Ann");

  await button(second, "New draft").click();
  await fill(second, "Pack name", "Apart");
  await stroke(second, [3, 4]);
  await stroke(first, [1, 4]);
  await Promise.all([first.reload(), second.reload()]);
  await Promise.all([first, second].map((page) => page.getByLabel("Width").waitFor()));
  assert.deepEqual((await drawnMap(first)).filter((_, y) => y % 3 === 1), ["##    ##", "##     #"]);
  assert.deepEqual((await drawnMap(second)).filter((_, y) => y % 3 === 1), ["#      #", "#  #   #"]);
  assert.deepEqual(await draftNames(first), ["Apart · 1 level", "Shared · 1 level"]);

  await button(first, "Delete draft").click();
  await sees(first, "You lose its 1 level for good.");
  await button(first, "Yes, delete").click();
  assert.deepEqual(await draftNames(first), ["Apart · 1 level"]);
});

test("a browser that keeps nothing says so, and the designer still works", async () => {
  const page = await site.visit("/you");
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", { get: () => {
      throw new Error("blocked");
    } })
  );
  await page.goto("/design/sokoban");
  await sees(page, "This browser is not keeping your draft");
  await fill(page, "Pack name", "Fleeting");
  await button(page, "New draft").click();
  assert.deepEqual(await draftNames(page), ["Fleeting · 1 level", "Unnamed draft · 1 level"]);
});

test("a pack of several levels is published, corrected on another device, and withdrawn", async () => {
  const page = await site.visit("/design/sokoban");
  await fill(page, "Level title", "Frist");
  for (const [title, wall] of [["Spare", [1, 4]], ["Opener", [1, 1]]]) {
    await button(page, "Add a level").click();
    await fill(page, "Level title", title);
    await stroke(page, wall);
  }
  await fill(page, "Made by", "Bo");
  await button(page, "Earlier").click();
  await button(page, "Earlier").click();
  await choose(page, "3 Spare");
  await stroke(page, [4, 2]);
  await fill(page, "Pack name", "Sheds");
  await fill(page, "Author", "Ann");
  await choose(page, "1 Opener");
  await button(page, "Publish").click();
  await sees(page, /Not published, because of level 3 .*Spare.*as many boxes as goals/);
  await button(page, "Remove").click();
  await button(page, "Yes, remove").click();
  await button(page, "Publish").dblclick();
  await sees(page, "Published Sheds with 2 levels.");
  const [pack, ...others] = await packsOf(site, page);
  const published = await levelsOf(pack);
  assert.deepEqual([others, published.map(({ title, author }) => `${title} by ${author}`)], [[], ["Opener by Bo", "Frist by Ann"]]);

  const other = await site.visit("/you");
  await other.evaluate((me) => localStorage.setItem("turnkeep.me", me), await page.evaluate(() => localStorage.getItem("turnkeep.me")));
  await other.goto(`/packs/${pack.id}`);
  await other.getByRole("link", { name: "Edit the levels" }).click();
  await sees(other, "Sheds is up to date.");
  await stroke(other, [6, 1]);
  await choose(other, "2 Frist");
  await fill(other, "Level title", "First");
  await fill(other, "Author", "");
  await button(other, "Publish changes").click();
  await sees(other, /changes or removes the map of level 1 .*Opener/);
  await button(other, "Yes, replace").click();
  await sees(other, "Published Sheds with 2 levels.");
  const corrected = await levelsOf(pack);
  assert.deepEqual(corrected.map(({ id, title, author }, index) => [title, author, id === published[index].id]), [["Opener", "Bo", false], [
    "First",
    null,
    true,
  ]]);

  await fill(page, "Level title", "Late");
  await button(page, "Publish changes").click();
  await sees(page, "The pack has been changed elsewhere");
  await button(page, "Cancel").click();
  await fill(page, "Level title", "Frist");
  await page.reload();
  await page.getByRole("radio", { name: "2 First" }).waitFor();
  await button(page, "Withdraw").click();
  await sees(page, "The pack and its 2 levels leave the site");
  await button(page, "Yes, withdraw").click();
  await sees(page, "The pack has been withdrawn.");
  assert.deepEqual(await packsOf(site, page), []);
  assert.equal((await storedContent(page)).levels.length, 2);
});

test("after a lost answer, Publish finds its pack, even after a reload and an edit", async () => {
  const page = await site.visit("/design/dunslip", { expected: /ERR_FAILED/ });
  await fill(page, "Pack name", "Cellars");
  await loseNextAnswer(page);
  await button(page, "Publish").click();
  await page.locator(".report .error").waitFor();
  const namesake = { name: "Cellars", levels: [{ map: { width: 2, height: 1, player: [0, 0], exit: [1, 0] } }] };
  await site.api("/v1/packs?kind=dunslip", namesake, await tokenOf(page));

  await page.reload();
  await fill(page, "Level title", "Named later");
  await button(page, "Publish").click();
  await sees(page, "Published Cellars with 1 level.");
  const levels = await Promise.all((await packsOf(site, page)).map(levelsOf));
  assert.deepEqual(levels.map(([{ title, width }]) => [title, width]), [[null, 2], ["Named later", 6]]);
});

test("Publish says when the solver could not decide, unless a playtest was won", async () => {
  const page = await site.visit("/design/sokoban");
  await page.route("**/v1/solve", (route) => route.fulfill({ json: { status: "unknown", moves: null, optimal: false } }));
  await fill(page, "Pack name", "Hard");
  await startPlaytest(page);
  await pressKeys(page, "ArrowRight", "ArrowRight", "ArrowUp", "ArrowRight", "ArrowDown");
  await sees(page, "Won in 5 moves.");
  await button(page, "Add a level").click();
  await stroke(page, [1, 1]);
  await button(page, "Publish").click();
  await page.getByRole("dialog").getByText("The solver could not decide whether level 2 can be won.").waitFor();
  await button(page, "Publish anyway").click();
  await sees(page, "Published Hard with 2 levels.");
  await sees(page, "The solver could not decide whether level 2 can be won.");
});

test("an upload's gaps in numbering outlast a new author, and are closed only after a question", async () => {
  const player = await site.api("/v1/players", {});
  const levels = ["#@$$.#", "#@ $.#", "#@$ .#"].map((row) => ({ map: ["######", row, "######"] }));
  const pack = await site.api("/v1/packs?kind=sokoban", { name: "Gaps", author: "Ann", levels }, player.token);
  const credits = async () => (await levelsOf(pack)).map(({ number, author }) => `${number} by ${author}`);
  const page = await site.visitAs(player, `/design/sokoban?pack=${pack.id}`);
  await fill(page, "Author", "Bo");
  await button(page, "Publish changes").click();
  await sees(page, "Published Gaps with 2 levels.");
  assert.deepEqual(await credits(), ["2 by Bo", "3 by Bo"]);
  assert.match(await page.getByRole("link", { name: "Play it now" }).getAttribute("href"), /\/2$/);

  await fill(page, "Level title", "Opener");
  await button(page, "Publish changes").click();
  await sees(page, "renumbers 2 levels, from number 2 on");
  await site.look(page, "design-renumber");
  await button(page, "Yes, replace").click();
  await sees(page, "Published Gaps with 2 levels.");
  assert.deepEqual(await credits(), ["1 by Bo", "2 by Bo"]);
});

test("publishing changes after signing out says so, and makes no player", async () => {
  const player = await site.api("/v1/players", {});
  const pack = await site.api("/v1/packs?kind=sokoban", { name: "Mine", levels: [{ map: ["#####", "#@$.#", "#####"] }] }, player.token);
  const page = await site.visitAs(player, `/design/sokoban?pack=${pack.id}`);
  await fill(page, "Author", "Bo");
  await page.evaluate(() => localStorage.removeItem("turnkeep.me"));
  await page.reload();
  await button(page, "Publish changes").click();
  await sees(page, "this device is signed out");
  assert.equal(await page.evaluate(() => localStorage.getItem("turnkeep.me")), null);
});
