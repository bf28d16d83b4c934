// The examples for several players that have boards of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { fromMenu, gameOn, PHONE, press, useSite } from "./site.js";

const site = useSite(["--games", fileURLToPath(new URL("../../examples", import.meta.url))]);

const button = (page, name) => page.getByRole("button", { name, exact: true, disabled: false });
const textOf = async (locator) => (await locator.textContent()).replace(/[\u2068\u2069]/g, "");

/** Seats named players and then bots at a table, and opens each player's page on a phone. */
async function seat(kind, options, names, bots = 0) {
  const players = [];
  let game;
  for (const name of names) {
    const player = await site.api("/v1/players", { name });
    game = await site.api(`/v1/rooms/${kind}-${names.length}/join`, { kind, options: { ...options, players: names.length + bots } },
      player.token);
    players.push(player);
  }
  for (let added = 0; added < bots; added++) await site.api(`/v1/games/${game.id}/join`, { add_bot: true }, players[0].token);
  const pages = await Promise.all(players.map((player) => site.visitAs(player, `/games/${game.id}`, PHONE)));
  return { pages, seenBy: (seat, query = "") => site.api(`/v1/games/${game.id}${query}`, undefined, players[seat]?.token) };
}

async function assertOnFirstScreen(locator) {
  const { y, height } = await locator.boundingBox();
  assert.ok(y + height <= locator.page().viewportSize().height, `it ends at ${y + height}`);
}

test("three browsers and a bot play Goofspiel to the end", async () => {
  const { pages, seenBy } = await seat("goofspiel", { cards: 6 }, ["Ada", "<i>Bo</i>", "Cy"], 1);
  const [ada, bo, cy] = pages;
  const bids = [[6, 6, 1], [1, 5, 2], [2, 1, 6], [5, 2, 3], [3, 4, 5], [4, 3, 4]];

  await button(bo, "Bid 6").tap();
  await ada.getByRole("row", { name: /Bo/ }).getByRole("img", { name: "Has bid" }).waitFor();
  for (const viewer of [0, 2, null]) {
    const { state } = await seenBy(viewer);
    assert.deepEqual([state.bid, state.seats[1].hand, state.rounds], [null, [1, 2, 3, 4, 5, 6], []]);
  }
  await button(ada, "Bid 1").focus();
  for (const key of [...Array(5).fill("ArrowRight"), "Enter"]) await ada.keyboard.press(key);
  await bo.locator(".goofspiel").getByText(/^Waiting for .Cy.$/).waitFor();
  await button(cy, "Bid 1").tap();
  await ada.getByText(/^Round 1: A tie, so \d is carried over\.$/).waitFor();
  const { state } = await seenBy(0);
  assert.equal(state.pot, state.prize + state.rounds[0].prize);

  for (const [round, cards] of [...bids.entries()].slice(1)) {
    await Promise.all(pages.map((page, seat) => button(page, `Bid ${cards[seat]}`).tap()));
    await Promise.all(pages.map((page) => page.getByText(`Round ${round + 1}:`).waitFor()));
    if (round === 2) await site.look(ada, "goofspiel");
  }
  await Promise.all(pages.map((page) => page.locator(".result").waitFor()));
  const game = await gameOn(bo);
  assert.deepEqual(game.state.rounds.map((round) => round.bids.slice(0, 3)), bids);
  const lastRound = game.state.rounds.at(-1);
  assert.equal(game.scores.reduce((sum, score) => sum + score), 21 - (lastRound.winner === null ? lastRound.pot : 0));
  assert.deepEqual(await bo.locator(".goofspiel .points").allTextContents(), game.scores.map(String));
  assert.equal(game.places[game.scores.indexOf(Math.max(...game.scores))], 1);
  assert.equal(await ada.locator(".goofspiel i").count(), 0);
  await site.look(bo, "goofspiel-over");

  await bo.getByRole("link", { name: "Watch the replay" }).click();
  await bo.getByText("The highest bid takes the prize.", { exact: true }).waitFor();
  assert.equal(await bo.locator(".goofspiel").getByRole("button").count(), 0);
});

test("Liar's Dice goes on after one of four leaves", async () => {
  const { pages, seenBy } = await seat("liars-dice", { dice: 2 }, ["Di", "Ed", "Flo", "Gus"]);
  const [di, ed, flo, gus] = pages;
  const news = (page) => page.locator(".liars-dice-news p");

  await button(di, "Bid more dice").tap();
  await button(di, "Bid 3 fours").tap();
  await button(ed, "Bid 4 twos").waitFor();
  const { state } = await seenBy(1);
  assert.deepEqual({ ...state, cup: state.cup.length }, { you: 1, cup: 2, counts: [2, 2, 2, 2], bids: [{ seat: 0, count: 3, face: 4 }],
    last: null });
  assert.deepEqual((await seenBy(null)).state.cup, []);
  assert.equal(await ed.getByRole("img", { name: "2 hidden" }).count(), 3);

  await fromMenu(ed, "Resign");
  await ed.getByRole("dialog").getByRole("button", { name: /resign/i }).click();
  await news(flo).getByText("left, so the dice were rolled again").waitFor();
  let game = await seenBy(2);
  assert.deepEqual([game.status, game.turns, game.state.counts, game.state.bids], ["active", [2], [2, 0, 2, 2], []]);

  const cups = await Promise.all(pages.map(async (_, seat) => (await seenBy(seat)).state.cup));
  const found = cups.flat().filter((face) => face === 1 || face === 5).length;
  await button(flo, "Bid 1 five").tap();
  await button(gus, "Bid 2 fives").tap();
  await button(di, "Liar!").tap();
  await news(flo).getByText("a lie").waitFor();
  const count = ["were none", "was 1"][found] ?? `were ${found}`;
  assert.equal(await textOf(news(flo)), `Di called 2 fives a lie. There ${count}. ${found < 2 ? "Gus" : "Di"} lost a die.`);
  assert.equal(await flo.locator(".liars-dice .counted").count(), found);
  await site.look(flo, "liars-dice-reveal");

  for (game = await seenBy(null); game.status === "active"; game = await seenBy(null, `?after=${game.version}&wait=20`)) {
    const page = pages[game.turn];
    await page.locator(".liars-dice").getByText(/^Your turn/).waitFor();
    if (game.move_count === 5) {
      await site.look(page, "liars-dice");
      await press(page, "Last round");
      assert.equal(await page.locator(".liars-dice .counted").count(), found);
    }
    await button(page, game.state.bids.length > 0 ? "Liar!" : "Bid 1 six").click();
  }
  assert.deepEqual([game.outcome, game.places[1], game.places.toSorted()], ["completed", 4, [1, 2, 3, 4]]);
  await pages[game.places.indexOf(1)].getByRole("heading", { name: "You won!" }).waitFor();
  await site.look(di, "liars-dice-over");
});

test("at the largest tables, a phone has all of a move on its first screen", async () => {
  const [goofspiel] = (await seat("goofspiel", {}, ["Hal"], 4)).pages;
  await button(goofspiel, "Bid 7").tap();
  await goofspiel.getByText("Round 1:").waitFor();
  await assertOnFirstScreen(button(goofspiel, "Bid 13"));
  await site.look(goofspiel, "goofspiel-full");

  const [dice] = (await seat("liars-dice", { wild_ones: false }, ["Ivy"], 5)).pages;
  await button(dice, "Bid 3 ones").waitFor();
  await assertOnFirstScreen(dice.getByRole("button", { name: "Liar!" }));
  await site.look(dice, "liars-dice-full");
});
