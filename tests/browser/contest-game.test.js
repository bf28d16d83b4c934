// The page of a contest's game, and of a site that has no guests.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, PHONE, press, swipe, useSite } from "./site.js";

const ADMIN_TOKEN = "a-token-for-browser-tests";
const site = useSite(["--admin-token", ADMIN_TOKEN, "--signups", "closed"]);

const newPlayer = (name) => site.api("/v1/players", { name }, ADMIN_TOKEN);
const shownGame = (page, { token }) => site.api(`/v1${new URL(page.url()).pathname}`, undefined, token);
const buttons = (page) => page.locator(".stage-tools button, .menu-items button").allTextContents();

test("a contest's deals are played without help, sealed from others, and lead on to the next", async () => {
  await site.api("/v1/admin/contests", { id: "cup", name: "The Cup", kind: "2048", deals: 2, closes_at: new Date(Date.now() + 3_600_000) },
    ADMIN_TOKEN);
  const ada = await newPlayer("Ada");
  const first = await site.api("/v1/contests/cup/games", {}, ada.token);
  const page = await site.visitAs(ada, `/games/${first.id}`, PHONE);
  await page.locator(".stage-contest").getByRole("link", { name: "The Cup" }).waitFor();
  await page.getByText("Deal 1 of 2").waitFor();
  await page.getByRole("button", { name: "Next deal" }).waitFor();
  assert.deepEqual(await buttons(page), ["Next deal", "Menu", "Arrow buttons", "Resign"]);
  await swipe(page.locator(".board"), first.legal_moves[0]);
  await atVersion(page, 1);
  for (const key of "zrhpn") await page.keyboard.press(key);

  const stranger = await site.visit(`/games/${first.id}`, { expected: /403/ });
  await stranger.locator("#app:not([data-sealed]) > #sealed").waitFor();

  await page.goto("/play/2048");
  await atVersion(page, 0);
  assert.equal((await shownGame(page, ada)).contest, null);

  await page.goto(`/games/${first.id}`);
  await press(page, "Next deal");
  await page.getByText("Deal 2 of 2").waitFor();
  // A game counts once it has a score.
  let second = await shownGame(page, ada);
  while (second.score === 0) second = await site.api(`/v1/games/${second.id}/moves`, { move: second.legal_moves[0] }, ada.token);
  await atVersion(page, second.version);
  await fromMenu(page, "Resign");
  await page.getByRole("dialog").getByText("you cannot play this deal again").waitFor();
  await press(page, "Yes, resign");
  await page.locator(".result-share").getByText(/^The Cup\s+1 of 2 deals/).waitFor();
  await page.locator(".result").getByRole("button", { name: "Next deal" }).waitFor();
  await site.look(page, "contest-result");
  await press(page, "Next deal");
  await atVersion(page, 1);
  assert.equal((await shownGame(page, ada)).id, first.id);

  const close = { method: "PATCH", body: JSON.stringify({ closes_at: "now" }), headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } };
  assert.ok((await fetch(`${site.url}/v1/admin/contests/cup`, close)).ok);
  await page.getByRole("heading", { name: "Time is up" }).waitFor();
  assert.deepEqual(await page.locator(".result-ways > *").allTextContents(), ["See the contest", "Watch the replay"]);
});

test("a visitor who cannot be a guest is shown the way in", async () => {
  const table = await site.api("/v1/games", { kind: "schwarzer-peter" }, (await newPlayer("Host")).token);
  const page = await site.visit("/play/2048", { expected: /403/ });
  await page.getByRole("alert").getByText("Sign-ups are closed").waitFor();
  await page.getByRole("link", { name: "Use a code or a token" }).waitFor();
  await page.goto(`/games/${table.id}`);
  await press(page, "Join the game");
  await page.getByRole("alert").getByRole("link", { name: "Use a code or a token" }).click();
  await page.waitForURL("**/you");
});
