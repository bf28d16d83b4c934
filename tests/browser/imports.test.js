// The scripts' imports, those of types too, form no circle among files or among folders.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { test } from "node:test";

/** Each import among a folder's scripts, as `[importer, imported]`. */
function importsIn(folder) {
  const root = new URL(`../../${folder}/`, import.meta.url);
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".js"));
  return files.flatMap((file) => {
    const found = readFileSync(new URL(file, root), "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g);
    return [...found].map(([, path]) => [file, join(dirname(file), path)]).filter(([, imported]) => files.includes(imported));
  });
}

/** The nodes along one circle of a graph, or undefined if it has none. */
function findCircle(edges) {
  const cleared = new Set();
  function visit(node, trail) {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    cleared.add(node);
    return edges.filter(([from, to]) => from === node && to !== node).map(([, to]) => visit(to, [...trail, node])).find(Boolean);
  }
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

test("a circle is found", () => {
  assert.deepEqual(findCircle([["a", "b"], ["b", "c"], ["c", "c"], ["c", "b"]]), ["b", "c", "b"]);
});

for (const folder of ["src/web/assets", "clients/js/turnkeep"]) {
  test(`${folder} has no circle of files or folders`, () => {
    const edges = importsIn(folder);
    assert.ok(edges.length > 0);
    for (const unitOf of [(file) => file, dirname, (file) => file.split("/")[0]]) {
      assert.deepEqual(findCircle(edges.map((edge) => edge.map(unitOf))), undefined);
    }
  });
}
