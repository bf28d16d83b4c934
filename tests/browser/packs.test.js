// Uploading packs, finding one's own, and their owner's tools.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, fill, loseNextAnswer, packsOf, sees } from "./designer.js";
import { atVersion, gameOn, serveSources, useSite } from "./site.js";

const site = useSite();
const AUTHOR = "Ann".repeat(30);
const LEVEL = "#####\n#@$.#\n#####\n";

const chooseFile = (page, name, text) =>
  page.getByLabel("Level file", { exact: true }).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a file is uploaded once, found again, renamed, replaced and withdrawn", async () => {
  const page = await site.visit("/packs", { expected: /status of 422|ERR_FAILED/ });
  await page.getByText("Upload a level file").click();
  await page.getByLabel("Game").last().selectOption("sokoban");
  await chooseFile(page, "huge.txt", "#".repeat((8 << 20) + 1));
  await button(page, "Upload").click();
  await sees(page, "That is too large for one pack");
  await chooseFile(page, "notes.txt", "Only prose");
  await button(page, "Upload").click();
  await sees(page, "No level for this game was found in the file.");
  await chooseFile(page, "levels.xsb", `Collection: Corridors\n\n; Good\n${LEVEL}\n; Crowded\n######\n#@$$.#\n######\n`);
  await button(page, "Upload").dblclick();
  await sees(page, "Published Corridors with 1 level.");
  assert.match(await page.getByRole("list", { name: "Skipped levels" }).textContent(),
    /^Level 2, line 9 \(Crowded\): .*as many boxes as goals/);

  await chooseFile(page, "Back yard.v2.sok", LEVEL);
  await loseNextAnswer(page);
  await button(page, "Upload").click();
  await page.locator(".report .error").waitFor();
  await button(page, "Upload").click();
  await sees(page, "Published Back yard.v2 with 1 level.");
  const [pack, ...others] = await packsOf(site, page);
  assert.deepEqual(others.map(({ name }) => name), ["Corridors"]);
  const link = page.getByRole("region", { name: "Your packs" }).getByRole("link", { name: "Back yard.v2", exact: true });
  await link.waitFor();
  await site.look(page, "packs-upload");

  await link.click();
  await page.getByText("Rename, or replace").click();
  await fill(page, "Pack name", "Yard");
  await fill(page, "Author", AUTHOR);
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "Yard", exact: true }).waitFor();
  await page.getByText("Rename, or replace").click();
  await site.look(page, "pack-owner");
  await chooseFile(page, "more.xsb", `${LEVEL}\n######\n#@ $.#\n######\n`);
  await button(page, "Replace the levels").click();
  await button(page, "Yes, replace").click();
  await page.locator("[data-number=\"2\"]").waitFor();
  const { name, author, level_count } = await site.api(`/v1/packs/${pack.id}`);
  assert.deepEqual([name, author, level_count], ["Yard", AUTHOR, 2]);

  const stranger = await site.visit(`/design/sokoban?pack=${pack.id}`);
  await sees(stranger, "Only the player who published that pack can change it.");
  await stranger.goto(`/packs/${pack.id}`);
  await stranger.locator(".miniature > svg").first().waitFor();
  assert.ok(await stranger.locator("#owner-tools").isHidden());

  await button(page, "Withdraw").click();
  await button(page, "Yes, withdraw").click();
  await page.waitForURL("/packs");
  assert.deepEqual(await packsOf(site, page), others);
});

test("the server's reasons for refusing a file or a level are put in plain words", async () => {
  const { token } = await site.api("/v1/players", {});
  const page = await site.visit("/packs");
  await serveSources(page);
  const explainRefusal = (answer) =>
    page.evaluate(async (answer) => {
      const [{ problemError }, refusals] = await Promise.all([import("/assets/source/turnkeep/error.js"),
        import("/assets/source/packs/refusals.js")]);
      return refusals.explainRefusal(problemError(answer));
    }, answer);
  const callRefusals = (name, argument) =>
    page.evaluate(async ([name, argument]) => (await import("/assets/source/packs/refusals.js"))[name](argument), [name, argument]);
  async function upload(kind, body) {
    await callRefusals("loadFaults", kind);
    return (await fetch(`${site.url}/v1/packs?kind=${kind}`, { method: "POST", body, headers: { Authorization: `Bearer ${token}` } }))
      .json();
  }

  for (const [kind, file, words] of [
    ["dunslip", LEVEL, /^The file cannot be read from line 1 on/],
    ["dunslip", "", /^The file cannot be read from line 1 on/],
    ["dunslip", "{\"levels\": [\n{\"map\": {}}\n{\"map\": {}}]}", /^The file has a mistake on line 3\./],
    ["dunslip", "{\"levels\": [\n{", /^The file breaks off on line 2,/],
    ["dunslip", "{\"title\": \"A\", \"levels\": []}", /^The file has “title” where/],
    ["dunslip", "{\"levels\": 3}", /^No level for this game/],
    ["dunslip", "[]", /^No level for this game/],
    ["sokoban", "<SokobanLevels>\n<Level>\n</Title>", /^The file has a mistake on line 3\./],
    ["sokoban", "<!DOCTYPE a [<!ENTITY b \"c\">]><a/>", /abbreviations/],
    ["sokoban", "```\n[[\"#\"]]\n```", /^The levels start on line 2\./],
    ["sokoban", "\n#####\n#@$. \n#####\n", /^None of .* on line 2, fails because its walls have a gap at column 4 row 2\.$/],
    ["sokoban", `${LEVEL}\n`.repeat(20_001), /^The file has more than 20,000 levels/],
  ]) assert.match(await explainRefusal(await upload(kind, file)), words);

  const room = { width: 3, height: 2, player: [0, 0], exit: [2, 1] };
  const levels = {
    dunslip: [room, [{ ...room, goblins: [[3, 0]] }, "a goblin is off the board, at column 4 row 1"], [{ ...room,
      walls: [{ at: [0, 5], side: "up" }] }, "a wall is off the board, at column 1 row 6"], [{ ...room, pits: [[2, 1]] },
      "a pit and the exit share column 3 row 2"], [{ ...room, player: [1] }, "the place of the player must be two numbers"], [{ ...room,
      width: 101 }, "its width must be from 1 to 100"], [{ ...room, exit: undefined }, "it lacks “exit”"], [{ ...room, dragons: [] },
      "it has “dragons”, which is no part of a level"], [{ ...room, exit_opens: "never" },
      "its “exit_opens” has a value that cannot be used"], [7, "it is not written as a level of this game"]],
    sokoban: [LEVEL, ["", "it is empty"], ["####\n#$.#\n####", "it has no player"], ["######\n#@@$.#\n######",
      "it has 2 players, and needs exactly one"], ["######\n#@$x.#\n######", "its row 2 has “x”, which stands for no square"], [
      "#".repeat(256),
      "it is more than 255 squares wide",
    ]],
  };
  for (const [kind, [good, ...bad]] of Object.entries(levels)) {
    const { skipped } = await upload(kind, JSON.stringify([good, ...bad.map(([map]) => map)]));
    assert.deepEqual(await Promise.all(skipped.map(({ problem }) => callRefusals("levelFault", problem))), bad.map(([, words]) => words));
  }
});

test("after a level is inserted, each number opens its own level, and an open game moves with its level", async () => {
  const player = await site.api("/v1/players", {});
  const [short, long] = [{ map: ["######", "#@ $.#", "######"] }, { map: ["#######", "#@  $.#", "#######"] }];
  const pack = await site.api("/v1/packs?kind=sokoban", { name: "Growing", levels: [short] }, player.token);
  const begun = await site.api("/v1/games", { kind: "sokoban", options: { level: `${pack.id}/1` }, moves: "r" }, player.token);
  await site.api(`/v1/packs/${pack.id}`, { levels: [long, short] }, player.token, "PUT");

  const page = await site.visitAs(player, `/play/sokoban?level=${pack.id}/1`);
  await page.waitForURL("**/games/*");
  assert.deepEqual((await gameOn(page)).options.map, long.map);
  await page.goto(`/play/sokoban?level=${pack.id}/2`);
  await page.waitForURL(`**/games/${begun.id}`);

  await site.api(`/v1/games/${begun.id}/moves`, { move: "right" }, player.token);
  const watcher = await site.visit(`/games/${begun.id}`);
  await watcher.getByRole("link", { name: "Play this level" }).click();
  await atVersion(watcher, 0);
  assert.deepEqual((await gameOn(watcher)).options.map, short.map);
});
