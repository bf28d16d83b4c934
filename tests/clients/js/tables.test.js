// Seats that move at the same time: each move counts once, and only in the turn that it was chosen for.

import assert from "node:assert/strict";
import { test } from "node:test";

import { GameSession, playTurns } from "../../../clients/js/turnkeep/index.js";
import { loadSteps } from "../../../clients/js/turnkeep/saved-steps.js";
import { ADMIN, collect, useServers } from "./servers.js";

const servers = useServers();

const LOST_ANSWER = { on: "POST", does: "drop the answer" };

/** Seats new players at a game of picks. Each has the `game` as they saw it at the deal. */
async function deal(players = 2) {
  const seats = await Promise.all(Array.from({ length: players }, () => servers.player()));
  const { id } = await seats[0].direct.createGame({ kind: "picks", options: { players } });
  for (const { direct } of seats) await direct.join(id);
  return Promise.all(seats.map(async (seat) => ({ ...seat, game: await seat.direct.game(id) })));
}

const movesOf = async ({ direct, game }) =>
  (await collect(direct.history(game.id))).filter(({ type, seat }) => type === "move" && seat === game.you).map(({ move }) => move);

function sessionOf({ client, game }, storage = null) {
  const errors = [];
  return { errors, session: new GameSession(client, game, { storage, onError: ({ code }) => errors.push(code) }) };
}

test("two moves for one version each count once, though both answers are lost", async () => {
  const [ada, bo] = await deal();
  await servers.fail({ ...LOST_ANSWER, times: 2 });
  const answers = await Promise.all([ada.client.move(ada.game, "1"), bo.client.move(bo.game, "2")]);
  assert.deepEqual([answers.map(({ applied }) => applied), await movesOf(ada), await movesOf(bo)], [[1, 1], ["1"], ["2"]]);
  await assert.rejects(ada.client.move(ada.game, "1"), { code: "version_conflict" });
});

test("a lost answer to a move after another seat's has the move's own events", async () => {
  const [ada, bo] = await deal();
  await bo.direct.move(bo.game, "2");
  await servers.fail(LOST_ANSWER);
  assert.deepEqual((await ada.client.move(ada.game, "1")).events, [{ seat: 0, move: "1" }]);
});

test("two sessions keep their waiting moves through each other's moves and lost answers", async () => {
  const seats = await deal();
  const sessions = seats.map((seat) => sessionOf(seat));
  await servers.fail({ ...LOST_ANSWER, times: 3 });
  const played = await Promise.all(sessions.flatMap(({ session }) => ["1", "3"].map(session.play)));
  assert.deepEqual([played, sessions.flatMap(({ errors }) => errors)], [[true, true, true, true], []]);
  assert.deepEqual(await Promise.all(seats.map(movesOf)), [["1", "3"], ["1", "3"]]);
});

test("a move that waited is not played in a later turn than it was chosen for", async () => {
  const [ada, bo] = await deal();
  const { session, errors } = sessionOf(ada);
  session.enqueue(async () => {
    await ada.direct.moves(ada.game, ["1", "1"]);
    await bo.direct.moves(bo.game, ["2", "2"]);
    session.receive(await ada.direct.game(ada.game.id));
  });
  assert.deepEqual([await session.play("3"), errors, await movesOf(ada)], [false, ["version_conflict"], ["1", "1"]]);
});

test("a saved move is played once after a reload, if only other seats have moved since", async () => {
  const [ada, bo] = await deal();
  const items = new Map([[`turnkeep.unsent.${ada.game.id}`, JSON.stringify({ version: ada.game.version, moves: ["3"] })]]);
  const storage = { getItem: (key) => items.get(key) ?? null, removeItem: (key) => items.delete(key) };
  await bo.direct.move(bo.game, "2");
  const { game, steps, dropped } = await loadSteps(ada.client, await ada.direct.game(ada.game.id), storage);
  assert.deepEqual([game.state.scores, steps, dropped, items.size], [[3, 2], [], [], 0]);
});

test("a session resigns whatever the others have played, and its player can follow the game to its end", async () => {
  const [ada, bo, cy] = await deal(3);
  const { session, errors } = sessionOf(ada);
  await bo.direct.move(bo.game, "2");
  await servers.fail(LOST_ANSWER);
  const left = await session.enqueue(() => session.write("resign"));
  assert.deepEqual([errors, left.players.map(({ retired }) => retired)], [[], [true, false, false]]);

  async function playOn({ direct, game: { id } }) {
    let known = 0;
    for await (const game of direct.follow(id)) {
      if (game.version >= known && game.legal_moves.length > 0) known = (await direct.move(game, "1")).version;
    }
  }
  const [seen] = await Promise.all([collect(ada.client.follow(left.id, { after: left.version })), playOn(bo), playOn(cy)]);
  assert.deepEqual([seen.at(-1).places[0], seen.at(-1).scores.slice(1)], [3, [5, 4]]);
  assert.deepEqual([left, ...seen].flatMap(({ legal_moves }) => legal_moves), []);
});

test("a wait for a turn outlasts the timeout, and ends with the turn", async () => {
  const [ada, bo] = await Promise.all([servers.player(), servers.player()]);
  const { id } = await ada.direct.createGame({ kind: "picks" });
  assert.deepEqual(await collect(ada.client.turns({ wait: 1.5 }, { timeoutMs: 1000, retries: 0 })), []);
  const [turns] = await Promise.all([collect(ada.client.turns({ wait: 60 })), bo.direct.join(id)]);
  assert.deepEqual(turns.map((game) => game.id), [id]);
});

test("only the first page of turns waits", { timeout: 30_000 }, async () => {
  const [ada, bo] = await deal();
  const second = await bo.direct.join((await ada.direct.createGame({ kind: "picks" })).id);
  const turns = ada.client.turns({ wait: 60, limit: 1 });
  assert.equal((await turns.next()).value.id, ada.game.id);
  await bo.direct.resign(second);
  assert.deepEqual(await collect(turns), []);
});

test("one loop plays all tables, through faults, a late move and a deleted game", async () => {
  const [ada, bo] = await Promise.all([servers.player(), servers.player()]);
  const open = async () => (await bo.direct.join((await ada.direct.createGame({ kind: "picks" })).id)).id;
  const [late, deleted, ...tables] = await Promise.all(Array.from({ length: 5 }, open));

  async function choose(game) {
    if (game.id === late) await ada.direct.resign(game);
    else if (game.id === deleted) await ada.direct.request("DELETE", `/v1/admin/games/${deleted}`, { token: ADMIN });
    else if (game.turns.includes(1)) await bo.direct.moves(game, ["2", "2"]);
    return "1";
  }
  await servers.fail({ on: "GET.*turns", does: "drop the request", times: 8 }, { ...LOST_ANSWER, times: 3 });
  const finished = (await collect(playTurns(ada.client, choose, { idleSeconds: 0.2 }))).filter(({ status }) => status === "finished");
  const movesById = Object.fromEntries(finished.map(({ id, move_count }) => [id, move_count]));
  assert.deepEqual(movesById, Object.fromEntries([[late, 0], ...tables.map((id) => [id, 8])]));
});
