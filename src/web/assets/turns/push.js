// This browser's subscription to Web Push, by which it is told of the visitor's turns while no page is open.

import { sitePath } from "../lib/address.js";
import { client, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { seatHost } from "../lib/frame.js";
import { isRefusal } from "../lib/problem.js";
import { isUnsaved, load, remove, save } from "../lib/storage.js";
import { duration } from "../lib/words.js";
import { createOutcome, InputError } from "../ui/forms.js";

/** The service worker's scope. No page is within it, so the worker sees none of the pages' requests. */
const SCOPE = sitePath("/assets/turns/");
/** The key in the storage of the player for whom this browser has subscribed. */
const OWNER = "push-owner";

const DENIED = "This browser blocks the site's notifications. Allow them in its settings for this site, and try again.";
const NOT_ALLOWED = "Notifications were not allowed, so you will not be told.";
const UNKNOWN_SERVICE = "This site does not send to this browser's push service. Whoever runs the site can allow it.";
const NO_SERVICE = "This browser could not subscribe to notifications. A private window cannot, and some browsers have them turned off.";

/** Whether the browser has Web Push, which plain HTTP has not, and keeps the player as its own, which a seat's frame does not. */
const canPush = () => "serviceWorker" in navigator && "PushManager" in window && "Notification" in window && !isUnsaved("me") && !seatHost;

async function currentSubscription() {
  const registration = await navigator.serviceWorker.getRegistration(SCOPE);
  return registration?.pushManager.getSubscription();
}

async function unsubscribeBrowser() {
  await (await currentSubscription())?.unsubscribe();
  remove(OWNER);
}

/** @param {string} applicationServerKey */
async function subscribeBrowser(applicationServerKey) {
  const registration = await navigator.serviceWorker.register(`${SCOPE}service-worker.js`);
  for (let worker; !registration.active && (worker = registration.installing ?? registration.waiting);) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  // An earlier subscription may be another session's, or for another key.
  await unsubscribeBrowser();
  return registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

async function turnOn() {
  // Browsers ask only as the direct outcome of a press, so this comes before any request.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") throw new InputError(permission === "denied" ? DENIED : NOT_ALLOWED);
  const { public_key, notice_after_seconds } = await client.pushState();
  const subscription = await subscribeBrowser(public_key).catch(() => {
    throw new InputError(NO_SERVICE);
  });
  save(OWNER, me()?.id);
  await client.subscribeToPush(subscription).catch(async (error) => {
    await unsubscribeBrowser();
    throw isRefusal(error, "invalid") ? new InputError(UNKNOWN_SERVICE) : error;
  });
  return notice_after_seconds;
}

async function turnOff() {
  await client.unsubscribeFromPush();
  await unsubscribeBrowser();
}

/** Ends the subscription of a player whom this browser has left, since that player's session may live on. */
export function dropFormerSubscription() {
  const owner = load(OWNER);
  if (owner && owner !== me()?.id && canPush()) unsubscribeBrowser().catch(() => {});
}

/**
 * Creates the button that turns the notices on and off. It stays hidden in a browser that cannot have them.
 * @param {number} [clockSeconds] A table's shortest clock. It stays hidden too if a turn there cannot last until its notice.
 */
export function createPushSwitch(clockSeconds) {
  const outcome = createOutcome();
  const button = outcome.button("", toggle);
  const terms = html("p", { class: "muted" });
  const element = html("div", { class: "stack push-switch", hidden: true }, terms, button, outcome.element);
  /** @type {number | null} While notices are on, the seconds of a turn after which one is sent. */
  let toldAfter = null;

  /** @param {number | null} seconds */
  function show(seconds) {
    toldAfter = seconds;
    button.textContent = seconds === null ? "Tell me when it is my turn" : "Stop telling me";
    const when = seconds ? `a turn has waited ${duration(seconds)} for you` : "it is your turn";
    terms.textContent = `This browser tells you when ${when}, and when a slow game starts or ends.`;
    terms.hidden = seconds === null;
    element.hidden = false;
  }

  async function toggle() {
    show(await (toldAfter === null ? turnOn() : turnOff().then(() => null)));
  }

  async function start() {
    const subscription = await currentSubscription();
    if (!subscription && clockSeconds === undefined) return show(null);
    const { endpoint, notice_after_seconds: seconds } = await client.pushState();
    if ((clockSeconds ?? Infinity) > seconds) show(subscription?.endpoint === endpoint ? seconds : null);
  }

  // The page is whole without the offer.
  if (canPush()) start().catch(() => {});
  return element;
}
