// A server on a database of its own, and the faulty proxy in front of it. TURNKEEP names the binary.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "../../../clients/js/turnkeep/index.js";

export const ADMIN = "the-admin-of-these-tests";

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Runs a task for each number below `count`, 16 at a time. A failure waits for the others, which would retry for ever once the server is gone. */
export async function forEachNumber(count, task) {
  const failures = [];
  let next = 0;
  await Promise.all(Array.from({ length: 16 }, async () => {
    while (next < count && failures.length === 0) await task(next++).catch((error) => failures.push(error));
  }));
  if (failures.length > 0) throw failures[0];
}

/** Call it once in a test file. A test fails if a fault that it asked for has not happened. */
export function useServers(games = "tests/clients/games") {
  const processes = [];
  const servers = { folder: mkdtempSync(join(tmpdir(), "turnkeep-")) };

  async function start(command, args) {
    const child = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
    processes.push(child);
    return String(await once(child.stdout, "data")).match(/http:\S+/)[0];
  }

  servers.fail = (...faults) => fetch(new URL("/faults", servers.proxyUrl), { method: "PUT", body: JSON.stringify(faults) });

  /** A new player: `client` goes through the proxy, and `direct` is their second device. */
  servers.player = async (options) => {
    const direct = new Client(servers.url);
    const { id, token } = await direct.createPlayer();
    return { id, direct, client: new Client(`${servers.proxyUrl}/`, { token, firstDelayMs: 1, ...options }) };
  };

  before(async () => {
    servers.url = await start(process.env.TURNKEEP ?? inRepository("target/debug/turnkeep"), [
      "--bind",
      "127.0.0.1:0",
      "--database",
      join(servers.folder, "games.db"),
      "--games",
      inRepository(games),
      "--assists",
      "all",
      "--rate-limit",
      "0",
      "--log-level",
      "error",
      "--admin-token",
      ADMIN,
    ]);
    servers.proxyUrl = await start(process.execPath, [inRepository("tests/clients/proxy.js"), servers.url]);
  });

  afterEach(async () => {
    const left = await (await fetch(new URL("/faults", servers.proxyUrl))).json();
    await servers.fail();
    assert.deepEqual(left, []);
  });

  after(async () => {
    await Promise.all(processes.map((child) => child.kill("SIGKILL") && once(child, "exit")));
    rmSync(servers.folder, { recursive: true });
  });

  return servers;
}
