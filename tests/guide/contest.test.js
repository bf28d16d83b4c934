// Runs the contest of docs/contests.md.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";

import { blocksOf, Reader } from "./reader.js";

describe("docs/contests.md", () => {
  const reader = new Reader();
  const linesOf = (/** @type {string} */ name) => readFileSync(join(reader.folder, name), "utf8").trim().split(/\r?\n/);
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
});
