// GameSession by itself, with no DOM, against a server that is a list of moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { refusal } from "../../../clients/js/turnkeep/error.js";
import { GameSession } from "../../../clients/js/turnkeep/index.js";
import { loadSteps } from "../../../clients/js/turnkeep/saved-steps.js";

const gameAfter = (moves) => ({ id: "g", status: "active", players: [{}], version: moves.length, move_count: moves.length, undo_count: 0,
  state: moves });

/** A predictor that knows every game, and refuses the move "bad". */
const predictor = {
  agrees: true,
  knows: () => true,
  confirm() {},
  play(game, move) {
    if (move === "bad") throw refusal(422, "illegal_move", "no");
    return gameAfter([...game.state, move]);
  },
};

function setUp(options) {
  const items = new Map();
  const storage = { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key) };
  const server = {
    moves: [],
    bodies: [],
    async request(_method, _path, { body }) {
      server.bodies.push(body);
      await settle();
      const sent = body.moves ?? [body.move];
      if (body.version !== server.moves.length) {
        const already_applied = [...sent, null].findIndex((move, index) => move !== server.moves[body.version + index]);
        throw refusal(409, "version_conflict", "stale", { game: gameAfter(server.moves), already_applied });
      }
      if (sent[0] === "bad") throw refusal(422, "illegal_move", "no");
      server.moves = [...server.moves, ...sent];
      return { ...gameAfter(server.moves), applied: sent.length };
    },
  };
  const [shown, errors] = [[], []];
  const listeners = { onGame: ({ state }) => shown.push(state.join("")),
    onError: ({ code, problem }, later) => errors.push([code, problem.dropped ?? later]) };
  return { server, storage, items, shown, errors, session: new GameSession(server, gameAfter([]), { storage, ...listeners, ...options }) };
}

test("fast moves go one at a time, each for the version before it", async () => {
  const { session, server, shown, items } = setUp();
  const played = ["a", "b", "c"].map(session.play);
  assert.deepEqual([session.pending, session.game.version, server.bodies.length], [["a", "b", "c"], 0, 1]);
  assert.deepEqual(await Promise.all(played), [true, true, true]);
  assert.deepEqual(server.bodies, [{ move: "a", version: 0 }, { move: "b", version: 1 }, { move: "c", version: 2 }]);
  assert.deepEqual([shown, session.pending, items.size], [["a", "ab", "abc"], [], 0]);
});

test("predicted moves show at once, and go in one batch", async () => {
  const { session, server, shown } = setUp({ predictor });
  for (const move of ["a", "b"]) session.move(move);
  assert.throws(() => session.move("bad"), { code: "illegal_move" });
  assert.deepEqual([shown, session.confirmed.version, server.bodies], [["a", "ab"], 0, []]);
  await session.flush();
  assert.deepEqual([shown, session.confirmed.version, server.bodies], [["a", "ab"], 2, [{ moves: ["a", "b"], version: 0 }]]);
});

test("a task runs after the moves before it, and holds back those after it", async () => {
  const { session, server, shown } = setUp({ predictor });
  session.move("a");
  const seen = session.enqueue(() => [[...server.moves], [...shown]]);
  session.move("b");
  assert.deepEqual(await seen, [["a"], ["a"]]);
  assert.deepEqual((await session.flush()).state, ["a", "b"]);
});

test("a plan meets the position of its turn, and stops at a move that cannot be played", async () => {
  const { session, server } = setUp({ canPlay: (_, move) => move !== "wall" });
  const results = [session.play("a"), session.playAll(({ version }) => [`after ${version}`, "wall", "never"]),
    session.playAll(() => ["z"])];
  assert.deepEqual([await Promise.all(results), server.moves], [[true, false, true], ["a", "after 1", "z"]]);
});

test("a refusal drops the moves behind it, and says how many", async () => {
  const { session, server, errors } = setUp();
  assert.deepEqual(await Promise.all(["a", "bad", "b", "c"].map(session.play)), [true, false, false, false]);
  assert.deepEqual([errors, server.moves, await session.play("d")], [[["illegal_move", 2]], ["a"], true]);
});

test("a conflict keeps what the server has applied, and takes back the other predictions", async () => {
  const { session, server, shown } = setUp({ predictor });
  for (const move of ["a", "b", "c"]) session.move(move);
  server.moves = ["a", "x"];
  const { problem } = await session.flush().catch((error) => error);
  assert.deepEqual([problem.dropped, shown.at(-1), session.pending], [["b", "c"], "ax", []]);
});

test("a game from elsewhere is shown once, and an older one never", () => {
  const { session, shown } = setUp();
  for (const moves of [["a", "b"], ["a", "b"], ["a"]]) session.receive(gameAfter(moves));
  assert.deepEqual(shown, ["ab"]);
});

test("saved steps are sorted by what the server has applied, in the form of earlier pages too", async () => {
  const { session, server, storage, items } = setUp({ predictor });
  for (const move of ["a", "b"]) session.move(move);
  session.close();
  server.moves = ["a"];
  assert.deepEqual((await loadSteps(server, gameAfter(server.moves), storage)).steps, ["b"]);
  server.moves = ["a", "x"];
  assert.deepEqual([(await loadSteps(server, gameAfter(server.moves), storage)).dropped, items.size], [["b"], 0]);

  const undo = { type: "undo", count: 1 };
  storage.setItem("turnkeep.waiting.g", JSON.stringify({ version: 2, steps: [{ type: "move", move: "c" }, undo] }));
  assert.deepEqual((await loadSteps(server, gameAfter(server.moves), storage)).steps, ["c", undo]);
});

test("a predicted finish is shown at once and again when it is confirmed, and no move waits behind it", async () => {
  const finishing = { ...predictor, play: (game, move) => ({ ...predictor.play(game, move), status: "finished" }) };
  const { session, shown } = setUp({ predictor: finishing });
  const played = ["a", "b"].map(session.play);
  assert.deepEqual([shown, session.pending], [["a"], ["a"]]);
  await session.flush();
  assert.deepEqual([shown, await Promise.all(played)], [["a", "a"], [true, false]]);
});
