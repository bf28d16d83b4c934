// The provider's callback: turns its ID token into a session in this browser.

import { redirect, sitePath } from "../lib/address.js";
import { call, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { explain, isRefusal } from "../lib/problem.js";
import { createNameForm } from "./name-form.js";
import { adopt, hasChosenName, refreshProfile } from "./profile.js";
import { endSignIn } from "./sign-in-link.js";
import { costOfLeaving, endSession } from "./switching.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Schemas } from "../turnkeep/index.js" */

const place = /** @type {HTMLElement} */ (document.getElementById("signing-in"));
const { idToken, playerId, playerName } = place.dataset;

/** @param {...Child} content */
function show(...content) {
  place.replaceChildren(html("div", { class: "card stack" }, ...content));
}

/** @param {Schemas["Account"]} player */
function goOn(player) {
  const leave = () => redirect(endSignIn(player.id));
  if (hasChosenName(player) || player.name_locked || player.banned) return leave();
  show(html("h2", {}, "You are signed in"), createNameForm(player, leave), html("p", {}, html("button", { onclick: leave }, "Not now")));
  place.querySelector("input")?.focus();
}

/** @param {string | null} guestToken The token of the guest whom a new identity is attached to. */
async function signIn(guestToken) {
  const { player, token } = await call("POST", "/v1/sessions", { id_token: idToken }, { token: guestToken });
  // A browser that stays the same player keeps its session, or it would be listed as two devices.
  const kept = me()?.id === player.id ? me()?.token : undefined;
  adopt({ player, token: kept ?? token });
  if (kept) await endSession(token).catch(() => {});
  goOn(player);
}

/**
 * @param {Schemas["Account"]} current
 * @param {string | null} cost
 */
function askToSwitch(current, cost) {
  const name = html("bdi", {}, playerName ?? "a new player");
  show(
    html("h2", {}, playerId ? "This account has a player already" : "This account has no player yet"),
    html("p", {}, "Signing in makes you ", html("b", {}, name), "."),
    html("p", {}, cost ?? "The player that this browser has is not merged with it, and has no games or levels to lose."),
    html("div", { class: "row" }, html("button", { class: "primary", onclick: () => attempt(() => signIn(null)) }, "Sign in"),
      html("a", { class: "button", href: `/players/${current.id}` }, html("span", {}, "Stay ", html("bdi", {}, current.name)))),
  );
}

async function begin() {
  const current = await refreshProfile();
  if (!current || current.id === playerId) await signIn(null);
  else if (!playerId && !current.signed_in) await signIn(me()?.token ?? null);
  else askToSwitch(current, await costOfLeaving(current));
}

/** @param {unknown} error */
function showFailure(error) {
  const isExpired = isRefusal(error, "unauthorized");
  show(
    html("p", { class: "error", role: "alert" }, isExpired ? "This sign-in has run out." : explain(error)),
    html("div", { class: "row" },
      isExpired
        ? html("a", { class: "button primary", href: "/sign-in" }, "Sign in again")
        : html("button", { class: "primary", onclick: () => attempt(begin) }, "Try again"),
      html("a", { class: "button", href: "/" }, "All games")),
  );
}

/** @param {() => Promise<void>} step */
function attempt(step) {
  show(html("p", { role: "status" }, "Signing you in…"));
  step().catch(showFailure);
}

// The address holds the provider's code, and a reload of it would be refused.
history.replaceState(history.state, "", sitePath("/you"));
delete place.dataset.idToken;
attempt(begin);
