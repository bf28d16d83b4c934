// What the tests of accounts, the admin's page and contests do alike.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { press } from "./site.js";

export const ADMIN_TOKEN = "the-admin-token-of-the-tests";

/** The player that a page's browser has. */
export const playerOn = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("turnkeep.me")));

/** Plays a game of 2048 to its end. */
export async function playOut(site, game, token) {
  while (game.status === "active") {
    game = await site.api(`/v1/games/${game.id}/moves`, { moves: `${game.legal_moves[0]} 50(ldrd)` }, token);
  }
  return game;
}

/** Uploads one of games/ under an id of its own, with `more` properties that replace its own. Returns the address to play it at. */
export async function uploadAs(site, name, id, more = "") {
  const source = await readFile(new URL(`games/${name}.js`, import.meta.url), "utf8");
  const body = `${source.replace("export default", "const rules =")} export default { ...rules, id: "${id}", ${more} };`;
  const response = await fetch(`${site.url}/v1/admin/kinds/${id}`, { method: "PUT", body,
    headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  assert.ok(response.ok, await response.text());
  return `/play/${id}`;
}

/** Seats new players at a table through the API. Each has `write`, which acts for them, and `open`, which opens the game as them. */
export async function seatAll(site, kind, options) {
  const { id, token } = await site.api("/v1/games", { kind, options });
  const tokens = [token];
  while (tokens.length < (options.players ?? 2)) tokens.push((await site.api(`/v1/games/${id}/join`, {})).token);
  return (await site.api(`/v1/games/${id}`)).players.map((player) => ({
    ...player,
    write: (route, body = {}) => site.api(`/v1/games/${id}/${route}`, body, tokens[player.seat]),
    open: (settings) => site.visitAs({ ...player, token: tokens[player.seat] }, `/games/${id}`, settings),
  }));
}

/** Presses a button of the dialog that is open, or about to be. */
export const answer = (page, name) => press(page.getByRole("dialog"), name);

/** Presses a button of `scope`, and gives the text of the file that it saves. */
export async function savedBy(page, name, scope = page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(scope, name)]);
  return readFile(await download.path(), "utf8");
}

/** The next request with that method and address reaches the server, and its answer is lost. */
export async function loseNextAnswer(page, method, address) {
  let isLost = false;
  await page.route(address, async (route) => {
    if (isLost || route.request().method() !== method) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

/** Opens a section of /admin, and unlocks it. */
export async function visitAsAdmin(site, section, options) {
  const page = await site.visit(`/admin#${section}`, options);
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
  await press(page, "Unlock");
  return page;
}
