// Being told of one's turn by Web Push: the offer, the service worker, and turning it off.

import assert from "node:assert/strict";
import { test } from "node:test";

import { deliver, shownNotices, stubPushService, tapNotice, usePushService } from "./push.js";
import { press, useSite } from "./site.js";
import { ADMIN_TOKEN, answer, playerOn, seatAll, uploadAs } from "./visitors.js";

const service = await usePushService();
const site = useSite(["--admin-token", ADMIN_TOKEN, ...service.flags]);

const [OFFER, STOP] = ["Tell me when it is my turn", "Stop telling me"];
const button = (page, name) => page.getByRole("button", { name });
const endpointOf = async (page) => (await site.api("/v1/players/me/push", undefined, (await playerOn(page)).token)).endpoint;
const isSubscribed = (page) => page.evaluate(() => "subscription" in localStorage);

/** Opens a new table as its first player, in a browser whose push service is a stub. */
async function openTable(options, { endpoint = service.endpoint, ...settings } = {}) {
  await uploadAs(site, "race", "race");
  const [ada] = await seatAll(site, "race", options);
  const page = await ada.open({ permissions: ["notifications"], ...settings });
  await stubPushService(page.context(), endpoint);
  await Promise.all([page.waitForResponse("**/me/push"), page.reload()]);
  return page;
}

test("a slow table offers notices, the service worker shows one and leads to its game, and one's own page turns them off", async () => {
  const page = await openTable({ turn_seconds: 86_400 });
  const address = page.url();
  const game = address.split("/").at(-1);
  await button(page, OFFER).waitFor();
  await site.look(page, "push-offer");
  await press(page, OFFER);
  await page.getByText("when a turn has waited 2 minutes for you").waitFor();
  assert.equal(await endpointOf(page), service.endpoint);
  await page.reload();
  await button(page, STOP).waitFor();
  await site.look(page, "push-on");
  assert.equal(await page.evaluate(() => navigator.serviceWorker.controller), null);

  await deliver(page, { type: "game.started", game, kind: "race", title: "Race", body: "Your game has begun." });
  await shownNotices(page, "Your game has begun.");
  await deliver(page, { type: "game.turn", game, kind: "race", title: "Race", body: "It is your turn." });
  assert.deepEqual(await shownNotices(page, "It is your turn."), [{ title: "Race", body: "It is your turn.",
    icon: `${site.url}/assets/logo.svg` }]);
  assert.deepEqual(await tapNotice(page), ["focus", address]);

  await page.goto("/you");
  await deliver(page, { type: "game.finished", game, kind: "race", title: "Race", body: "Your game is over." });
  await shownNotices(page, "Your game is over.");
  assert.deepEqual(await tapNotice(page), ["open", address]);
  await site.look(page, "push-account");
  await press(page, STOP);
  await button(page, OFFER).waitFor();
  assert.deepEqual([await endpointOf(page), await isSubscribed(page)], [null, false]);
});

test("there is no offer at a fast table, nor in a browser without Web Push", async () => {
  for (const options of [{ turn_seconds: 120 }, { bank_seconds: 60 }]) {
    const page = await openTable(options);
    await page.waitForTimeout(500);
    assert.equal(await button(page, OFFER).count(), 0);
  }
  const page = await openTable({ bank_seconds: 900 });
  await button(page, OFFER).waitFor();
  await page.addInitScript(() => delete window.PushManager);
  await page.goto("/you");
  await page.getByText("Your devices").waitFor();
  await page.waitForTimeout(500);
  assert.equal(await button(page, OFFER).count(), 0);
});

test("the page says when permission is denied, and when the server refuses the push service", async () => {
  const denied = await openTable({ turn_seconds: 300 }, { permissions: [] });
  await press(denied, OFFER);
  await denied.getByText("This browser blocks the site's notifications.").waitFor();
  await site.look(denied, "push-denied");
  assert.deepEqual([await endpointOf(denied), await isSubscribed(denied)], [null, false]);

  const refused = await openTable({ turn_seconds: 300 }, { endpoint: service.endpoint.replace("https", "http"), expected: /422/ });
  await press(refused, OFFER);
  await refused.getByText("This site does not send to this browser's push service.").waitFor();
  assert.deepEqual([await endpointOf(refused), await isSubscribed(refused)], [null, false]);
});

test("a browser that becomes another player is no longer told of the first one's turns", async () => {
  const page = await openTable({ turn_seconds: 300 });
  await press(page, OFFER);
  await button(page, STOP).waitFor();
  const other = await site.api("/v1/players", {});
  await page.goto(`/you#link=${(await site.api("/v1/players/me/link", {}, other.token)).code}`);
  await answer(page, "Switch");
  await page.waitForURL(`**/players/${other.id}`);
  await page.waitForFunction(() => !("subscription" in localStorage));
  assert.doesNotMatch(await page.title(), /^\(/);
});
