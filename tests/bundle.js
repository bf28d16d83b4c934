// Writes src/web/bundle, which the binary embeds, from the pages' sources. With --check it only compares, and fails if they differ.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const [sources, bundle] = [join(root, "src/web/assets"), join(root, "src/web/bundle")];
const GENERATED = "/* Generated from src/web/assets by `npm run --prefix tests bundle`. Do not edit. */";
const styles = ["account", "admin", "contests", "design", "dev", "packs", "table"].map((name) => `${name}/${name}.css`);

const { outputFiles } = await build({
  absWorkingDir: sources,
  entryPoints: ["site.js", "tools.js", "turns/service-worker.js", "site.css", ...styles, "games/**/board.css", "**/*.svg"],
  outbase: sources,
  outdir: bundle,
  // The pages import the library from where the server has it, which is not where the repository does.
  plugins: [{
    name: "library",
    setup: (build) =>
      build.onResolve({ filter: /\/turnkeep\// }, ({ path }) => ({ path: join(root, "clients/js/turnkeep", path.split("/").pop()) })),
  }],
  loader: { ".svg": "copy" },
  banner: { js: GENERATED, css: GENERATED },
  // The library's tsconfig.json would be read for some of its files and not others, differently on each run.
  tsconfigRaw: {},
  bundle: true,
  format: "esm",
  minify: true,
  charset: "utf8",
  lineLimit: 200,
  write: false,
});

if (process.argv.includes("--check")) {
  const files = readdirSync(bundle, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const isCurrent = files.length === outputFiles.length && outputFiles.every(({ path, text }) => readFileSync(path, "utf8") === text);
  assert.ok(isCurrent, "src/web/bundle is out of date; run `npm run --prefix tests bundle`");
} else {
  rmSync(bundle, { recursive: true, force: true });
  for (const { path, contents } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
}
