// The visitor's own part of a contest's page: their deals, their result, and how to get in.

import { isSignedIn } from "../account/profile.js";
import { createSwitchForm } from "../account/switching.js";
import { me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { hasProvider, signInLink } from "../lib/signups.js";
import { createOutcome } from "../ui/forms.js";
import { enter } from "./enter.js";
import { ownGames } from "./result.js";
import { createShare, shareText } from "./share.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @param {string | undefined} entry */
function drawAdmission(entry) {
  if (entry === "signed_in" && !isSignedIn()) {
    return html("section", { class: "card stack" }, html("p", {}, "You have to be signed in to take part."),
      hasProvider && html("p", {}, signInLink()));
  }
  if (entry !== "listed") return null;
  const player = me();
  return html("section", { class: "card stack" }, html("h2", {}, "Were you given a token?"),
    player &&
      html("p", {}, "This browser plays as ", html("b", {}, html("bdi", {}, player.name)),
        ". If that is your name on the list, you need nothing more."), createSwitchForm(() => location.reload()));
}

/**
 * A link to each game, and while the contest is open a button for each deal that is left.
 * @param {string} id
 * @param {number} deals
 * @param {boolean} isOpen
 * @param {Schemas["OwnDeal"][]} games
 */
function drawDeals(id, deals, isOpen, games) {
  const outcome = createOutcome();
  const byDeal = new Map(games.map((game) => [game.deal, game]));
  const items = Array.from({ length: deals }, (_, index) => {
    const [deal, game] = [index + 1, byDeal.get(index + 1)];
    if (!game) return isOpen && html("li", {}, outcome.button(String(deal), () => enter(id, deal), { "aria-label": `Play deal ${deal}` }));
    const [mark, words] = game.status === "active" ? ["…", "in play"] : game.counts ? ["✓", "finished"] : ["✗", "over, and earned nothing"];
    return html("li", {},
      html("a", { class: `button ${game.status === "finished" && !game.counts ? "lost" : game.status}`, href: `/games/${game.game_id}`,
        "aria-label": `Deal ${deal}, ${words}` }, `${deal} ${mark}`));
  });
  return html("div", { class: "stack" }, html("ul", { class: "own-deals" }, ...items), outcome.element);
}

/** @param {HTMLElement} place */
export async function showProgress(place) {
  const { contest: id = "", status, entry } = place.dataset;
  const deals = Number(place.dataset.deals);
  const games = await ownGames(id);
  const text = games.length > 0 ? await shareText(id) : null;
  const drawn = JSON.stringify([games, text]);
  // Drawing the same again would clear what the visitor is typing or has selected.
  if (place.dataset.drawn === drawn) return;
  place.dataset.drawn = drawn;

  const finished = games.filter((game) => game.status === "finished").length;
  const lost = finished - games.filter((game) => game.counts).length;
  const content = games.length === 0 ?
    status !== "closed" && drawAdmission(entry) :
    html("section", { class: "card stack" },
      html("h2", {}, deals === 1
        ? "Your game"
        : `Your deals: ${finished - lost} of ${deals} finished${lost > 0 ? `, ${lost} over with nothing earned` : ""}`),
      deals === 1
        ? html("p", {}, html("a", { href: `/games/${games[0].game_id}` }, finished ? "See your replay" : "It is still in play"))
        : drawDeals(id, deals, status === "open", games), text && createShare(text),
      // Entrants may take turns at one computer.
      entry === "listed" &&
        html("details", {}, html("summary", {}, "Not ", html("bdi", {}, me()?.name), "?"), createSwitchForm(() => location.reload())));
  place.replaceChildren(content || "");
  place.hidden = !content;
}
