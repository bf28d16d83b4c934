// What a browser remembers on its way to the sign-in provider.

import { sitePath } from "../lib/address.js";
import { load, remove, save } from "../lib/storage.js";

/** Has the provider ask who is there at the next sign-in, since it would otherwise let the same person straight back in. */
export function noteSignOut() {
  save("signed-out", true);
}

/** Makes every link to the sign-in remember the page that it is on. */
export function connectSignInLinks() {
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (!link || link.pathname !== sitePath("/sign-in")) return;
    if (load("signed-out")) link.search = "anew";
    // A second attempt starts from the callback's page, and goes back to where the first began.
    if (document.getElementById("signing-in")) return;
    save("sign-in-from", location.pathname.slice(sitePath("/").length - 1) + location.search);
  });
}

/**
 * Forgets a sign-in that is over, and gives the path to go on to.
 * @param {string} playerId
 * @returns {string}
 */
export function endSignIn(playerId) {
  const from = load("sign-in-from");
  ["sign-in-from", "signed-out"].forEach(remove);
  return /^\/(?!\/|you\b|players\/|sign-in)/.test(from ?? "") ? from : `/players/${playerId}`;
}
