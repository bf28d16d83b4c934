// The visitor's account, on /you and on their own player's page.

import { redirect } from "../lib/address.js";
import { me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { explain } from "../lib/problem.js";
import { explainSignups, hasProvider, isOpenToGuests, signInLink } from "../lib/signups.js";
import { createPushSwitch } from "../turns/push.js";
import { createDataTools } from "./data.js";
import { createDevices } from "./devices.js";
import { createNameForm } from "./name-form.js";
import { refreshProfile } from "./profile.js";
import { createSwitchForm } from "./switching.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Schemas } from "../turnkeep/index.js" */

const panel = /** @type {HTMLElement} */ (document.getElementById("account"));

/** @type {string | undefined} The id of the player whose account is on show. */
let shown;

/** @param {...Child} content */
function card(...content) {
  return html("div", { class: "card stack" }, ...content);
}

function goToOwnPage() {
  redirect(`/players/${me()?.id}`);
}

/**
 * @param {string | null} code
 * @returns {Child[]}
 */
function visitorPanel(code) {
  return [
    card(isOpenToGuests ? createNameForm(null, goToOwnPage) : html("p", {}, explainSignups())),
    card(html("h2", {}, "Played here before?"), hasProvider && html("p", {}, signInLink()),
      html("p", { class: "muted" },
        "Get a link code from “Your devices” on the device where you played, or paste a token that you were given."),
      createSwitchForm(goToOwnPage, code)),
  ];
}

/**
 * @param {Schemas["Account"]} player
 * @param {string} token
 * @param {string | null} code
 * @returns {Child[]}
 */
function playerPanel(player, token, code) {
  const fixedName = player.banned ?
    html("p", { class: "error" }, "You are banned from this site, so you cannot play, and others do not see your name.")
    : player.name_locked && html("p", {}, "Only the people who run this site can change your name.");
  const advice = hasProvider ? " Sign in to keep your results wherever you play." : "";
  return [
    fixedName || createNameForm(player, goToOwnPage),
    html("p", { class: "muted" }, player.signed_in
      ? "You are signed in."
      : `You are a guest. Your results stay with this browser, and any device that you link to it.${advice}`),
    !player.banned && createPushSwitch(),
    createDevices(player, token),
    html("details", { open: code !== null }, html("summary", {}, "Switch to another player"), createSwitchForm(goToOwnPage, code)),
    createDataTools(player),
  ];
}

/** @param {Child[]} content */
function showPanel(content) {
  panel.replaceChildren(html("div", { class: "stack" }, ...content));
  panel.hidden = false;
}

/** @param {URLSearchParams} asked What the address held after its `#`. */
async function show(asked) {
  const owner = panel.dataset.owner;
  if (owner && owner !== me()?.id) return;
  try {
    const player = await refreshProfile();
    const token = me()?.token;
    shown = player?.id;
    if (player && token) showPanel([card(...playerPanel(player, token, asked.get("link")))]);
    else showPanel([asked.has("erased") && html("p", { role: "status" }, "Your player is erased."), ...visitorPanel(asked.get("link"))]);
  } catch (error) {
    showPanel([
      card(html("p", { class: "error", role: "alert" }, explain(error)),
        html("p", {}, html("button", { onclick: () => show(asked) }, "Try again"))),
    ]);
  }
}

/** Reads the address's `#`, and takes it out of the address bar and the history, since it may hold a link code. */
function takeFragment() {
  const asked = new URLSearchParams(location.hash.slice(1));
  history.replaceState(history.state, "", location.pathname + location.search);
  return asked;
}

// Once another tab has switched player, Rename and Erase would hit someone other than the one on show.
for (const event of ["storage", "pageshow"]) addEventListener(event, () => shown && me() && me()?.id !== shown && location.reload());
addEventListener("hashchange", () => /^#(link=|erased)/.test(location.hash) && show(takeFragment()));
show(takeFragment());
