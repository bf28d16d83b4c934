// The library as a user gets it: packed here, installed elsewhere, and used as its README shows.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { promisify } from "node:util";

import { inRepository, useServers } from "./servers.js";

const servers = useServers("examples");
const app = join(servers.folder, "app");
const env = { ...process.env, PATH: `${inRepository("tests/node_modules/.bin")}:${process.env.PATH}` };
const examples = [...readFileSync(inRepository("clients/js/README.md"), "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, source]) => source);

async function run(command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd: app, env }).catch((error) =>
    assert.fail(error.message + error.stdout)
  );
  return stdout;
}

before(async () => {
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), "{\"type\": \"module\"}");
  const archive = await run("npm", "pack", "--silent", inRepository("clients/js"));
  await run("npm", "install", "--offline", "--no-audit", archive.trim());
  for (const game of ["flood", "goofspiel"]) cpSync(inRepository(`examples/${game}`), join(app, game), { recursive: true });
});

test("the README's examples run", async () => {
  const printed = await Promise.all(
    examples.map((source) => run(process.execPath, "--input-type=module", "-e", source.replace("http://localhost:8080", servers.url))),
  );
  assert.match(printed.join(""),
    /^1 ada \d+\ngame_finished\nplaces: \[ 2, 1 \]\nfinished: 3\nmoves: 3\nconfirmed: finished\nstill to bid: \[ 0, 2 \]\nseat 2 is in place 3\n$/);
});

test("it has the licence, and a README whose links work on a registry", () => {
  const installed = (file) => readFileSync(join(app, "node_modules/turnkeep", file), "utf8");
  assert.equal(installed("LICENSE"), readFileSync(inRepository("LICENSE"), "utf8"));
  assert.doesNotMatch(installed("README.md"), /\]\((?!#|https:)/);
});

test("its types reach a TypeScript project, and catch mistakes", async () => {
  writeFileSync(join(app, "main.ts"), `${examples[0]}
    import type { Game, Schemas } from "turnkeep";
    const puzzle: Game<Schemas["SokobanState"]> = await client.createGame({ kind: "sokoban" });
    const rows: string[] = puzzle.state.rows;
    // @ts-expect-error: Sokoban has no such field.
    puzzle.state.max_tile;
    // @ts-expect-error: a write takes the game.
    await client.move(puzzle.id, "left");
    // @ts-expect-error: a version is a number.
    const version: string = (await client.game(puzzle.id)).version;
  `);
  assert.equal(await run("tsc", "--strict", "--noEmit", "--target", "es2023", "--module", "nodenext", "--skipDefaultLibCheck", "main.ts"),
    "");
});
