// simulate: it gives the server's states and refusals, and leaves the process as it was.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { simulate } from "../../../clients/js/turnkeep/index.js";
import { readSeed } from "../../../clients/js/turnkeep/chance.js";
import goofspiel from "../../../examples/goofspiel/rules.js";
import bids from "../games/bids/rules.js";
import draws from "../games/draws/rules.js";
import picks from "../games/picks/rules.js";
import { ADMIN, collect, forEachNumber, useServers } from "./servers.js";

const servers = useServers();

const newPlayers = (count) => Promise.all(Array.from({ length: count }, async () => (await servers.player()).direct));

async function fillTable(clients, kind, options) {
  let game = await clients[0].createGame({ kind, options });
  for (const client of clients.slice(1, options.players)) game = await client.join(game.id);
  return game;
}

const shownByServer = ({ state, events, turns, legal_moves, score, outcome, places, scores }) => (
  { state, events, turns, legal_moves, score, result: outcome && { outcome, places, scores } }
);

function shownBySimulation(game, seat) {
  const { turns, score, result } = game;
  return { state: game.view(seat), events: game.events(seat), turns, legal_moves: seat === null ? [] : game.legalMoves(seat), score,
    result };
}

test("it agrees with the server on every state of 1,000 games with several seats, secrets and moves at once", async () => {
  const clients = await newPlayers(5);
  const seen = new Set();

  async function compare(number) {
    const players = 2 + (number % 3);
    const options = { rounds: number % 4 === 0 ? 2 : 1, double: number % 5 === 0, end: number % 11 === 0 ? "Shared" : null };
    let served = await fillTable(clients, "bids", { ...options, players });
    const { version: dealt, updated_at: dealtAt } = served;
    for (let dice = number + 1; served.status === "active";) {
      dice = (dice * 48271) % 2147483647;
      const client = clients[served.turns[(dice >> 4) % served.turns.length]];
      served = await (dice % 7 === 0 ? client.resign(served) : client.move(served, String(dice % 4)));
    }

    // Each game is watched by one of its seats, or by a spectator.
    const watcher = clients[number % 5];
    const viewer = number % 5 < players ? number % 5 : null;
    const [{ seed, log }, versions] = await Promise.all([watcher.exportGame(served.id),
      collect(watcher.follow(served.id, { after: dealt - 1 }))]);
    const game = simulate(bids, { seed, players, options, dealtAt });
    const positions = [shownBySimulation(game, viewer)];
    let time = Date.parse(dealtAt);
    for (const { type, move, seat, at } of log.slice(dealt)) {
      game.wait(Date.parse(at) - time);
      time = Date.parse(at);
      positions.push(shownBySimulation(type === "move" ? game.play(move, seat) : game.retire(seat), viewer));
      seen.add(type);
    }
    assert.deepEqual(positions, versions.map(shownByServer), `game ${number}, with the seed ${seed}`);
    seen.add(game.result.outcome);
  }

  await forEachNumber(1000, compare);
  assert.deepEqual([...seen].sort(), ["completed", "lost", "move", "resign", "resigned", "retire", "won"]);
});

test("it reads a seed as the server does", async () => {
  for (let length = 0; length < 200; length++) {
    const text = "é😀z".repeat(length % 3) + "x".repeat(length);
    assert.equal(readSeed(text), createHash("sha256").update(text).digest("hex"));
  }
  const [client] = await newPlayers(1);
  for (const seed of [0, -17, "17", "a seed", "aB".repeat(32)]) {
    const served = await client.createGame({ kind: "draws", seed, moves: "wide" });
    assert.deepEqual(simulate(draws, { seed }).play("wide").view(0), served.state);
  }
});

test("it takes the two seeds of a contest's game", async () => {
  const [client] = await newPlayers(1);
  const rules = { id: "luck", name: "Luck", start: () => ({ n: Math.random() }), play: (state) => void (state.m = Math.random()),
    result: ({ m }) => (m ? { won: true } : null), score: () => 1 };
  const source = `export default { id: "luck", name: "Luck", ${
    ["start", "play", "result", "score"].map((name) => `${name}: ${rules[name]}`)
  } }`;
  await client.request("PUT", "/v1/admin/kinds/luck", { token: ADMIN, body: new Blob([source]) });
  await client.request("POST", "/v1/admin/contests", { token: ADMIN,
    body: { id: "cup", kind: "luck", closes_at: "2999-01-01T00:00:00Z" } });
  const { id, state } = await client.move(await client.enterContest("cup"), "go");
  await client.request("PATCH", "/v1/admin/contests/cup", { token: ADMIN, body: { closes_at: "now" } });
  const { seed, deal_seed } = await client.exportGame(id);
  assert.deepEqual(simulate(rules, { seed, dealSeed: deal_seed }).play("go").state, state);
});

test("it refuses what the server refuses, and is then unchanged", async () => {
  const clients = await newPlayers(2);
  for (const options of [{ rounds: 4 }, { rounds: "1" }, { double: 1 }, { end: "never" }, { players: 5 }, { size: 1 }]) {
    const { code, message } = await clients[0].createGame({ kind: "bids", options }).catch((error) => error);
    assert.throws(() => simulate(bids, { options }), { code, message });
  }
  const served = await clients[0].move(await fillTable(clients, "bids", { players: 2 }), "0");
  const game = simulate(bids).play("0");
  const { state } = game;
  for (const [move, seat] of [["0", 0], ["9", 1], [" ", 1], ["0".repeat(257), 1]]) {
    const { code, status } = await clients[seat].move(served, move).catch((error) => error);
    assert.throws(() => game.play(move, seat), { code, status });
  }
  assert.deepEqual(game.state, state);
  assert.throws(() => game.retire(1).play("0"), { code: "game_finished" });
  const refusing = simulate({ ...draws, play: (_state, _move, { refuse }) => refuse("not now") });
  assert.throws(() => refusing.play("roll"), { code: "illegal_move", message: "not now" });
});

test("it names a mistake in the call or in the rules", () => {
  assert.throws(() => simulate({ default: bids }), /default export/);
  assert.throws(() => simulate(bids, { rounds: 1 }), /no setting rounds/);
  assert.throws(() => simulate(bids, { seed: 0.5 }), /a seed is/);
  assert.throws(() => simulate(bids, { dealtAt: "soon" }), /dealtAt/);
  assert.throws(() => simulate(draws, { players: 2 }), /for one player/);
  assert.throws(() => simulate(bids).view("0"), /from 0 to 1, unlike "0"/);
  assert.throws(() => simulate(bids).wait(-1), /milliseconds/);
  assert.throws(() => simulate(bids).bot(), /no `bot`/);
  assert.throws(() => simulate({ ...bids, start: () => ({ seen: new Set() }) }), /`start` failed: state.seen is an instance of Set/);
  assert.throws(() => simulate({ ...bids, score: () => Date.now() }), /`score` failed: a game has no clock/);
  const stubborn = simulate({ ...bids, onRetire() {} }, { players: 3 });
  assert.throws(() => stubborn.retire(1), /names seat 1, which has retired/);
  assert.deepEqual(stubborn.play("0", 1).turns, [0, 2]);
});

test("it gives the built-ins back, even when the rules throw", () => {
  const builtIns = () => [Date, Math.random, structuredClone, "".localeCompare, Date.prototype.getHours, Number.prototype.toLocaleString];
  const before = builtIns();
  assert.throws(() => simulate({ ...draws, start: () => null.x }), TypeError);
  assert.deepEqual(builtIns(), before);
  assert.notEqual(Math.random(), Math.random());
});

test("time runs out, a seat without onRetire stays on turn, and a bot plays a whole game", () => {
  const timed = simulate({ ...draws, timeLimit: 2 }).wait(1999);
  assert.equal(timed.result, null);
  assert.deepEqual(timed.wait(1).result, { outcome: "time_up", places: null, scores: null });

  const table = simulate(picks, { players: 3 }).retire(0);
  assert.deepEqual(table.turns, [0, 1, 2]);
  while (!table.result) table.play(String(3 - table.turns[0]));
  assert.deepEqual(table.result, { outcome: "completed", places: [3, 1, 1], scores: [12, 8, 4] });

  const [one, other] = [1, 1].map((seed) => simulate(goofspiel, { seed, players: 3 }));
  for (const game of [one, other]) while (!game.result) game.play(game.bot());
  assert.deepEqual(one.state, other.state);
  const drawn = simulate({ ...bids, draw: ({ hand }) => [[String(hand?.length)]] });
  assert.deepEqual([drawn.draw(0), drawn.draw()], [[[{ text: "5" }]], [[{ text: "undefined" }]]]);
});
