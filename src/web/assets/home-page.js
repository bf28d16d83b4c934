// The home page: the visitor's own unfinished games above all else, and where they stand in today's challenges.

import { startCountdowns } from "./contests/countdown.js";
import { connectPlayButtons } from "./contests/enter.js";
import { describeResult } from "./contests/result.js";
import { call, me } from "./lib/api.js";
import { html } from "./lib/dom.js";
import { explainSignups, hasProvider, isOpenToGuests, signInLink } from "./lib/signups.js";
import { keepYourGames } from "./turns/your-games.js";

/** @param {HTMLElement} place */
function showHowToJoin(place) {
  place.replaceChildren(
    html("section", { class: "card stack" }, html("p", {}, explainSignups()),
      html("p", { class: "row" }, hasProvider && signInLink(), html("a", { class: "button", href: "/you" }, "Use a link code or token"))),
  );
  place.hidden = false;
}

/** @param {HTMLElement} place */
async function showOwnResult(place) {
  const result = await describeResult(await call("GET", `/v1/contests/${place.dataset.ownResult}`));
  place.textContent = result && `You: ${result}`;
}

const yourGames = /** @type {HTMLElement} */ (document.getElementById("your-games"));
const ownResults = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-own-result]")]);

startCountdowns();
connectPlayButtons();
keepYourGames(yourGames, () => (isOpenToGuests ? (yourGames.hidden = true) : showHowToJoin(yourGames)));
// The page is whole without these, so a failure is not worth an alert.
if (me()) Promise.allSettled(ownResults.map(showOwnResult));
