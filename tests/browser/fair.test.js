// What a table's page says of the server's rules of fair play.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { press, useSite } from "./site.js";
import { ADMIN_TOKEN } from "./visitors.js";

const site = useSite(["--admin-token", ADMIN_TOKEN, "--assists", "none", "--rate-limit", "10000"]);

test("a table offers no bot where the server gives no help, and tells beforehand that it is past the daily cap", async (context) => {
  if (Date.now() % 86_400_000 > 86_280_000) return context.skip("the day is about to end");
  const body = readFileSync(new URL("games/race.js", import.meta.url), "utf8");
  await fetch(`${site.url}/v1/admin/kinds/race`, { method: "PUT", body, headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  const winner = await site.api("/v1/players", { name: "Ada" });
  const race = async (id, tokens, steps) => {
    for (let step = 0; step < steps; step++) await site.api(`/v1/games/${id}/moves`, { move: "step" }, tokens[step % 2]);
  };
  for (let round = 0; round < 5; round++) {
    const { id } = await site.api("/v1/games", { kind: "race" }, winner.token);
    await race(id, [winner.token, (await site.api(`/v1/games/${id}/join`, {})).token], 5);
  }

  const page = await site.visit("/play/race");
  await page.getByText("This server gives no help in any game.").waitFor();
  assert.equal(await page.getByRole("button", { name: "Play a bot" }).count(), 0);
  await site.look(page, "table-no-bots");
  await press(page, "Invite friends");
  await page.getByLabel("Link to share").waitFor();
  await page.getByText("This server gives no help in any game.").waitFor();
  assert.equal(await page.getByRole("button", { name: "Add a bot" }).count(), 0);

  const path = `/v1${new URL(page.url()).pathname}`;
  await site.api(`${path}/join`, {}, winner.token);
  await page.getByText("This game will count for no leaderboard").waitFor();
  await site.look(page, "table-capped");
  await press(page, "step");
  await page.getByRole("button", { name: "step" }).waitFor({ state: "hidden" });
  await site.api(`${path}/moves`, { move: "step" }, winner.token);
  await site.api(`${path}/resign`, {}, winner.token);
  await page.getByText("This game was not rated: a player has had five rated games").waitFor();
  await site.look(page, "table-unrated");
});
