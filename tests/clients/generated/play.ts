// Plays through the types that openapi-typescript generates. Usage: node play.js URL

import assert from "node:assert/strict";

import createClient from "openapi-fetch";

import type { components, paths } from "../../../clients/js/openapi.js";

type Schemas = components["schemas"];

function dataOf<Data>({ data, error }: { data?: Data; error?: unknown }): Data {
  assert.ok(data, JSON.stringify(error));
  return data;
}

const baseUrl = process.argv[2];
const { token } = dataOf(await createClient<paths>({ baseUrl }).POST("/v1/players"));
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

const options: Schemas["Twenty48Options"] = { width: 3 };
let game = dataOf(await api.POST("/v1/games", { body: { kind: "2048", options } }));
const params = { path: { id: game.id } };
game = dataOf(await api.POST("/v1/games/{id}/autoplay", { params, body: { strategy: "random" } }));
while (game.status === "active") {
  game = dataOf(await api.POST("/v1/games/{id}/moves", { params, body: { move: game.legal_moves[0], version: game.version } }));
}
assert.equal((game.state as Schemas["Twenty48State"]).board[0].length, 3);

const refusal: Schemas["Problem"] | undefined = (await api.POST("/v1/games/{id}/resign", { params })).error;
assert.equal(refusal?.code, "game_finished");

const page: Schemas["Game"][] = dataOf(await api.GET("/v1/games", { params: { query: { player: game.players[0].id ?? "" } } })).items;
assert.deepEqual(page.map(({ id }) => id), [game.id]);

assert.equal(dataOf(await api.POST("/v1/solve", { body: { kind: "sokoban", map: ["#####", "#@$.#", "#####"] } })).status, "solved");

// A kind that the document does not know.
const { id, version } = dataOf(await api.POST("/v1/games", { body: { kind: "draws", options: { turns: 1 } } }));
const { items } = dataOf(await api.POST("/v1/moves", { body: { moves: [{ game: id, move: "roll", version }] } }));
assert.ok("status" in items[0] && items[0].status === "finished");
