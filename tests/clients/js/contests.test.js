// Notes, arranged games, and playing a whole contest.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, playContest } from "../../../clients/js/turnkeep/index.js";
import { ADMIN, collect, useServers } from "./servers.js";

const servers = useServers();

const admin = () => new Client(servers.url, { token: ADMIN });
const notesOf = async (id) => (await collect(admin().history(id))).filter(({ type }) => type === "move").map(({ note }) => note);
const close = (id) => admin().request("PATCH", `/v1/admin/contests/${id}`, { body: { closes_at: "now" } });

/** Makes a contest of two new players, by default a round robin. */
async function makeContest(fields = { kind: "picks", options: { players: 2 } }) {
  const players = [await servers.player(), await servers.player()];
  const body = { id: randomUUID(), closes_at: "2099-01-01T00:00:00Z", entrants: players.map(({ id }) => id), ...fields };
  return [(await admin().request("POST", "/v1/admin/contests", { body })).id, ...players];
}

test("a move, a batch and many games carry notes", async () => {
  const { client } = await servers.player();
  let game = await client.move(await client.createGame({ kind: "2048", seed: 1 }), "left", { note: "one" });
  game = await client.moves(game, ["right", "left"], { note: "two" });
  await client.moveMany([{ game: game.id, move: game.legal_moves[0], version: game.version, note: "three" }]);
  assert.deepEqual(await notesOf(game.id), ["one", undefined, "two", "three"]);
});

test("the admin arranges a game", async () => {
  const seats = [(await servers.player()).id, (await servers.player()).id].reverse();
  const { status, players } = await admin().arrangeGame({ kind: "picks", options: { players: 2 }, seats });
  assert.deepEqual([status, players.map(({ id }) => id)], ["active", seats]);
});

test("a round robin is played through a crash and lost answers, up to its signed results", async () => {
  const [id, ada, bo] = await makeContest();
  const other = collect(playContest(bo.direct, id, () => "1"));
  await assert.rejects(collect(playContest(ada.client, id, () => undefined)), TypeError);
  await servers.fail({ on: "POST .*/moves", does: "drop the answer", times: 8 });
  const games = await collect(playContest(ada.client, id, async () => ({ move: "2", note: "why" })));
  assert.deepEqual([games.map(({ places, you }) => places[you]), (await other).length], [[1, 1], 2]);
  assert.equal((await notesOf(games[0].id)).filter(Boolean).length, 4);
  assert.deepEqual((await collect(ada.client.pairings(id))).map(({ game_id }) => game_id), games.map((game) => game.id));
  await close(id);
  let results;
  while (!(results = await ada.client.results(id).catch(({ code }) => assert.equal(code, "contest_not_closed")))) await sleep(50);
  assert.deepEqual([results.standings[0].player.id, results.signature.key], [ada.id, (await ada.client.keys()).keys[0].kid]);
});

test("it waits for a contest of deals to open, and can resign", async () => {
  const [id, ada] = await makeContest({ kind: "2048", deals: 2, opens_at: new Date(Date.now() + 1000).toISOString() });
  const games = await collect(playContest(ada.client, id, (game) => (game.move_count < 3 ? game.legal_moves[0] : { resign: true })));
  assert.deepEqual(games.map(({ contest, outcome, move_count }) => [contest.deal, outcome, move_count]), [[1, "resigned", 3], [2,
    "resigned", 3]]);
});

test("the close ends a wait for an opponent", async () => {
  const [id, ada] = await makeContest();
  await ada.direct.enterContest(id);
  const playing = collect(playContest(ada.client, id, () => "1"));
  await sleep(200);
  await close(id);
  assert.deepEqual(await playing, []);
});
