// Web Push without a real push service: a loopback address to subscribe to, and messages that DevTools delivers.

import { once } from "node:events";
import { createServer } from "node:net";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

/** Holds a port that hangs up on everyone. `flags` let the server take a subscription to `endpoint`. */
export async function usePushService() {
  const service = createServer((socket) => socket.destroy());
  await once(service.listen(0, "127.0.0.1"), "listening");
  after(() => service.close());
  const host = `127.0.0.1:${service.address().port}`;
  return { flags: ["--push-hosts", host], endpoint: `https://${host}/browser` };
}

/** Replaces the browser's own calls to its push service, in the pages that it loads from now on. */
export function stubPushService(context, endpoint) {
  return context.addInitScript((endpoint) => {
    if (!window.PushManager) return;
    PushManager.prototype.getSubscription = async () => {
      const stored = JSON.parse(localStorage.getItem("subscription"));
      return stored && { endpoint, toJSON: () => stored, unsubscribe: async () => localStorage.removeItem("subscription") };
    };
    PushManager.prototype.subscribe = function({ applicationServerKey }) {
      // The server's key serves as the browser's, since any point of the curve will do.
      const keys = { p256dh: applicationServerKey, auth: "A".repeat(22) };
      localStorage.setItem("subscription", JSON.stringify({ endpoint, expirationTime: null, keys }));
      return this.getSubscription();
    };
  }, endpoint);
}

/** Hands a push message to the service worker of a page's site. */
export async function deliver(page, message) {
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first))
  );
  await devtools.send("ServiceWorker.enable");
  const { registrationId, scopeURL } = await registered;
  await devtools.send("ServiceWorker.deliverPushMessage", { origin: new URL(scopeURL).origin, registrationId,
    data: JSON.stringify(message) });
  await devtools.detach();
}

/** The notices that the browser shows, once one of them has this `body`. */
export async function shownNotices(page, body) {
  let shown = [];
  for (let tries = 0; tries < 100 && !shown.some((notice) => notice.body === body); tries++) {
    // Chromium forgets a notice that it is asked for while it is still putting it up.
    await sleep(500);
    shown = await page.evaluate(async () => {
      const [registration] = await navigator.serviceWorker.getRegistrations();
      return (await registration.getNotifications()).map(({ title, body, icon }) => ({ title, body, icon }));
    });
  }
  return shown;
}

/** Taps the one notice, and says whether the worker would "open" or "focus" which address. Only a real tap lets it do either. */
export function tapNotice(page) {
  return page.context().serviceWorkers()[0].evaluate(async () => {
    const [notification] = await self.registration.getNotifications();
    return new Promise((resolve) => {
      self.clients.openWindow = async (url) => resolve(["open", url]);
      self.WindowClient.prototype.focus = async function() {
        resolve(["focus", this.url]);
      };
      self.dispatchEvent(Object.assign(new self.NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
    });
  });
}
