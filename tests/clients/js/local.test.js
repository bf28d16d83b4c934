// playLocally: it agrees with the server, and its moves arrive once whatever happens in between.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import flood from "../../../examples/flood/rules.js";
import draws from "../games/draws/rules.js";
import { ADMIN, collect, forEachNumber, inRepository, useServers } from "./servers.js";

const servers = useServers();

const LONG_GAME = { kind: "draws", seed: 1, options: { turns: 100 } };
/** Moves are sent only when a test asks. */
const ON_DEMAND = { delayMs: 2 ** 30 };

const movesOf = async (client, { id }) => (await client.exportGame(id)).moves;
const pick = (game, fields) => Object.fromEntries(fields.map((field) => [field, game[field]]));
const positionOf = (game) =>
  pick(game, ["version", "move_count", "status", "outcome", "turn", "score", "state", "legal_moves", "events", "can_undo", "can_redo"]);

function newStorage() {
  const items = new Map();
  return { items, getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key) };
}

test("it agrees with the server on every state of 1,000 seeded games", async () => {
  const { direct } = await servers.player();
  await direct.request("PUT", "/v1/admin/kinds/flood", { token: ADMIN,
    body: new Blob([readFileSync(inRepository("examples/flood/rules.js"))]) });
  const seen = new Set();

  async function compare(seed) {
    const [rules, options] = seed % 50 === 0 ? [flood, { colours: 3 }] : [draws, { cards: 2 + (seed % 59), turns: 1 + (seed % 5) }];
    const local = await direct.playLocally(rules, await direct.createGame({ kind: rules.id, options, seed }), ON_DEMAND);
    const positions = [];
    for (let turn = seed; local.game.status === "active"; turn += 1 + (seed % 3)) {
      const moves = local.game.legal_moves.filter((move) => move !== "crash");
      const move = moves[(Math.floor(seed / 5) + turn) % moves.length];
      try {
        positions.push(positionOf(local.move(move)));
        seen.add(move);
      } catch (error) {
        await assert.rejects(direct.move(await local.flush(), move), { code: error.code, message: error.message });
        seen.add(error.code);
      }
    }
    const { id, outcome } = await local.flush();
    seen.add(outcome);
    assert.deepEqual((await collect(direct.follow(id, { after: 0 }))).map(positionOf), positions, `seed ${seed}`);
  }

  await forEachNumber(1000, compare);
  for (const expected of ["roll", "wide", "shuffle", "Fraction", "dare", "illegal_move", "won", "lost", "red"]) {
    assert.ok(seen.has(expected), expected);
  }
});

test("it agrees with the server on a saved Math.random, and in any language and time zone", async () => {
  process.env.TZ = "Asia/Kathmandu";
  const { default: manners } = await import("../games/manners/rules.js");
  const { direct } = await servers.player();
  const local = await direct.playLocally(manners, await direct.createGame({ kind: "manners" }), ON_DEMAND);
  while (local.game.status === "active") local.move(local.game.legal_moves[0]);
  const { state } = local.game;
  assert.deepEqual(state, (await local.flush().catch(() => local.confirmed)).state);
  assert.deepEqual([local.agrees, Object.keys(state).length, new Date(0).getHours()], [true, 6, 5]);
});

test("moves go by themselves, through any fault, while more are made", async () => {
  const { client, direct } = await servers.player();
  const game = await direct.createGame(LONG_GAME);
  await servers.fail(
    ...["drop the answer", "drop the request", "lose the answer in a 502"].map((does) => ({ on: "POST", does, times: 3 })),
  );
  const played = ["wide"];
  let onConnection;
  const isBack = new Promise((resolve) => {
    onConnection = (isUp) => (isUp ? resolve() : played.push(local.move("roll").events[0].move));
  });
  const local = await client.playLocally(draws, game, { delayMs: 0, onConnection });
  local.move(" wide ");
  await isBack;
  assert.deepEqual([played.length, local.unsent, await movesOf(direct, game)], [10, [], played]);
});

test("unsent moves outlive a reload, however many of them had arrived", async () => {
  const { direct } = await servers.player();
  const moves = ["roll", "wide", "shuffle"];
  for (const arrived of [0, 1, 3]) {
    for (const arrivesLate of [false, true]) {
      const storage = newStorage();
      const game = await direct.createGame(LONG_GAME);
      const before = await direct.playLocally(draws, game, { ...ON_DEMAND, storage });
      const { state } = moves.map((move) => before.move(move)).at(-1);
      before.close();
      const current = arrived ? await direct.moves(game, moves.slice(0, arrived)) : game;
      const after = await direct.playLocally(draws, arrivesLate ? game : current, { ...ON_DEMAND, storage, onError: assert.ifError });
      assert.deepEqual(after.game.state, state);
      after.move("Fraction");
      await after.flush();
      assert.deepEqual([await movesOf(direct, game), storage.items.size], [[...moves, "Fraction"], 0]);
    }
  }
});

test("when another device has moved, its game stands, and the loss is reported", async () => {
  const { client, direct } = await servers.player();
  const game = await direct.createGame(LONG_GAME);
  const storage = newStorage();
  const local = await client.playLocally(draws, game, { ...ON_DEMAND, storage });
  for (const move of ["roll", "wide", "roll"]) local.move(move);
  const theirs = await direct.moves(game, ["roll", "shuffle"]);

  const errors = [];
  const reloaded = await client.playLocally(draws, theirs, { storage: { ...storage, removeItem() {} },
    onError: ({ code }) => errors.push(code) });
  assert.deepEqual([errors, reloaded.game], [["version_conflict"], theirs]);
  await assert.rejects(local.flush(), { code: "version_conflict", message: /not played: wide roll$/ });
  assert.deepEqual([local.game.state, local.unsent, storage.items.size], [theirs.state, [], 0]);
  assert.equal(local.move("wide").version, 3);
  assert.deepEqual(await movesOf(direct, await local.flush()), ["roll", "shuffle", "wide"]);
});

test("play goes on after an undo and a redo, even with a storage that throws", async () => {
  const { client, direct } = await servers.player();
  const refuse = () => assert.fail("the storage is full");
  const storage = { getItem: refuse, setItem: refuse, removeItem: refuse };
  const local = await client.playLocally(draws, await direct.createGame(LONG_GAME), { ...ON_DEMAND, storage });
  for (const move of ["shuffle", "wide", "shuffle"]) local.move(move);
  const undone = await client.undo(await local.flush(), "all");
  await local.accept(await client.redo(undone, 2));
  await local.accept(undone);
  const shown = positionOf(local.move("Fraction"));
  assert.deepEqual(positionOf(await local.flush()), shown);
  assert.deepEqual(await movesOf(direct, local.game), ["shuffle", "wide", "Fraction"]);
});

test("a refusal keeps every move that can be kept", async () => {
  const { client, direct } = await servers.player();
  const local = await client.playLocally(draws, await direct.createGame(LONG_GAME), ON_DEMAND);
  for (const move of ["roll", "wide", "crash", "roll"]) local.move(move);
  await servers.fail({ on: "POST", does: "refuse", status: 401, code: "unauthorized" });
  await assert.rejects(local.flush(), { code: "unauthorized" });
  assert.equal(local.unsent.length, 4);
  await assert.rejects(local.flush(), { code: "script_failed" });
  assert.deepEqual([local.game.version, local.unsent, await movesOf(direct, local.game)], [2, [], ["roll", "wide"]]);
});

test("rules that are not the game's are noticed", async () => {
  const { direct } = await servers.player();
  const game = await direct.createGame(LONG_GAME);
  await assert.rejects(direct.playLocally(flood, game), /rules\.js of draws/);
  await assert.rejects(direct.playLocally(draws, { ...game, seed: null }), /openSeed/);
  await assert.rejects(direct.playLocally(draws, { ...game, seed: game.seed_hash }), { code: "rules_differ" });
  const local = await direct.playLocally({ ...draws, play() {} }, game, ON_DEMAND);
  local.move("roll");
  await assert.rejects(local.flush(), { code: "rules_differ" });
  assert.deepEqual(local.game.state, (await direct.game(game.id)).state);
  assert.throws(() => local.move("roll"), { code: "rules_differ" });
});
