// Shows who the visitor is, on pages that the server renders alike for everyone.

import { markOwnEntries } from "./account/own-entries.js";
import { isSignedIn, refreshProfile } from "./account/profile.js";
import { sitePath } from "./lib/address.js";
import { me } from "./lib/api.js";
import { seatHost } from "./lib/frame.js";

function showNavigation() {
  const player = me();
  const link = /** @type {HTMLAnchorElement} */ (document.getElementById("you"));
  link.textContent = player?.name ?? "You";
  link.href = sitePath(player ? `/players/${player.id}` : "/you");
  document.getElementById("sign-in")?.toggleAttribute("hidden", isSignedIn());
}

for (const event of ["playerchange", "storage"]) addEventListener(event, showNavigation);
showNavigation();
document.body.classList.toggle("in-seat", Boolean(seatHost));
markOwnEntries(document);
// The name that the browser has kept serves until an answer comes.
refreshProfile().catch(() => {});
