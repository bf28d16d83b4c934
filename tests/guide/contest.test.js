// Runs the contest and the tournament of docs/contests.md.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";

import { blocksOf, Reader, REPOSITORY } from "./reader.js";

describe("docs/contests.md", () => {
  const reader = new Reader();
  const linesOf = (/** @type {string} */ name) => readFileSync(join(reader.folder, name), "utf8").trim().split(/\r?\n/);
  for (const name of ["clients", "examples"]) symlinkSync(join(REPOSITORY, name), join(reader.folder, name));
  after(() => reader.close());

  for (const block of blocksOf("docs/contests.md")) it(`runs the ${block.kind} block at line ${block.line}`, () => reader.follow(block));

  it("ends in a spreadsheet that adds up each entrant's games, and in a tie", () => {
    const [headings, ...rows] = linesOf("results.csv").map((line) => line.split(","));
    const column = (/** @type {string} */ name) => rows.map((row) => row[headings.indexOf(name)]);
    const games = linesOf("games.ndjson").map((line) => JSON.parse(line));
    const scores = ["Ada", "Bo"].map((name) => games.filter(({ players }) => players[0].name === name).map(({ result }) => result.score));
    assert.deepEqual(scores[0], scores[1]);
    assert.deepEqual(column("deals"), ["2", "2"]);
    assert.deepEqual(column("score"), scores.map(([first, second]) => String(first + second)));
  });

  it("ends in a tournament's table of six games, which does not follow from five", () => {
    const { standings, games, never_begun } = JSON.parse(linesOf("results.json").join(""));
    const points = standings.reduce((/** @type {number} */ sum, /** @type {any} */ { metrics }) => sum + metrics.points, 0);
    assert.deepEqual([standings.length, games.length, never_begun, points], [3, 6, [], 12]);
    const verifying = "turnkeep verify five.ndjson --results results.json --keys keys.json --rules rules.js";
    const refusal = reader.run(`tail -n 5 league.ndjson > five.ndjson; if ${verifying}; then exit 1; fi`);
    assert.ok(refusal.includes(JSON.parse(linesOf("league.ndjson")[0]).id), refusal);
  });
});
