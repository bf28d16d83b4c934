// The visitor's own part of a contest's page: their deals, their result, and how to get in.

import { isSignedIn } from "../account/profile.js";
import { createSwitchForm } from "../account/switching.js";
import { call, me } from "../lib/api.js";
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
  return html("section", { class: "card stack" }, html("h2", {}, "Were you given a link or a token?"),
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

/**
 * The heading and the text on the visitor's games of a round robin, whose cross table has the links.
 * @param {Schemas["OwnDeal"][]} games
 * @param {number} total
 */
function drawPairings(games, total) {
  const active = games.find(({ status }) => status === "active");
  const played = games.length - (active ? 1 : 0);
  return [html("h2", {}, played >= total ? "You have played all your games" : `Your games: ${played} of ${total} played`),
    active && html("p", {}, html("a", { href: `/games/${active.game_id}` }, "One is in play"), ", and its clock is running.")];
}

/**
 * The heading and the links of the visitor's games of a contest of deals.
 * @param {string} id
 * @param {number} deals
 * @param {boolean} isOpen
 * @param {Schemas["OwnDeal"][]} games
 */
function drawOwnDeals(id, deals, isOpen, games) {
  const finished = games.filter((game) => game.status === "finished").length;
  const lost = finished - games.filter((game) => game.counts).length;
  if (deals === 1) {
    return [html("h2", {}, "Your game"),
      html("p", {}, html("a", { class: "button", href: `/games/${games[0].game_id}` }, finished ? "See your replay" : "Go on playing"))];
  }
  return [html("h2", {}, `Your deals: ${finished - lost} of ${deals} finished${lost > 0 ? `, ${lost} over with nothing earned` : ""}`),
    drawDeals(id, deals, isOpen, games)];
}

/** @param {HTMLElement} place */
export async function showProgress(place) {
  const { contest: id = "", status, entry, format } = place.dataset;
  const deals = Number(place.dataset.deals);
  const games = await ownGames(id);
  const text = games.length > 0 ? await shareText(id) : null;
  const total = format === "round_robin" && games.length > 0 ? (await call("GET", `/v1/contests/${id}`)).games_each : null;
  const drawn = JSON.stringify([games, text, total]);
  // Drawing the same again would clear what the visitor is typing or has selected.
  if (place.dataset.drawn === drawn) return;
  place.dataset.drawn = drawn;

  const content = games.length === 0 ?
    status !== "closed" && drawAdmission(entry) :
    html("section", { class: "card stack" }, ...(total ? drawPairings(games, total) : drawOwnDeals(id, deals, status === "open", games)),
      text && createShare(text),
      // Entrants may take turns at one computer.
      entry === "listed" &&
        html("details", {}, html("summary", {}, "Not ", html("bdi", {}, me()?.name), "?"), createSwitchForm(() => location.reload())));
  place.replaceChildren(content || "");
  place.hidden = !content;
}
