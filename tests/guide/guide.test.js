// Keeps the pages on games in JavaScript true to the binary.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { buildSync } from "esbuild";
import ts from "typescript";

import { blocksOf, Reader, REPOSITORY } from "./reader.js";

const TYPES = join(REPOSITORY, "src/cli/template/turnkeep.d.ts");

/**
 * Adds a test for each code block of a page, in order.
 * @param {Reader} reader
 * @param {string} page
 */
function follow(reader, page) {
  const blocks = blocksOf(page);
  assert.notEqual(blocks.length, 0);
  for (const block of blocks) it(`runs the ${block.kind} block at line ${block.line}`, () => reader.follow(block));
}

/**
 * What TypeScript finds wrong with a game's file in strict mode.
 * @param {string} file
 */
function typeErrors(file) {
  copyFileSync(TYPES, join(file, "../turnkeep.d.ts"));
  const options = { strict: true, allowJs: true, checkJs: true, target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.Preserve };
  const program = ts.createProgram([file], { ...options, noEmit: true, types: [], skipDefaultLibCheck: true });
  return ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

/**
 * Starts a game, and gives it as its first player sees it.
 * @param {Reader} reader
 * @param {object} request
 */
function create(reader, request) {
  return JSON.parse(reader.run(`curl -s --fail-with-body localhost:8080/v1/games -d '${JSON.stringify(request)}'`));
}

describe("docs/add-a-game.md", () => {
  const reader = new Reader();
  const path = (/** @type {string} */ name) => join(reader.folder, name);
  after(() => reader.close());

  // The page's `npm install` names no versions, so it takes these.
  before(() => {
    const pinned = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).devDependencies;
    const dependencies = Object.fromEntries(["chess.js", "esbuild", "typescript"].map((name) => [name, pinned[name]]));
    writeFileSync(path("package.json"), JSON.stringify({ dependencies }));
  });

  follow(reader, "docs/add-a-game.md");

  it("has games that fit the types", () => {
    for (const file of ["knight/rules.js", "pig/rules.js", "matches/rules.js"]) assert.deepEqual(typeErrors(path(file)), [], file);
  });

  it("has types that catch a wrong field, state or result", () => {
    const rules = readFileSync(path("knight/rules.js"), "utf8");
    for (const [right, wrong] of [["legalMoves", "legalmoves"], ["jumps -=", "jump -="], ["won:", "win:"]]) {
      writeFileSync(path("knight/wrong.js"), rules.replace(right, wrong));
      assert.notDeepEqual(typeErrors(path("knight/wrong.js")), [], wrong);
    }
  });

  it("ports a game that boardgame.io plays alike", async () => {
    const contents = `export { Client } from "boardgame.io/client"; export { Matches } from "./matches/original.js";
      export { default as port } from "./matches/rules.js";`;
    const nodePaths = [join(REPOSITORY, "tests/node_modules")];
    buildSync({ stdin: { contents, resolveDir: reader.folder }, nodePaths, bundle: true, platform: "node", outfile: path("both.cjs") });
    const { Client, Matches, port } = createRequire(import.meta.url)(path("both.cjs"));

    for (const counts of [[3, 3, 3, 3, 1], [1, 2, 3, 3, 2, 2]]) {
      const client = Client({ game: Matches, debug: false });
      const state = port.start();
      for (const count of counts) {
        assert.equal(port.turn(state), Number(client.getState().ctx.currentPlayer));
        client.moves.take(count);
        port.play(state, `take:${count}`);
        assert.equal(state.left, client.getState().G.left);
      }
      assert.deepEqual(port.result(state), { winners: [Number(client.getState().ctx.gameover.winner)] });
    }
  });
});

describe("docs/scripts.md", () => {
  const reader = new Reader();
  after(() => reader.close());

  follow(reader, "docs/scripts.md");

  for (const game of ["dice", "odds"]) {
    it(`has a game, ${game}, that fits the types and passes the check`, () => {
      assert.deepEqual(typeErrors(join(reader.folder, game, "rules.js")), []);
      reader.run(`turnkeep check ${game}`);
    });
  }

  it("names the leaderboards of dice", async () => {
    await reader.serve("turnkeep serve --games dice");
    const ranking = (/** @type {object} */ request) => {
      const { leaderboards, unranked } = create(reader, { kind: "dice", ...request });
      return unranked ?? leaderboards.join();
    };
    assert.equal(ranking({}), "dice.6.spring");
    assert.equal(ranking({ options: { sides: 12 } }), "dice.12.spring");
    assert.equal(ranking({ options: { goal: 10 } }), "custom_rules");
    assert.equal(ranking({ seed: "chosen" }), "chosen_seed");

    const { id, token } = create(reader, { kind: "dice", moves: "roll" });
    const undone = reader.run(`curl -s -X POST localhost:8080/v1/games/${id}/undo -H 'Authorization: Bearer ${token}'`);
    assert.deepEqual(JSON.parse(undone).leaderboards, ["dice.6.spring.assisted"]);
  });
});
