// A player's sessions: linking another device, a token for a program, and signing out.

import { visit } from "../lib/address.js";
import { call, setMe } from "../lib/api.js";
import { html, pause } from "../lib/dom.js";
import { serverNow } from "../lib/server-time.js";
import { localTime } from "../lib/words.js";
import { copyable } from "../ui/copy.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome } from "../ui/forms.js";
import { drawQrCode } from "./qr.js";
import { noteSignOut } from "./sign-in-link.js";
import { anotherSession } from "./switching.js";
/** @import { Schemas } from "../turnkeep/index.js" */

const LINK_POLL_MS = 3000;

/** @param {Schemas["LinkCode"]} link */
function drawLink({ code, url, qr }) {
  return html("div", { class: "device-link" }, drawQrCode(qr, "QR code of the link"),
    html("div", { class: "stack" }, html("p", {}, "On the other device, scan this, open the link, or open “You” and type the code."),
      html("p", { class: "link-code" }, `${code.slice(0, 5)}-${code.slice(5)}`), copyable(url, "Copy the link"),
      html("p", { class: "muted" }, "It works once, within 10 minutes. Whoever uses it can play as you.")));
}

/**
 * @param {Schemas["Account"]} player
 * @param {string} token The token of this device's session.
 */
export function createDevices(player, token) {
  const outcome = createOutcome();
  const list = html("ul", { class: "lines", "aria-label": "Devices" });
  const offer = html("div", { class: "stack", hidden: true });
  /** @type {Schemas["Session"][]} */
  let sessions = [];
  /** @type {Schemas["LinkCode"] | undefined} The code whose use is being waited for. */
  let watched;

  /** @param {...Node} content */
  function showOffer(...content) {
    offer.replaceChildren(...content);
    offer.hidden = content.length === 0;
  }

  /** @param {Schemas["Session"]} session */
  function drawSession(session) {
    const since = localTime(session.created_at);
    return html("li", {},
      html("div", {}, session.current ? "This device" : "Another device or a program", html("div", { class: "muted" }, `Since ${since}`)),
      outcome.button("Sign out", () => signOut(session), {
        "aria-label": `Sign out ${session.current ? "this device" : `the device added ${since}`}`,
      }));
  }

  async function load() {
    const { items } = await call("GET", "/v1/players/me/sessions?limit=1000");
    // Drawing the same list again would take the focus from its buttons.
    if (JSON.stringify(items) !== JSON.stringify(sessions)) list.replaceChildren(...items.map(drawSession));
    sessions = items;
  }

  /** @param {Schemas["Session"]} session */
  async function signOut({ id, current }) {
    await load();
    const isLastSession = sessions.length === 1 && !player.signed_in;
    const cost = !current ?
      "That device or program can no longer play as you."
      : isLastSession ?
      "This is your only device. Once it is signed out, you cannot get back to your games, ranks and levels."
      : "This browser forgets you. Your games, ranks and levels stay.";
    if (!(await confirm("Sign out?", cost, "Sign out"))) return;
    await call("DELETE", `/v1/players/me/sessions/${id}`);
    if (!current) return load();
    noteSignOut();
    setMe(null);
    visit("/you");
  }

  async function linkDevice() {
    await load();
    const known = new Set(sessions.map(({ id }) => id));
    const link = await call("POST", "/v1/players/me/link", {});
    showOffer(drawLink(link));
    watchLink(link, known);
  }

  /**
   * Says what becomes of a link code.
   * @param {Schemas["LinkCode"]} link
   * @param {Set<string>} known The ids of the sessions from before the code.
   */
  async function watchLink(link, known) {
    watched = link;
    let wasUsed = false;
    while (serverNow() < Date.parse(link.expires_at)) {
      await pause(LINK_POLL_MS);
      if (!document.hidden) await load().catch(() => {});
      if (watched !== link) return;
      // The other device uses the code to learn whose it is, and signs out again if its owner then declines to switch.
      const isUsed = sessions.some(({ id }) => !known.has(id));
      if (isUsed === wasUsed) continue;
      showOffer();
      outcome.say(isUsed ? "Another device has opened the code." : "The other device is not linked. To try again, ask for a new code.");
      if (wasUsed) return;
      wasUsed = true;
    }
    if (wasUsed) return;
    showOffer();
    outcome.say("The code has run out. Ask for a new one.");
  }

  async function makeToken() {
    watched = undefined;
    showOffer();
    const session = await anotherSession(token);
    showOffer(
      html("p", {},
        "Give this token to a program of yours, or keep it in case this browser forgets you. It is shown once, and whoever has it can play as you."),
      copyable(session.token, "Copy the token"),
    );
    await load();
  }

  /** @param {ToggleEvent} event */
  const ontoggle = ({ newState }) => newState === "open" && load().catch(() => outcome.run(load));
  return html("details", { ontoggle }, html("summary", {}, "Your devices"),
    html("div", { class: "stack" },
      !player.banned &&
        html("div", { class: "row" }, outcome.button("Link another device", linkDevice, { class: "primary" }),
          outcome.button("Make a token", makeToken)), outcome.element, offer, list));
}
