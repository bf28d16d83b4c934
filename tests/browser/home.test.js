// A first visit to a site with many games, and the way back from a game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { atVersion, PHONE, useSite } from "./site.js";

const site = useSite(["--games", fileURLToPath(new URL("../../examples", import.meta.url))]);

const solutionOf = async (level, token) => (await site.api("/v1/solve", { kind: "sokoban", level }, token)).moves;

test("every game is on the first screen, and one press starts it", async () => {
  for (const options of [PHONE, {}]) {
    const page = await site.visit("/", options);
    const bottoms = await page.getByRole("link", { name: /^Play / }).evaluateAll((cards) =>
      cards.map((card) => card.getBoundingClientRect().bottom)
    );
    assert.equal(bottoms.length, 9);
    assert.ok(Math.max(...bottoms) <= page.viewportSize().height, String(bottoms));
    const requests = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.equal(requests.filter((name) => !/\.svg|healthz/.test(name)).length, 2, String(requests));
    await site.look(page, "home-many");
    await page.getByRole("link", { name: "Play 2048" }).click();
    await atVersion(page, 0);
    assert.equal(await page.locator("#you").textContent(), "You");
  }
});

test("the Back button shows what was won meanwhile", async () => {
  const pages = [["/packs/sokoban-starter", "✓ Solved"], ["/", "Sokoban 2"], ["/leaderboards?search=3", "back 3 leads"]];
  for (const [index, [path, news]] of pages.entries()) {
    const player = await site.api("/v1/players", { name: `back ${index + 1}` });
    const page = await site.visitAs(player, path);
    await page.waitForLoadState("networkidle");
    await page.getByRole("link", { name: "let an agent play" }).click();
    await page.waitForURL("/agents");
    const level = `sokoban-starter/${index + 1}`;
    await site.api("/v1/games", { kind: "sokoban", options: { level }, moves: await solutionOf(level, player.token) }, player.token);
    await page.evaluate(() => history.back());
    await page.getByText(news).first().waitFor();
  }
});

test("a page of results that is restored whole loads again", async () => {
  const page = await site.visit("/packs/sokoban-starter");
  await Promise.all([page.waitForEvent("load"),
    page.evaluate(() => dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true })))]);
  assert.equal(await page.evaluate(() => performance.getEntriesByType("navigation")[0].type), "reload");
});
