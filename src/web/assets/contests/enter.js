// The buttons that take the visitor to their game of a contest.

import { visit } from "../lib/address.js";
import { call, ensurePlayer, me } from "../lib/api.js";
import { isRefusal } from "../lib/problem.js";
import { hasProvider } from "../lib/signups.js";
import { createOutcome, InputError } from "../ui/forms.js";
import { ownGames } from "./result.js";

/** @type {Record<string, string>} */
const NOT_ENTITLED = {
  listed: "This contest is for listed players only. Open the link that you were given, or use your token on the contest's page.",
  signed_in: `This contest is for players who are signed in${hasProvider ? ", so sign in first" : ""}.`,
};

/**
 * @param {string} id
 * @param {number} [deal] The deal to play. By default, the visitor's unfinished game, or else their next deal.
 */
export async function enter(id, deal) {
  const { entry } = await call("GET", `/v1/contests/${id}`);
  if (entry !== "open" && !me()) throw new InputError(NOT_ENTITLED[entry]);
  // The player comes first, so that asking again after a lost answer finds the same game.
  await ensurePlayer();
  try {
    visit(`/games/${(await call("POST", `/v1/contests/${id}/games`, { deal })).id}`);
  } catch (error) {
    throw isRefusal(error, "forbidden") && entry !== "open" ? new InputError(NOT_ENTITLED[entry]) : error;
  }
}

/** @param {HTMLElement} button */
async function labelByProgress(button) {
  const id = button.dataset.enter ?? "";
  const games = await ownGames(id);
  if (games.length === 0) return;
  const { deals, games_each } = await call("GET", `/v1/contests/${id}`);
  const isPlaying = games.some(({ status }) => status === "active");
  button.hidden = !isPlaying && games.length >= (games_each ?? deals);
  button.textContent = isPlaying ? "Continue" : `Play the next ${games_each ? "game" : "deal"}`;
  button.removeAttribute("aria-label");
}

export function connectPlayButtons() {
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("button[data-enter]"))) {
    const outcome = createOutcome();
    button.parentElement?.after(outcome.element);
    button.addEventListener("click", () => outcome.run(() => enter(button.dataset.enter ?? "")));
    // The page comes with it disabled, so that no press is lost while the scripts load.
    button.removeAttribute("disabled");
    // "Play" leads to the same game, so a failure here is not worth an alert.
    labelByProgress(button).catch(() => {});
  }
}
