// Shows who the visitor is and where it is their turn, on pages that the server renders alike for everyone.

import { markOwnEntries } from "./account/own-entries.js";
import { hasChosenName, isSignedIn, refreshProfile } from "./account/profile.js";
import { connectSignInLinks } from "./account/sign-in-link.js";
import { sitePath } from "./lib/address.js";
import { me } from "./lib/api.js";
import { seatHost } from "./lib/frame.js";
import { showTurnCount } from "./turns/count.js";
import { dropFormerSubscription } from "./turns/push.js";
import { watchTables } from "./turns/watch.js";

function showNavigation() {
  const player = me();
  const link = /** @type {HTMLAnchorElement} */ (document.getElementById("you"));
  link.textContent = player && hasChosenName(player) ? player.name : "You";
  link.href = sitePath(player ? `/players/${player.id}` : "/you");
  document.getElementById("sign-in")?.toggleAttribute("hidden", isSignedIn());
}

for (const event of ["playerchange", "storage", "pageshow"]) addEventListener(event, showNavigation);
// The Back button can restore a page whole, with the results of before the game that was just played.
addEventListener("pageshow", (event) => event.persisted && "snapshot" in document.body.dataset && location.reload());
showNavigation();
document.body.classList.toggle("in-seat", Boolean(seatHost));
addEventListener("playerchange", dropFormerSubscription);
dropFormerSubscription();
showTurnCount(/** @type {Element} */ (document.querySelector(".masthead nav")));
markOwnEntries(document);
connectSignInLinks();
// The name that the browser has kept serves until an answer comes.
const refreshed = refreshProfile().catch(() => {});
// A seat's frame shows no count.
if (!seatHost) refreshed.then(watchTables);
