// The site behind nginx under a path, set up as docs/hosting.md says. NGINX names that program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { logIn, useProvider } from "./provider.js";
import { deliver, shownNotices, stubPushService, tapNotice, usePushService } from "./push.js";
import { atVersion, press, useSite } from "./site.js";
import { ADMIN_TOKEN, playerOn, playOut } from "./visitors.js";

const DOCS = readFileSync(new URL("../../docs/hosting.md", import.meta.url), "utf8");
const blockOf = (kind) => DOCS.match(new RegExp(`^\`\`\`${kind}\n([^]*?)^\`\`\`$`, "m"))[1];

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${server.address().port}`;
}

// It holds the port for nginx, which cannot pick one itself.
const placeholder = createServer((_, response) => response.end());
const proxyAddress = await listen(placeholder);
const publicUrl = `http://${proxyAddress}/arcade`;
const provider = await useProvider(() => publicUrl);
const pushService = await usePushService();
const site = useSite([...provider.flags, ...pushService.flags, "--public-url", publicUrl, "--trusted-proxy", "127.0.0.1", "--signups",
  "signed-in", "--admin-token", ADMIN_TOKEN]);

const folder = mkdtempSync(join(tmpdir(), "turnkeep-nginx-"));
let nginx;

/** From then on the site's address is the public one, so a request outside the path fails a test. */
async function startProxy() {
  if (nginx) return;
  const temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`).join(" ");
  const locations = blockOf("nginx").replace("http://127.0.0.1:8080", site.url);
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporaryPaths} server { listen ${proxyAddress}; ${locations} } }`);
  await once(placeholder.close(), "close");
  nginx = spawn(process.env.NGINX ?? "/usr/sbin/nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  await once(nginx, "spawn");
  while (!(await fetch(`${publicUrl}/healthz`).catch(() => null))) {
    assert.equal(nginx.exitCode, null);
    await sleep(20);
  }
  site.url = publicUrl;
}

after(async () => {
  placeholder.close();
  if (nginx?.kill()) await once(nginx, "exit");
  rmSync(folder, { recursive: true });
});

test("a visitor signs in and plays, while another watches live", async () => {
  await startProxy();
  assert.equal((await fetch(`${publicUrl}/metrics`)).status, 401);
  const page = await site.visit(`${publicUrl}/`, { alsoFrom: provider.url });
  await page.getByText("This site has no guests").waitFor();
  await logIn(page, "ada@example.org");
  await press(page, "Not now");
  await page.waitForURL(`${publicUrl}/`);
  await page.locator("#you").click();
  await page.getByText("Your devices").click();
  await press(page, "Link another device");
  await page.getByText(`${publicUrl}/you#link=`).waitFor();

  await page.locator(".brand").click();
  await page.getByRole("link", { name: "Play Sokoban" }).click();
  await atVersion(page, 0);
  const watcher = await site.visit(page.url());
  await atVersion(watcher, 0);
  const { legal_moves } = await site.api(`/v1${page.url().slice(publicUrl.length)}`, undefined, (await playerOn(page)).token);
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await atVersion(watcher, 1);

  for (const path of ["/", "/leaderboards", "/packs", "/contests", "/contests/daily-2048", "/design/sokoban", "/admin"]) {
    await page.goto(publicUrl + path);
    const links = await page.locator("a[href]").evaluateAll((links) => links.map(({ href }) => href));
    assert.deepEqual(links.filter((link) => !link.startsWith(`${publicUrl}/`)), [], path);
  }
});

test("another site frames a board, and no other page", async (context) => {
  await startProxy();
  const { token } = await site.api("/v1/players", { name: "Champion" }, ADMIN_TOKEN);
  await playOut(site, await site.api("/v1/games", { kind: "2048" }, token), token);
  const frames = `${blockOf("html").replace("https://game.example", publicUrl)}<iframe src="${publicUrl}/admin"></iframe>`;
  const blog = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end(`<!doctype html><link rel="icon" href="data:,">${frames}`)
  );
  const blogUrl = `http://${await listen(blog)}`;
  context.after(() => blog.close().closeAllConnections());

  const page = await site.visit(blogUrl, { alsoFrom: blogUrl, expected: /frame-ancestors 'none'/ });
  const [board, admin] = page.mainFrame().childFrames();
  await board.getByRole("row", { name: "Champion" }).waitFor();
  assert.equal(await board.getByRole("navigation").count(), 0);
  assert.ok(await board.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(await admin.locator("#admin").count(), 0);
});

test("a notice leads to its game under the path", async () => {
  await startProxy();
  const player = await site.api("/v1/players", { name: "Told" }, ADMIN_TOKEN);
  const page = await site.visitAs(player, `${publicUrl}/`, { permissions: ["notifications"] });
  await stubPushService(page.context(), pushService.endpoint);
  await page.goto(`${publicUrl}/you`);
  await press(page, "Tell me when it is my turn");
  await page.getByRole("button", { name: "Stop telling me" }).waitFor();
  await deliver(page, { game: "one", title: "Race", body: "It is your turn." });
  assert.equal((await shownNotices(page, "It is your turn."))[0].icon, `${publicUrl}/assets/logo.svg`);
  assert.deepEqual(await tapNotice(page), ["open", `${publicUrl}/games/one`]);
});
