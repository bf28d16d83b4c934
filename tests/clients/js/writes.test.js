// No write is lost or doubled, and nobody else's is taken for one's own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { collect, useServers } from "./servers.js";

const servers = useServers();

const OPEN_BOARD = { kind: "2048", seed: 1, options: { board: [[0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 4, 0], [0, 0, 0, 0]] } };
const FAULTS = [
  { does: "drop the request" },
  { does: "drop the answer" },
  { does: "lose the answer in a 502" },
  { does: "send JSON", status: 502 },
  { does: "refuse", status: 503, code: "unavailable" },
];
const LOST_ANSWER = { on: "POST", does: "drop the answer" };

const logOf = async (client, { id }) => (await collect(client.history(id))).map(({ type, move }) => move ?? type);
const essentials = ({ version, state, events, applied, rejected }) => ({ version, state, events, applied, rejected });

test("through any two faults, a move gives what it gives without them", async () => {
  const { client, direct } = await servers.player();
  let [game, twin] = [await direct.createGame(OPEN_BOARD), await direct.createGame(OPEN_BOARD)];
  for (const pair of FAULTS.flatMap((first) => FAULTS.map((second) => [first, second]))) {
    await servers.fail(...pair.map((fault) => ({ on: "POST", ...fault })));
    const move = game.legal_moves[0][0].toUpperCase();
    [game, twin] = [await client.move(game, move), await direct.move(twin, move)];
    assert.deepEqual(essentials(game), essentials(twin));
  }
  assert.deepEqual(await logOf(direct, game), await logOf(direct, twin));
});

test("an answer that never comes is given up, and asked for again", async () => {
  const { client, direct } = await servers.player({ timeoutMs: 300, retries: Infinity });
  const game = await direct.createGame(OPEN_BOARD);
  await servers.fail({ on: "POST", does: "hold the answer" });
  assert.equal((await client.move(game, "left")).version, 1);
  assert.deepEqual(await logOf(direct, game), ["left"]);
});

test("every other write survives a lost answer", async () => {
  const { client, direct } = await servers.player();
  const lost = async (name, ...args) => (await servers.fail(LOST_ANSWER), client[name](...args));
  let game = await lost("moves", await direct.createGame(OPEN_BOARD), ["left", "up"]);
  game = await lost("redo", await lost("undo", game, "all"), 2);
  game = await lost("hint", game);
  assert.ok(game.legal_moves.includes(game.hint));
  game = await lost("autoplay", game, { strategy: "best", max_moves: 2 });
  assert.equal(game.applied, 2);
  game = await lost("resign", game);
  assert.deepEqual((await collect(direct.history(game.id))).map(({ type }) => type), ["move", "move", "undo", "redo", "assist", "assist",
    "move", "move", "resign"]);

  let table = await lost("addBot", await direct.createGame({ kind: "schwarzer-peter", options: { players: 4 } }));
  table = await lost("leave", await lost("addBot", table), 1);
  assert.deepEqual(table.players.map(({ server_bot }) => server_bot), [false, true]);
});

test("a lost answer is recovered for moves that are stored in other words than they were sent in", async () => {
  const { client, direct } = await servers.player();
  const game = await direct.createGame(OPEN_BOARD);
  await servers.fail(LOST_ANSWER);
  const played = await client.moves(game, [" L ", "UP"]);
  assert.deepEqual([played.version, played.applied, await logOf(direct, game)], [2, 2, ["left", "up"]]);

  // Only the server can count the moves in a string, so the client passes its count on.
  await servers.fail(LOST_ANSWER);
  const { mayHaveApplied, problem } = await client.moves(played, "rd").catch((error) => error);
  assert.deepEqual([mayHaveApplied, problem.already_applied, await logOf(direct, game)], [true, 2, ["left", "up", "right", "down"]]);
});

test("an error has the server's detail as its message, and its hint apart", async () => {
  const { direct } = await servers.player();
  const { message, hint, problem } = await direct.request("GET", "/v1/kinds/none").catch((error) => error);
  assert.equal(message, problem.detail);
  assert.match(hint, /\/v1\/kinds/);
});

test("another device's write is a conflict, even after a lost answer", async () => {
  const { client, direct } = await servers.player();
  for (const [route, own, other] of [
    ["moves", { move: "roll" }, { move: "wide" }],
    ["moves", { moves: ["roll", "roll"] }, { moves: ["roll", "wide"] }],
    ["moves", { moves: ["roll", "roll"] }, { move: "roll" }],
    ["undo", { count: 1 }, { count: 2 }],
  ]) {
    const game = await direct.moves(await direct.createGame({ kind: "draws" }), ["roll", "roll"]);
    await servers.fail({ ...LOST_ANSWER, body: other });
    const error = await client.write(game, route, own).catch((error) => error);
    assert.deepEqual([error.code, error.problem.game], ["version_conflict", await direct.game(game.id)]);
  }
  // With no answer lost, the very same move is not ours either.
  const game = await direct.createGame(OPEN_BOARD);
  await direct.move(game, "left");
  await servers.fail({ on: "POST", does: "refuse", status: 429, code: "rate_limited" });
  await assert.rejects(client.move(game, "left"), { code: "version_conflict", mayHaveApplied: false });
});

test("each of many games gets its move once", async () => {
  const { client, direct } = await servers.player();
  const games = await Promise.all([1, 2, 3].map(() => direct.createGame(OPEN_BOARD)));
  await direct.move(games[2], "right");
  const faults = [...FAULTS, { does: "fail the first item", status: 503, code: "unavailable" }];
  let [played] = games;
  for (const [version, fault] of faults.entries()) {
    await servers.fail({ on: "POST", ...fault });
    const results = await client.moveMany(
      games.map(({ id }) => ({ game: id, move: played.legal_moves[0], version })).slice(0, version === 0 ? 3 : 2),
    );
    played = await direct.game(games[0].id);
    const { status, outcome, score, state, legal_moves } = played;
    assert.deepEqual(results.slice(0, 2),
      games.slice(0, 2).map(({ id }) => ({ game: id, version: version + 1, status, outcome, score, state, legal_moves })));
    if (version === 0) assert.equal(results[2].error.code, "version_conflict");
  }
  assert.deepEqual(await logOf(direct, games[2]), ["right"]);
  await assert.rejects(client.moveMany([{ game: played.id, move: "up" }]), /needs its game's `version`/);
});
