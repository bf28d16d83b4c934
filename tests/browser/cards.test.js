// Schwarzer Peter, played by several browsers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, gameOn, press, useSite } from "./site.js";

const site = useSite();

const onOffer = (page) => page.getByRole("button", { name: /^Draw card/ });

async function join(page, name, way) {
  await page.getByLabel("Your name").fill(name);
  await press(page, way);
  await page.locator(".stage-tools, .result").waitFor();
}

/** A table with at least three pairs still to be made, and its tokens. It may take several deals. */
async function dealt(options) {
  const game = await site.api("/v1/games", { kind: "schwarzer-peter", options });
  const tokens = [game.token];
  while (tokens.length < options.players) tokens.push((await site.api(`/v1/games/${game.id}/join`, {})).token);
  const now = await site.api(`/v1/games/${game.id}`);
  return now.state.pairs.flat().length <= 5 ? { game: now, tokens } : dealt(options);
}

/** A game can end at the deal, so this opens tables until one does not. */
async function seatTwo() {
  for (let attempt = 1;; attempt++) {
    const host = await site.visit(`/play/schwarzer-peter?room=den-${attempt}`);
    await join(host, `Ada ${attempt}`, "Join the room");
    await host.getByText("Waiting for 1 more player").waitFor();
    const guest = await site.visit(await host.getByLabel("Link to share").inputValue(), { reducedMotion: "reduce" });
    await guest.getByText("Waiting for 1 more player").waitFor();
    assert.equal(await guest.getByRole("combobox", { name: "Players" }).count(), 0);
    await join(guest, `<b>Bo</b> ${attempt}`, "Join the game");
    if ((await gameOn(host)).status === "active") return [host, guest];
  }
}

test("two browsers at one table play to the end, one by mouse and one by keyboard", async () => {
  const pages = await seatTwo();
  let game = await gameOn(pages[0]);
  for (const [seat, page] of pages.entries()) {
    await atVersion(page, game.version);
    assert.equal(await page.locator(".south .face").count(), game.state.hand_sizes[seat]);
    assert.equal(await page.locator(".north .back").count(), game.state.hand_sizes[1 - seat]);
    assert.equal(await page.locator(".north bdi").textContent(), game.players[1 - seat].name);
  }
  const clock = pages[0].getByRole("timer");
  await clock.filter({ hasNotText: await clock.textContent() }).waitFor();
  await site.look(pages[game.turn], "cards-two");

  while (game.status === "active") {
    const page = pages[game.turn];
    assert.equal(await onOffer(pages[1 - game.turn]).count(), 0);
    if (game.turn === 0) {
      await onOffer(page).last().click();
    } else {
      await onOffer(page).and(page.locator(":focus")).waitFor();
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.press("Enter");
    }
    await Promise.all(pages.map((page) => atVersion(page, game.version + 1)));
    assert.match(await page.locator(".table-talk p").last().textContent(), /^You drew (the|Peter)/);
    game = await gameOn(page);
  }

  for (const page of pages) {
    await page.locator(".result").waitFor();
    await page.locator(".loser").getByRole("img", { name: "Peter" }).waitFor();
    assert.equal(await page.getByRole("timer").count(), 0);
  }
  await pages[game.state.loser].getByText("You ended up with Peter!").waitFor();
  await site.look(pages[game.state.loser], "cards-finished");
});

test("bots fill a table of four, and sit west, north and east", async () => {
  const page = await site.visit("/play/schwarzer-peter", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByLabel("Room", { exact: true }).fill("parlour");
  await page.getByLabel("Players").selectOption("4");
  await site.look(page, "cards-setup");
  await join(page, "Wilhelmina Featherstonehaugh", "Invite friends");
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  await page.getByText("Copied.").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, `${site.url}/play/schwarzer-peter?room=parlour`);
  for (const missing of [3, 2, 1]) {
    await page.getByText(`Waiting for ${missing} more`).waitFor();
    if (missing === 2) await site.look(page, "cards-waiting");
    await page.getByRole("button", { name: "Add a bot" }).click();
  }

  // The bots may take the player's last card, and then play on alone.
  await onOffer(page).or(page.locator(".south .no-cards, .result")).first().waitFor();
  await site.look(page, "cards-four");
  const { id, players } = await gameOn(page);
  const spectator = await site.visit(`/games/${id}`);
  for (const [seat, point] of ["south", "west", "north", "east"].entries()) {
    assert.equal(await page.locator(`.${point} bdi`).textContent(), players[seat].name);
    assert.equal(await spectator.locator(`.${point} bdi`).textContent(), players[seat].name);
  }
  assert.equal(await spectator.locator(".hand .face:not(.peter), .hand button").count(), 0);
});

test("a spectator sees the clock and that it drew, and the replay starts at the deal, in words", async () => {
  const { game } = await dealt({ players: 2, turn_seconds: 2 });
  const page = await site.visit(`/games/${game.id}`);
  await page.getByRole("timer").waitFor();
  await page.getByText(/ran out of time, so the clock drew a card/).first().waitFor();
  await press(page, "To the start");
  await page.getByText("The cards are dealt.").waitFor();
  await press(page, "Step forward");
  await page.getByText(/^Move 1 by .*: drew card \d+ \(out of time\)$/).waitFor();
});

test("a player who is safe is not offered Resign, and is told who lost", async () => {
  let game, tokens;
  const write = (seat, route, body) => site.api(`/v1/games/${game.id}/${route}`, body, tokens[seat]);
  while (game?.status !== "active" || !game.state.hand_sizes.includes(0)) {
    if (game?.status === "active") game = await write(game.turn, "moves", { move: "draw:0" });
    else ({ game, tokens } = await dealt({ players: 4 }));
  }
  const seat = game.state.hand_sizes.indexOf(0);
  const page = await site.visitAs({ ...game.players[seat], token: tokens[seat] }, `/games/${game.id}`);
  await page.getByRole("link", { name: "Another table" }).waitFor();
  assert.equal(await page.locator("button:not([hidden])", { hasText: "Resign" }).count(), 0);
  await write(game.turn, "resign", {});
  await page.getByRole("heading", { name: new RegExp(`^.${game.players[game.turn].name}. lost$`) }).waitFor();
  assert.match(await page.getByRole("link", { name: "See the ratings" }).getAttribute("href"),
    /^\/leaderboards\/schwarzer-peter\.rating\?/);
});
