// The pages that the server renders.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { PHONE, useSite } from "./site.js";

const site = useSite();

/** A new player, with some finished games of 2048. */
async function veteran(name, games) {
  const player = await site.api("/v1/players", { name, bot: name.endsWith("bot") });
  for (let count = 0; count < games; count++) {
    let game = await site.api("/v1/games", { kind: "2048" }, player.token);
    while (game.status === "active") {
      game = await site.api(`/v1/games/${game.id}/moves`, { moves: `${game.legal_moves[0]} 50(ldrd)` }, player.token);
    }
  }
  return player;
}

test("an empty server invites a first game, and a wrong address leads back", async () => {
  const page = await site.visit("/", { expected: /404/ });
  await page.getByText("first place is yours").waitFor();
  assert.equal(await page.getByRole("link", { name: /^Play / }).count(), 4);
  await site.look(page, "home-empty");
  await page.goto("/no/such/page");
  await site.look(page, "not-found");
  await page.getByRole("link", { name: "See the leaderboards" }).click();
  await page.getByRole("link", { name: "Play 2048" }).waitFor();
  await site.look(page, "leaderboards-empty");
});

test("a player sees their scores, and finds their rank", async () => {
  const others = ["grace", "Zoë", "猫の手", "corner-bot", "<b>bold</b>", "a very long name of 32 letters!!"];
  for (const name of others) await veteran(name, 1);
  const ada = await veteran("ada", 8);
  const page = await site.visitAs(ada, `/players/${ada.id}`);
  await page.getByRole("heading", { name: "Recent scores in 2048" }).waitFor();
  await page.getByLabel("Your name").waitFor();
  await site.look(page, "player");

  await page.goto("/leaderboards/2048-4x4?period=month");
  await page.setViewportSize(PHONE.viewport);
  const finder = page.getByRole("link", { name: "Where am I?" });
  assert.ok((await finder.boundingBox()).y < (await page.locator(".ranks").boundingBox()).y);
  await finder.click();
  await page.waitForURL(/around=.*#here$/);
  await page.locator("tr.here", { hasText: "ada" }).getByText("you", { exact: true }).waitFor();
  await site.look(page, "leaderboard");
  for (const [path, name] of [["/", "home"], ["/leaderboards", "leaderboards"], ["/packs", "packs"]]) {
    await page.goto(path);
    await site.look(page, name);
  }
});

test("without scripts, an entry is one click from its game", async () => {
  await veteran("no script", 1);
  const page = await site.visit("/leaderboards/2048-4x4", { javaScriptEnabled: false });
  await page.getByRole("link", { name: "Replay of no script" }).click();
  await page.waitForURL(/\/games\//);
  assert.match(await page.locator("#app pre").textContent(), /^\+-+\+/);
});

test("the API's page lists its routes with no other host, within a phone's width", async () => {
  const page = await site.visit("/docs", { viewport: { width: 360, height: 740 } });
  await page.locator(".opblock-summary-description", { hasText: "Play a move or a batch" }).first().click();
  await page.locator(".responses-table").first().waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("an embedded board is light unless its address asks otherwise", async () => {
  const page = await site.visit("/embed/leaderboards/2048-4x4", { colorScheme: "dark" });
  for (const [query, isLight] of [["", true], ["?theme=dark", false], ["?theme=auto", false]]) {
    await page.goto(`/embed/leaderboards/2048-4x4${query}`);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"), isLight, query);
  }
  await site.look(page, "embed");
});

test("every error code that a page or the library names is in the OpenAPI document", async () => {
  const { ErrorCode } = (await site.api("/openapi.json")).components.schemas;
  const known = [...ErrorCode.anyOf[0].enum, "no_answer", "gateway", "rules_differ"];
  const sources = ["src/web/assets", "clients/js/turnkeep"].flatMap((folder) => {
    const root = new URL(`../../${folder}/`, import.meta.url);
    return readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".js")).map((file) =>
      readFileSync(new URL(file, root), "utf8")
    );
  }).join("");
  const compared = sources.matchAll(/(?:isRefusal\(\w+,|refusal\(\d+,|(?<!typeof \w+\.)\bcode [=!]==) "(\w+)"/g);
  const worded = sources.match(/const SENTENCES = \{(.*?)\};/s)[1].matchAll(/^ {2}(\w+):/gm);
  const named = [...compared, ...worded].map(([, code]) => code);
  assert.ok(named.length > 40);
  assert.deepEqual(named.filter((code) => !known.includes(code)), []);
});

test("the footer leads to the line that connects an agent", async () => {
  const page = await site.visit("/");
  await page.getByRole("link", { name: "let an agent play" }).click();
  await page.getByText(`claude mcp add --transport http turnkeep ${new URL("/mcp", site.url)}`).waitFor();
  await site.look(page, "agents");
});
