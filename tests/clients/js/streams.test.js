// Following a game and downloading exports, over streams that break.

import assert from "node:assert/strict";
import { test } from "node:test";

import { collect, useServers } from "./servers.js";

const servers = useServers();

const BREAKS = ["cut", "stall", "end cleanly", "end within a line"];

/** A player with six finished games, and their ids in order. */
async function playerWithGames(options) {
  const player = await servers.player(options);
  const ids = [];
  while (ids.length < 6) ids.push((await player.direct.resign(await player.direct.createGame({ kind: "2048" }))).id);
  return { ...player, ids: ids.sort() };
}

test("a game is followed without a gap or a repeat", async () => {
  const { client, direct } = await servers.player({ timeoutMs: 300 });
  let game = await direct.moves(await direct.createGame({ kind: "draws", options: { turns: 10 } }), Array(8).fill("roll"));
  await servers.fail(...BREAKS.map((does) => ({ on: "events", does, lines: 5 })), { on: "events", does: "send HTML", status: 502 }, {
    on: "events",
    does: "send HTML",
    status: 200,
  });
  const [versions, connections] = [[], []];
  for await (const { version, status } of client.follow(game.id, { after: 0, onConnection: (isUp) => connections.push(isUp) })) {
    versions.push(version);
    if (version === game.version && status === "active") game = await direct.move(game, "roll");
  }
  assert.deepEqual(versions, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  assert.deepEqual([connections.includes(false), connections.at(-1)], [true, true]);
  assert.deepEqual(await collect(client.follow(game.id, { after: 10 })), []);
});

test("following ends quietly at an abort, and throws a refusal", async () => {
  const { client } = await servers.player();
  const { id } = await client.createGame({ kind: "2048" });
  const stop = new AbortController();
  const stream = client.follow(id, { signal: stop.signal });
  assert.equal((await stream.next()).value.version, 0);
  const waiting = stream.next();
  stop.abort();
  assert.equal((await waiting).done, true);
  await assert.rejects(collect(client.follow(crypto.randomUUID())), { code: "not_found" });
});

test("a broken download is resumed, with each game once", async () => {
  const { client, id, ids } = await playerWithGames({ timeoutMs: 300, retries: 100 });
  await servers.fail(...[...BREAKS, "break off"].map((does) => ({ on: "exports", does, lines: 1, status: 503, code: "unavailable" })));
  assert.deepEqual((await collect(client.exportGames({ player: id }))).map(({ id }) => id), ids);
});

test("a download that cannot go on never looks complete", async () => {
  const { client, id, ids } = await playerWithGames({ retries: 0 });
  for (const does of ["cut", "end within a line", "end with HTML"]) {
    await servers.fail({ on: "exports", does, lines: 2 });
    await assert.rejects(collect(client.exportGames({ player: id })), { code: "no_answer" });
  }
  await servers.fail({ on: "exports", does: "send HTML", status: 200 });
  await assert.rejects(collect(client.exportGames({ player: id })), { code: "gateway" });
  await servers.fail({ on: "exports", does: "break off", lines: 2, status: 500, code: "damaged", game: ids[2] });
  await assert.rejects(collect(client.exportGames({ player: id }, { retries: 5 })), { code: "damaged", gameId: ids[2] });
  assert.deepEqual((await collect(client.exportGames({ player: id, after: ids[2] }))).map(({ id }) => id), ids.slice(3));
});
