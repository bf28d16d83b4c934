// A benchmark of how each game's page loads in Chromium over a link with 200 ms round trips, until its last request has ended.
// Usage: node tests/page-loads.js BINARY     Exits 1 if a first visit takes over 7 round trips or 100 kB, or the next over 4.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROUND_TRIP_MS = Number(process.env.ROUND_TRIP_MS ?? 200);
/** The requests that stay open by design: a game's stream, and the wait for turns. */
const ENDLESS = /\/events|[?&]wait=[1-9]/;

/**
 * Opens an address, and waits until the page has asked for nothing for three round trips.
 * @param {import("playwright-core").BrowserContext} context
 * @param {string} url
 */
async function visit(context, url) {
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", { offline: false, latency: ROUND_TRIP_MS, downloadThroughput: -1,
    uploadThroughput: -1 });
  const open = new Set();
  let [first, last, bytes, requests, lastHeard] = [Infinity, 0, 0, 0, Date.now()];
  devtools.on("Network.requestWillBeSent", ({ requestId, request, timestamp }) => {
    if (!ENDLESS.test(request.url)) open.add(requestId);
    [first, lastHeard] = [Math.min(first, timestamp), Date.now()];
  });
  devtools.on("Network.loadingFailed", ({ requestId }) => open.delete(requestId));
  devtools.on("Network.loadingFinished", ({ requestId, timestamp, encodedDataLength }) => {
    if (!open.delete(requestId) || encodedDataLength === 0) return;
    [last, lastHeard, bytes, requests] = [timestamp, Date.now(), bytes + encodedDataLength, requests + 1];
  });
  await page.goto(url);
  await page.locator(".stage, .stage-setup").waitFor();
  while (open.size > 0 || Date.now() - lastHeard < 3 * ROUND_TRIP_MS) await sleep(50);
  await page.close();
  return { trips: ((last - first) * 1000) / ROUND_TRIP_MS, kilobytes: bytes / 1000, requests };
}

const folder = mkdtempSync(join(tmpdir(), "turnkeep-"));
const examples = fileURLToPath(new URL("../examples", import.meta.url));
const flags = ["--database", join(folder, "games.db"), "--games", examples, "--bind", "127.0.0.1:0", "--log-level", "error"];
const server = spawn(process.argv[2], flags, { stdio: ["ignore", "pipe", "inherit"] });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", chromiumSandbox: false });
try {
  let output = "";
  while (!/http:\S+/.test(output)) output += await once(server.stdout, "data");
  const url = output.match(/http:\S+/)?.[0];
  for (const { id } of (await (await fetch(`${url}/v1/kinds`)).json()).items) {
    const context = await browser.newContext();
    const [first, next] = [await visit(context, `${url}/play/${id}`), await visit(context, `${url}/play/${id}`)];
    await context.close();
    const [atFirst, then] = [first, next].map(({ trips, requests, kilobytes }) =>
      `${trips.toFixed(1)} round trips, ${requests} requests, ${kilobytes.toFixed(0)} kB`
    );
    console.log(`${id.padEnd(16)} first visit: ${atFirst}; the next: ${then}`);
    // The browser's own work adds a part of a round trip.
    if (Math.floor(first.trips) > 7 || first.kilobytes > 100 || Math.floor(next.trips) > 4) process.exitCode = 1;
  }
} finally {
  await browser.close();
  server.kill();
  await once(server, "exit");
  rmSync(folder, { recursive: true });
}
