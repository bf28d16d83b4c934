// Errors, retries, paging and the named calls.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, TurnkeepError } from "../../../clients/js/turnkeep/index.js";
import draws from "../games/draws/rules.js";
import { ADMIN, collect, useServers } from "./servers.js";

const servers = useServers();

test("a refusal is one error, with the problem's code", async () => {
  const { client } = await servers.player();
  const error = await client.move(await client.createGame({ kind: "sokoban", options: { map: "#####\n#@$.#\n#####" } }), "left").catch((
    error,
  ) => error);
  assert.ok(error instanceof TurnkeepError);
  assert.deepEqual([error.code, error.status, error.problem.legal_moves, error.mayHaveApplied], ["illegal_move", 422, ["right"], false]);
  assert.throws(() => new Client("localhost:8080"), /must start with http/);
  await assert.rejects(client.move("an id", "left"), /takes the game/);
});

test("a gateway's own answer, and none, have codes of their own", async () => {
  const { client } = await servers.player({ retries: 0 });
  for (const [does, status] of [["send HTML", 502], ["send HTML", 200], ["send HTML", 403], ["send JSON", 503]]) {
    await servers.fail({ on: "GET", does, status });
    await assert.rejects(client.player(), { code: "gateway", status, problem: undefined, message: /players\/me .* is not turnkeep's/ });
  }
  await servers.fail({ on: "GET", does: "drop the request" });
  await assert.rejects(client.player(), { code: "no_answer", status: undefined, message: /^no answer from http:/ });
});

test("temporary failures are retried so often, and lasting ones never", async () => {
  const { client, id } = await servers.player();
  const refusal = (status, code, more) => ({ on: "GET", does: "refuse", status, code, ...more });
  await servers.fail(refusal(429, "rate_limited"), refusal(503, "unavailable"), refusal(500, "internal"), { on: "GET", does: "send HTML",
    status: 502 });
  assert.equal((await client.player()).id, id);
  for (const fault of [refusal(503, "unavailable", { times: 6 }), refusal(500, "damaged"),
    refusal(429, "rate_limited", { retry_after: 3600 })])
  {
    await servers.fail(fault);
    await assert.rejects(client.player(), { code: fault.code, retryAfter: fault.retry_after });
  }
});

test("a write without a version is retried only when nothing can have happened", async () => {
  const { client, direct } = await servers.player();
  const { id } = await client.createGame({ kind: "draws" });
  await servers.fail({ on: "POST", does: "refuse", status: 429, code: "rate_limited" }, { on: "POST", does: "lose the answer in a 502" });
  await assert.rejects(client.request("POST", `/v1/games/${id}/moves`, { body: { move: "roll" } }), { code: "gateway",
    mayHaveApplied: true });
  assert.equal((await direct.game(id)).version, 1);
});

test("a Retry-After of over a minute is thrown at once", { timeout: 20_000 }, async () => {
  const { client } = await servers.player();
  const game = await client.createGame({ kind: "draws" });
  const local = await client.playLocally(draws, game, { delayMs: 2 ** 30 });
  local.move("roll");
  for (const call of [
    () => client.move(game, "roll"),
    () => client.moveMany([{ game: game.id, move: "roll", version: 0 }]),
    () => client.follow(game.id).next(),
    () => client.exportGames().next(),
    () => local.flush(),
  ]) {
    await servers.fail({ on: "/v1/", does: "refuse", status: 429, code: "rate_limited", retry_after: 61 });
    await assert.rejects(call, { code: "rate_limited", retryAfter: 61, mayHaveApplied: false });
  }
  assert.equal((await local.flush()).move_count, 1);
});

test("an abort ends a wait for a retry", async () => {
  const { client } = await servers.player();
  const stop = new AbortController();
  await servers.fail({ on: "GET", does: "refuse", status: 429, code: "rate_limited", retry_after: 60 });
  await assert.rejects(client.player("me", { signal: stop.signal, onRetry: () => stop.abort() }), { name: "AbortError" });
});

test("the token is the first player's, or what its function gives at the time", async () => {
  const client = new Client(servers.url);
  const { players: [first] } = await client.createGame({ kind: "2048" });
  const second = await client.createPlayer({ name: "Zoë & co" });
  assert.equal((await client.player()).id, first.id);
  let token = null;
  client.token = () => token;
  await assert.rejects(client.player(), { code: "unauthorized" });
  ({ token } = second);
  assert.equal((await client.rename("Zoë")).id, second.id);
  await assert.rejects(client.player("me", { token: null }), { code: "unauthorized" });
});

test("a list is paged to its end", async () => {
  const { client, id } = await servers.player();
  const made = [];
  while (made.length < 5) made.unshift((await client.createGame({ kind: "2048" })).id);
  await servers.fail({ on: "cursor=", does: "drop the answer" });
  assert.deepEqual((await collect(client.games({ player: id, limit: 2, room: undefined }))).map(({ id }) => id), made);
});

test("a pack is uploaded, solved and ranked", async () => {
  const { client, id } = await servers.player();
  const pack = await client.uploadPack("sokoban", new Blob(["######\r\n#@ $.#\r\n######\r\n"]), { name: "One & only" });
  const [level] = await collect(client.levels(pack.id));
  const { moves } = await client.solve({ kind: "sokoban", level: level.id });
  const game = await client.moves(await client.createGame({ kind: "sokoban", options: { level: level.id } }), moves);
  assert.deepEqual([pack.name, (await client.exportGame(game.id)).notation], ["One & only", "rR"]);
  assert.deepEqual((await collect(client.leaderboard(game.leaderboards[0]))).map(({ player }) => player.id), [id]);
  assert.ok((await collect(client.kinds())).some(({ id }) => id === "draws"));
});

test("two players meet in a room and by matching, and are rated", async () => {
  const [ada, bo] = [await servers.player(), await servers.player()];
  const table = { kind: "schwarzer-peter", options: { players: 2 } };
  // This table stays unfilled, since a game that ends at the deal would be rated too.
  const room = await ada.client.joinRoom("blue", { ...table, options: { players: 3 } });
  assert.equal((await bo.client.join(room.id)).you, 1);
  const { id } = await ada.client.match(table);
  await bo.client.match(table);
  await Promise.all([ada, bo].map(async ({ client }) => {
    for await (const game of client.follow(id)) if (game.legal_moves.length > 0) await client.move(game, game.legal_moves[0]);
  }));
  assert.deepEqual((await collect(ada.client.ratings(ada.id))).map(({ games }) => games), [1]);
  assert.equal((await ada.client.rematch(id)).id, (await bo.client.rematch(id)).id);
});

test("a contest is entered once, though the answer is lost", async () => {
  const { client } = await servers.player();
  await client.request("POST", "/v1/admin/contests", { token: ADMIN,
    body: { id: "cup", kind: "2048", deals: 2, closes_at: "2100-01-01T00:00:00Z" } });
  await servers.fail({ on: "POST", does: "drop the answer" });
  assert.deepEqual((await client.enterContest("cup")).contest, { id: "cup", deal: 1 });
  assert.equal((await collect(client.list("/v1/contests/cup/games"))).length, 1);
  assert.equal((await client.contest("cup")).deals, 2);
  assert.ok((await collect(client.contests({ status: "open" }))).some(({ id }) => id === "cup"));
});

test("entering a contest that is played out gives its last game, unless it is a round robin", async () => {
  const [ada, bo] = [await servers.player(), await servers.player()];
  const create = (body) => ada.direct.request("POST", "/v1/admin/contests", { token: ADMIN, body });
  await create({ id: "daily", kind: "draws", deals: 2, repeat: "day" });
  await ada.client.resign(await ada.client.enterContest("daily"));
  const last = await ada.client.resign(await ada.client.enterContest("daily"));
  const again = await new Client(servers.url).enterContest("daily", {}, { token: ada.direct.token });
  assert.deepEqual([again.id, again.status, again.you, again.contest.deal], [last.id, "finished", 0, 2]);

  await create({ id: "league", kind: "picks", entrants: [ada.id, bo.id], deals: 1, closes_at: "2100-01-01T00:00:00Z" });
  for (const [first, second] of [[ada, bo], [bo, ada]]) {
    await first.client.enterContest("league");
    await second.client.resign(await second.client.enterContest("league"));
  }
  await assert.rejects(ada.client.enterContest("league"), { code: "no_deals_left" });
});

test("`request` upgrades games, and stores an asset byte for byte", async () => {
  const { direct } = await servers.player();
  const put = (path, content, query) =>
    direct.request("PUT", `/v1/admin/kinds/idle${path}`, { token: ADMIN, query, body: new Blob([content]) });
  const source = "export default { id: 'idle', name: 'Idle', start: () => ({}), play() {}, result: () => null }";
  await put("", source);
  const { id } = await direct.createGame({ kind: "idle" });
  const { upgraded } = await put("", `${source};`, { upgrade: true });
  assert.deepEqual([upgraded, (await direct.game(id)).rules], [1, 2]);
  const bytes = Uint8Array.of(0, 255, 128);
  await put("/files/assets/dot.png", bytes);
  const stored = await direct.request("GET", "/v1/kinds/idle/files/assets/dot.png", { as: "blob" });
  assert.deepEqual(new Uint8Array(await stored.arrayBuffer()), bytes);
});
