// Playing, apart from what any one game's board does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { atVersion, fromMenu, menuSays, press, serveSources, useSite } from "./site.js";

const site = useSite();

const gamePath = (page) => `/v1${new URL(page.url()).pathname}`;
const playedMoves = async (page) => (await site.api(`${gamePath(page)}/replay`)).moves;

/** Opens a corridor as its player. Six steps to the right win it. */
function openCorridor(options) {
  return site.play({ kind: "sokoban", options: { map: ["##########", "#@     $.#", "##########"] } }, options);
}

async function playAnyMove(page) {
  const { legal_moves, version } = await site.api(gamePath(page));
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await atVersion(page, version + 1);
}

test("quick keys are all played in order, and illegal ones are dropped", async () => {
  const { page } = await openCorridor();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/moves", (route) => held.then(() => route.continue()));
  for (const key of ["ArrowRight", "d", "ArrowUp", "d", "z", "a", "w", "ArrowRight"]) await page.keyboard.press(key);
  release();
  await atVersion(page, 6);
  assert.deepEqual(await playedMoves(page), ["right", "right", "left", "right"]);
});

test("a reload resumes the game, and so does coming back to play", async () => {
  const page = await site.visit("/play/2048");
  await atVersion(page, 0);
  await playAnyMove(page);
  const address = page.url();
  await page.reload();
  await atVersion(page, 1);
  await page.goto("/play/2048");
  await atVersion(page, 1);
  assert.equal(page.url(), address);
  await page.getByText("Best", { exact: true }).waitFor();
  await site.look(page, "table-playing");
  const { y, height } = await page.locator(".stage").boundingBox();
  assert.ok(y + height <= 800, "the board and its controls fit a laptop");
});

test("help warns once before it takes a game off the unassisted leaderboard", async () => {
  const page = await site.visit("/play/2048");
  await atVersion(page, 0);
  await playAnyMove(page);
  await press(page, "Undo");
  await page.getByRole("dialog").getByText("off the main leaderboard").waitFor();
  await site.look(page, "table-warning");
  await press(page, "Cancel");
  assert.deepEqual((await site.api(gamePath(page))).leaderboards, ["2048-4x4"]);

  await page.keyboard.press("z");
  await press(page, "Continue");
  await atVersion(page, 2);
  await menuSays(page, "leaderboard of games with help");
  await press(page, "Hint");
  await page.getByText(/^Hint: (up|right|down|left)$/).waitFor();
  await site.look(page, "table-hint");

  await fromMenu(page, "Autoplay");
  await page.waitForFunction(() => document.querySelector(".board").dataset.version > 5);
  await press(page, "Stop");
  await page.getByRole("button", { name: "Hint" }).waitFor();
  await fromMenu(page, "Resign");
  await press(page, "Yes, resign");
  await page.locator(".result").getByText("Resigned").waitFor();
  await press(page, "Play again");
  await atVersion(page, 0);
});

test("a solved level shows its rank, and Play opens the next level, not one that was only looked at", async () => {
  const page = await site.visit("/play/sokoban");
  await atVersion(page, 0);
  const { token } = await site.api("/v1/players", {});
  const { moves } = await site.api("/v1/solve", { kind: "sokoban", level: "sokoban-starter/1" }, token);
  for (const move of moves) await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[move]);
  await page.locator(".result").getByText("Rank 1 of 1").waitFor();
  await page.getByRole("link", { name: "Next level" }).waitFor();
  await site.look(page, "table-result");
  await page.goto("/play/sokoban?level=sokoban-starter/5");
  await atVersion(page, 0);
  await page.goto("/play/sokoban");
  await atVersion(page, 0);
  assert.equal((await site.api(gamePath(page))).level.number, 2);

  await fromMenu(page, "Autoplay");
  await press(page, "Continue");
  await page.locator(".result").getByText("unranked: it was played with help").waitFor();
});

test("a link to a level opens it as its pack has it, and the last level says so", async () => {
  const player = await site.api("/v1/players", {});
  const headers = { Authorization: `Bearer ${player.token}` };
  const send = async (method, path, body) => (await fetch(site.url + path, { method, body, headers })).json();
  const pack = await send("POST", "/v1/packs?kind=sokoban&name=Tiny", "######\n#@ $.#\n######");
  const link = `/play/sokoban?level=${pack.id}/1`;
  const page = await site.visitAs(player, link);
  await atVersion(page, 0);
  await page.keyboard.press("d");
  await atVersion(page, 1);
  await page.goto(link);
  await atVersion(page, 1);

  await send("PUT", `/v1/packs/${pack.id}`, "#####\n#@$.#\n#####");
  await page.goto(link);
  await atVersion(page, 0);
  await page.keyboard.press("d");
  await page.getByText("That was the last level of Tiny.").waitFor();
  assert.equal(await page.getByRole("link", { name: "Next level" }).count(), 0);
});

test("refusals are put in players' words", async () => {
  const page = await site.visit("/", { expected: /40[014]|413|422/ });
  await serveSources(page);
  const sentences = await page.evaluate(async () => {
    const [{ call, ensurePlayer }, { explain }] = await Promise.all([import("/assets/source/lib/api.js"),
      import("/assets/source/lib/problem.js")]);
    const refused = (...request) => call(...request).catch(explain);
    const asVisitor = [await refused("GET", "/v1/players/me"), await refused("GET", "/v1/players/me", undefined, { token: "tk_wrong" })];
    await ensurePlayer();
    return [
      ...asVisitor,
      await refused("GET", "/v1/packs/none"),
      await refused("POST", "/v1/games", new Blob(["{"])),
      await refused("POST", "/v1/games", { kind: "2048", colour: "red" }),
      await refused("POST", "/v1/packs?kind=dunslip", new Blob(["levels"])),
      await refused("PATCH", "/v1/players/me", { name: "x".repeat(33) }),
    ];
  });
  for (const sentence of sentences) assert.doesNotMatch(sentence, /\/v1|`|Authorization|column \d|cannot be reached/);
  assert.match(sentences.at(-1), /32/);

  await page.goto("/play/sokoban?level=withdrawn/1");
  await page.getByText("That level is not here.").waitFor();
});

test("a failure to list the levels is shown, and opens no level by guess", async () => {
  const player = await site.api("/v1/players", {});
  const page = await site.visitAs(player, "about:blank", { expected: /500/ });
  await page.route("**/levels?*", (route) => route.fulfill({ status: 500, json: { status: 500, code: "internal", detail: "a fault" } }));
  await page.goto("/play/sokoban");
  await page.getByRole("button", { name: "Try again" }).waitFor();
  assert.deepEqual((await site.api(`/v1/games?player=${player.id}`)).items, []);
  await page.unroute("**/levels?*");
  await press(page, "Try again");
  await atVersion(page, 0);
});

test("a visitor joins a waiting game from its link", async () => {
  const game = await site.api("/v1/games", { kind: "schwarzer-peter", name: "host" });
  const page = await site.visit(`/games/${game.id}`);
  await page.getByLabel("Your name").fill("<b>friend</b>");
  await site.look(page, "table-join");
  await press(page, "Join the game");
  await page.getByRole("button", { name: "Menu" }).or(page.locator(".result")).waitFor();
  assert.deepEqual((await site.api(gamePath(page))).players.map(({ name }) => name), ["host", "<b>friend</b>"]);
});

test("a game without a script is played from its drawing and its legal moves", async () => {
  const { page } = await openCorridor();
  await page.route(page.url(), async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace("data-built-in=\"sokoban\"", "").replace(/sokoban\/board\.\w+\.css/, "plain/board.css");
    await route.fulfill({ response, body });
  });
  await page.reload();
  await press(page, "right");
  await atVersion(page, 1);
  assert.equal(await page.locator(".board pre").textContent(), "##########\n# @    $.#\n##########");
  await site.look(page, "table-plain");
  for (let version = 2; version <= 6; version++) {
    await page.keyboard.press("Enter");
    await atVersion(page, version);
  }
  await page.locator(".result").getByText("Solved!").waitFor();
});
