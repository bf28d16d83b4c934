// What makes a game's page feel like a game: few controls, moves that are heard at once, and a result that leads on.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, gameOn, PHONE, press, swipe, tap, useSite } from "./site.js";
import { ADMIN_TOKEN, playOut, seatAll, uploadAs } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN]);

const YARD = { kind: "sokoban", options: { map: ["#########", "#       #", "#@      #", "#     $.#", "#########"] } };
const says = (page, text) => page.getByText(text).waitFor();
const atHand = (page) => page.locator(".stage-side button:visible").allTextContents();

/** Holds the requests to an address until the function that this gives is called. */
async function hold(page, address) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(address, (route) => held.then(() => route.continue()).catch(() => {}));
  return release;
}

/** Checks that a page has no word of the API, no text under 11 pixels, and no control under 40. */
async function isForPlayers(page) {
  assert.doesNotMatch(await page.locator("body").innerText(), /version|seed|assisted|token|guest-|bot 0/i);
  const small = await page.locator("main *:visible").evaluateAll((elements) =>
    elements.filter((element) => {
      const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
      const isLow = element.matches("button, .button, input, select, summary") && element.offsetHeight < 40;
      return isLow || (hasText && parseFloat(getComputedStyle(element).fontSize) < 11);
    }).map(({ outerHTML }) => outerHTML)
  );
  assert.deepEqual(small, []);
}

test("a few controls are at hand, and the menu has the rest, the notes and the keys", async () => {
  const { page, game } = await site.play({ kind: "2048" }, PHONE);
  assert.deepEqual(await atHand(page), ["Undo", "Hint", "New game", "Menu"]);
  await isForPlayers(page);
  await site.look(page, "feel-playing");
  await press(page, "Menu");
  const menu = page.getByRole("dialog", { name: "Menu" });
  assert.deepEqual(await menu.locator(".menu-items > *").allTextContents(), ["Redo", "Autoplay", "Restart", "Other options",
    "Arrow buttons", "Resign"]);
  await menu.getByText("Playing for the leaderboard.").waitFor();
  await site.look(page, "feel-menu");
  await page.keyboard.press("Escape");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Menu");

  await fromMenu(page, "Arrow buttons");
  await page.reload();
  await page.locator(`button[data-direction="${game.legal_moves[0]}"]`).click();
  await atVersion(page, 1);
  await press(page, "Menu");
  await page.keyboard.press("n");
  await page.getByRole("dialog", { name: "Start afresh?" }).waitFor();
});

test("a move shows that it was heard before the server answers, on every board", async () => {
  for (const kind of ["2048", "sokoban", "dunslip"]) {
    const { page, game } = await site.play({ kind }, PHONE);
    const release = await hold(page, "**/moves");
    await swipe(page.locator(".board"), game.legal_moves[0]);
    await page.locator(`.stage-heard [data-direction="${game.legal_moves[0]}"]`).waitFor();
    await page.locator(`[data-lean="${game.legal_moves[0]}"]`).waitFor();
    release();
    await atVersion(page, 1);
    await page.locator(".stage-heard > *").waitFor({ state: "detached" });
  }
  const { page: yard } = await site.play(YARD, PHONE);
  await hold(yard, "**/moves");
  await tap(yard.locator(".grid-picture"));
  await yard.locator(".heard-spot").waitFor();

  let onTurn;
  // A game can end at the deal.
  while (!onTurn) {
    const seats = await seatAll(site, "schwarzer-peter", {});
    onTurn = seats[(await site.api("/v1/games?kind=schwarzer-peter")).items[0].turn];
  }
  const cards = await onTurn.open(PHONE);
  await hold(cards, "**/moves");
  await cards.locator("button.playing-card").last().click();
  await cards.locator("button.playing-card[data-heard]").waitFor();
  await cards.locator(".south .name-plate").getByText("You", { exact: true }).waitFor();

  const plain = await site.visit(await uploadAs(site, "lottery", "heard"));
  await atVersion(plain, 0);
  const draw = await hold(plain, "**/drawing?*");
  await Promise.all([plain.waitForRequest("**/drawing?*"), plain.locator(".cell[aria-disabled=false]").first().click()]);
  await plain.locator(".cell[data-heard]").waitFor();
  draw();
  await plain.locator("[data-heard]").waitFor({ state: "detached" });
});

test("a network that hangs shows within two seconds, and a search that thinks does not", async () => {
  const { page } = await site.play(YARD);
  const notice = page.getByText("No answer yet.");
  await page.evaluate(() => {
    for (const type of ["keydown", "click"]) addEventListener(type, () => (window.pressedAt = performance.now()));
    const note = () => (window.shownAfter = performance.now() - window.pressedAt);
    new MutationObserver(note).observe(document.querySelector(".stage-connection"), { childList: true });
  });
  async function hangs(address, act) {
    const release = await hold(page, address);
    await act();
    await notice.waitFor();
    assert.ok((await page.evaluate(() => window.shownAfter)) < 2000);
    return release;
  }

  const release = await hangs("**/moves", () => page.keyboard.press("d"));
  await says(page, "No answer yet. 1 move is waiting.");
  await site.look(page, "feel-hanging");
  release();
  await notice.waitFor({ state: "hidden" });

  await hold(page, "**/hint");
  await press(page, "Hint");
  for (let probes = 0; probes < 6; probes++) await page.waitForResponse("**/healthz");
  assert.equal(await notice.count(), 0);
  await page.keyboard.press("d");
  await atVersion(page, 2);
  await hangs("**/healthz", () => press(page, "Hint"));
  await page.keyboard.press("d");
  await notice.waitFor({ state: "hidden" });

  await fromMenu(page, "Resign");
  await press(page, "Yes, resign");
  await hangs("**/v1/games", () => press(page, "Play again"));
});

test("a first score takes a name in place, a better one is a new best, and the next game is one press away", async () => {
  const request = { kind: "2048", options: { width: 3, height: 3 } };
  const rival = await site.api("/v1/games", { ...request, name: "Taken" });
  await playOut(site, rival, rival.token);
  const { page, game, player, write } = await site.play(request, { ...PHONE, expected: /409|422/ });
  let first = game;
  while (first.score === 0) first = await write("moves", { move: first.legal_moves[0] });
  await write("resign");
  await says(page, "Your best so far.");
  await says(page, "Rank 2 of 2");
  await isForPlayers(page);
  await site.look(page, "feel-result");

  const name = page.getByLabel("Put your name on it");
  for (const [refused, why] of [["taken", "Someone has that name"], ["a\u202Eb", "That name cannot be used."]]) {
    await name.fill(refused);
    await press(page, "Save");
    await page.locator(".result-name .error").getByText(why).waitFor();
    assert.equal(await name.inputValue(), refused);
  }
  await name.fill("Wanda");
  await name.press("Enter");
  await says(page, "Your results now carry the name Wanda.");
  assert.equal((await site.api("/v1/leaderboards/2048-3x3")).items[1].player.name, "Wanda");

  await press(page, "Play again");
  await atVersion(page, 0);
  await page.locator(".facts").getByText("Best").waitFor();
  await playOut(site, await gameOn(page), player.token);
  await says(page, "A new best!");
  await says(page, `Your best before: ${first.score} points.`);
  assert.equal(await name.count(), 0);
  await site.look(page, "feel-new-best");

  await page.route(/period=day/, async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), total: 7 } }));
  await page.reload();
  await says(page, /^Today it ranks \d of 7\.$/);
  await isForPlayers(page);
});

test("a level's result names the best solution, and Play again follows a level that was corrected or withdrawn", async () => {
  const owner = await site.api("/v1/players", {});
  const send = (method, path, body) => fetch(site.url + path, { method, body, headers: { Authorization: `Bearer ${owner.token}` } });
  const pack = await (await send("POST", "/v1/packs?kind=sokoban&name=Tiny", "######\n#@ $.#\n######")).json();
  const level = `${pack.id}/1`;
  await site.api("/v1/games", { kind: "sokoban", options: { level }, moves: "rr" });
  const { page } = await site.play({ kind: "sokoban", options: { level } }, { ...PHONE, expected: /404|422/ });
  assert.deepEqual(await atHand(page), ["Undo", "Hint", "Restart", "Menu"]);
  for (const key of "dadd") await page.keyboard.press(key);
  await says(page, "The best solution: 2 moves.");
  await site.look(page, "feel-level");

  await send("PUT", `/v1/packs/${pack.id}`, "#####\n#@$.#\n#####");
  await press(page, "Play again");
  await says(page, "The pack has changed since your last game");
  await page.keyboard.press("d");
  await says(page, "Nobody has a better solution.");
  await send("DELETE", `/v1/packs/${pack.id}`);
  await press(page, "Play again");
  await says(page, "That level is not here.");
});

test("a hint that finds nothing says that it cost nothing, and the next one asks again", async () => {
  const { page, game } = await site.play({ kind: "sokoban" }, { expected: /409/ });
  const json = { status: 409, code: "no_hint", reason: "lost", detail: "lost" };
  await page.route("**/hint", (route) => route.fulfill({ status: 409, json }));
  for (let round = 0; round < 2; round++) {
    await press(page, "Hint");
    await press(page, "Continue");
    await says(page, "It cannot be won from here. Undo or restart. You got no help, so the game is still ranked.");
  }
  await page.route(`**/v1/games/${game.id}`, (route) => route.fulfill({ json: { ...game, legal_moves: [] } }));
  await page.reload();
  await press(page, "Hint");
  await says(page, "No move is left.");
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("waiting moves that another tab has played are not reported as dropped", async () => {
  const { page, game } = await site.play(YARD, { expected: /ERR_FAILED|409/ });
  await page.route("**/moves", (route) => route.abort());
  for (const key of "ddw") await page.keyboard.press(key);
  await says(page, "3 moves are waiting");
  const other = await page.context().newPage();
  await other.goto(`/games/${game.id}`);
  await atVersion(other, 3);
  await page.unroute("**/moves");
  await page.getByText("Connection lost").waitFor({ state: "hidden" });
  await page.locator(".stage-heard > *").first().waitFor({ state: "detached" });
  assert.equal(await page.locator(".stage-news").textContent(), "");
  assert.deepEqual((await site.api(`/v1/games/${game.id}/replay`)).moves, ["right", "right", "up"]);
});

test("a caption leaves out a move that is bare coordinates", async () => {
  await uploadAs(site, "lottery", "squares", "legalMoves: () => [\"4 3\"], draw: () => \"\",");
  const { id } = await site.api("/v1/games", { kind: "squares", moves: ["4 3"] });
  const page = await site.visit(`/games/${id}`);
  await page.locator(".replay-entry").getByText("Move 1", { exact: true }).waitFor();
});
