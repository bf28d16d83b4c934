// What a visitor without a player is told where they cannot simply start playing.

import { html } from "./dom.js";

export const isOpenToGuests = (document.body.dataset.signups ?? "open") === "open";
export const hasProvider = document.getElementById("sign-in") !== null;

export function signInLink() {
  return html("a", { class: "button primary", href: "/sign-in" }, "Sign in");
}

/** Why there are no guests here, and what to do instead. */
export function explainSignups() {
  return document.body.dataset.signups === "signed-in" && hasProvider
    ? "This site has no guests. Sign in to play."
    : "Sign-ups are closed on this site. To play, you need a token from the people who run it, or a device on which you have played.";
}
