// Follows a page of the docs as its reader would, in a temporary folder. TURNKEEP names the binary.
//
// ```sh          is run by bash, and keeps its variables for the next block.
// ```sh server   runs on a free port until the next such block; later blocks reach it as localhost:8080.
// ```js, ```ts   is saved as the file that its first line names in a comment, as are ```python and ```html.
// ```diff        changes the file that its first line names.
// ```text        is all that the block before it printed (after a diff: the server). `…` stands for any text.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** @typedef {{ kind: string, code: string, line: number }} Block */

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = resolve(process.env.TURNKEEP ?? join(REPOSITORY, "target/debug/turnkeep"));
const ADDRESS_IN_DOCS = /(?:localhost|127\.0\.0\.1):8080/g;
const PATIENCE_MS = 120_000;

/**
 * @param {string} page A path from the repository's root.
 * @returns {Block[]}
 */
export function blocksOf(page) {
  const text = readFileSync(join(REPOSITORY, page), "utf8");
  return [...text.matchAll(/^ *```(.*)\n([^]*?)^ *```$/gm)].map(({ 1: kind, 2: code, index }) => ({
    kind,
    code,
    line: text.slice(0, index).split("\n").length,
  }));
}

/** @param {string} shown Output as the docs show it. */
function patternOf(shown) {
  const parts = shown.trim().split("…").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^\\s*${parts.join("[^]*?")}\\s*$`);
}

export class Reader {
  folder = mkdtempSync(join(tmpdir(), "turnkeep-"));
  /** @type {NodeJS.ProcessEnv} */
  #variables;
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #server;
  #address = "";
  /** What the last block has printed so far. */
  #printed = "";
  #serverIsPrinting = false;

  constructor() {
    const bin = join(this.folder, ".bin");
    mkdirSync(bin);
    symlinkSync(BINARY, join(bin, "turnkeep"));
    // `npm run` sets npm_config_local_prefix and the like, which would send the page's npm to this package.
    // NODE_TEST_CONTEXT would make the page's `node --test` run nothing.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(TURNKEEP_|NODE_TEST_|npm_config_(local_)?prefix$)/.test(name));
    const PATH = bin + delimiter + process.env.PATH;
    this.#variables = { ...Object.fromEntries(inherited), PATH, npm_config_prefer_offline: "true" };
  }

  /** @param {Block} block */
  async follow({ kind, code }) {
    if (kind === "text") return this.#expect(code);
    this.#printed = "";
    this.#serverIsPrinting = kind === "diff";
    if (kind === "sh") this.#printed = this.run(code);
    else if (kind === "sh server") await this.serve(code);
    else if (["js", "ts", "python", "html"].includes(kind)) this.#save(code);
    else if (kind === "diff") this.#edit(code);
    else assert.fail(`a block of the kind "${kind}" cannot be run`);
  }

  /**
   * Runs commands that must succeed, and gives all that they printed.
   * @param {string} commands
   */
  run(commands) {
    const script = `exec 2>&1\n${commands.replace(ADDRESS_IN_DOCS, this.#address)}\nenv -0 >&3`;
    const { status, stdout, output } = spawnSync("bash", ["-aeuo", "pipefail", "-c", script], {
      cwd: this.folder,
      env: this.#variables,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      encoding: "utf8",
      timeout: PATIENCE_MS,
    });
    assert.equal(status, 0, stdout);
    this.#variables = Object.fromEntries(String(output[3]).split("\0").slice(0, -1).map((pair) => pair.split(/=(.*)/s)));
    return stdout;
  }

  /**
   * Starts a server in place of the one before.
   * @param {string} command
   */
  async serve(command) {
    await this.#stopServer();
    const server = spawn("bash", ["-c", `exec ${command.trim()} --bind 127.0.0.1:0 2>&1`], { cwd: this.folder, env: this.#variables });
    this.#server = server;
    this.#printed = "";
    this.#serverIsPrinting = true;
    server.stdout.setEncoding("utf8").on("data", (text) => this.#serverIsPrinting && (this.#printed += text));
    [, this.#address] = await this.#waitFor(/http:\/\/(127\.0\.0\.1:\d+)/);
  }

  async close() {
    await this.#stopServer();
    rmSync(this.folder, { recursive: true });
  }

  async #stopServer() {
    if (this.#server?.kill()) await once(this.#server, "close");
  }

  /** @param {string} code */
  #save(code) {
    const [, name] = code.match(/^(?:\/\/|#|<!--) (\S+)(?: -->)?\n/) ?? assert.fail("the first line must name the file");
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code.replace(ADDRESS_IN_DOCS, this.#address));
  }

  /** @param {string} diff */
  #edit(diff) {
    const [header, ...lines] = diff.trimEnd().split("\n");
    const without = (/** @type {string} */ sign) => lines.filter((line) => line[0] !== sign).map((line) => line.slice(1)).join("\n");
    const path = join(this.folder, header.replace("--- ", ""));
    const around = readFileSync(path, "utf8").split(without("+"));
    assert.equal(around.length, 2, `${path} must hold this once:\n${without("+")}`);
    writeFileSync(path, around.join(without("-")));
  }

  /** @param {string} shown */
  async #expect(shown) {
    await this.#waitFor(patternOf(shown.replace(ADDRESS_IN_DOCS, this.#address)));
  }

  /** @param {RegExp} pattern */
  async #waitFor(pattern) {
    const deadline = Date.now() + PATIENCE_MS;
    const moreMayCome = () => this.#serverIsPrinting && this.#server?.stdout?.readable && Date.now() < deadline;
    while (!pattern.test(this.#printed) && moreMayCome()) await sleep(20);
    return this.#printed.match(pattern) ?? assert.fail(`expected ${pattern}, but this was printed:\n${this.#printed}`);
  }
}
