// The service worker, which shows a push message and opens its game. It handles no request, and caches nothing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @type {(path: string) => string} The address of a path of the site, which may be served under a path of its own. */
const siteUrl = (path) => new URL(`../..${path}`, worker.location.href).href;

/** @param {string} url A game's page. */
async function openGame(url) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  // A tab with `?version` shows the replay, in which nobody can move.
  const tab = tabs.find((tab) => tab.url.split(/[?#]/)[0] === url && !new URL(tab.url).searchParams.has("version"));
  await (tab ? tab.focus() : worker.clients.openWindow(url));
}

worker.addEventListener("push", (event) => {
  if (!event.data) return;
  const { game, title, body } = event.data.json();
  // A game's newer notice takes the place of its older one.
  const options = { body, tag: game, renotify: true, icon: siteUrl("/assets/logo.svg"), data: siteUrl(`/games/${game}`) };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openGame(event.notification.data));
});
