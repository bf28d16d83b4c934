// What follows a player's game of a round robin: the next one, or the end.

import { ownGames } from "../contests/result.js";
import { redirect } from "../lib/address.js";
import { call, client } from "../lib/api.js";
import { html, pause } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { button } from "../table/parts.js";
import { createShareBox } from "./contest.js";
/** @import { Game } from "../turnkeep/index.js" */

const RESULT_SECONDS = 5;
const ALL_PLAYED = "You have played all your games.";
const CLOSED = "The contest has closed, so no more games begin.";

/** @param {Game} game A finished game, whose last entry says whether the visitor ran out of time. */
async function wasAway({ id, version, you }) {
  const { items: [last] } = await call("GET", `/v1/games/${id}/history?after=${version - 1}&limit=1`);
  return last.by === "timeout" && last.seat === you && last.type !== "abandon";
}

/**
 * Creates the button for the next game, and the line that says what comes next.
 * @param {Game} game
 * @param {string} id The contest's id.
 * @param {{goesOn: boolean, standings: HTMLElement, onError: (error: unknown) => void}} settings With `goesOn`, the next game
 *   follows by itself. The link `standings` becomes the main action when no game is left.
 */
export function createNextGame(game, id, { goesOn, standings, onError }) {
  const status = html("p", { class: "result-next", role: "status" });
  const next = button("Next game", goOn);
  const stay = button("Take a break", stopCounting, { hidden: true });
  let isCounting = false;

  function stopCounting() {
    if (document.activeElement === stay) next.focus();
    [isCounting, stay.hidden, status.textContent] = [false, true, ""];
  }

  /** @param {string} why */
  function end(why) {
    standings.classList.add("primary");
    if (document.activeElement === next) standings.focus();
    next.remove();
    stay.remove();
    status.textContent = why;
    status.after(createShareBox(id));
  }

  async function goOn() {
    stopCounting();
    next.disabled = true;
    try {
      redirect(`/games/${(await client.enterContest(id)).id}`);
    } catch (error) {
      next.disabled = false;
      if (isRefusal(error, "no_deals_left")) end(ALL_PLAYED);
      else if (isRefusal(error, "contest_not_open")) end(CLOSED);
      else onError(error);
    }
  }

  async function begin() {
    const [contest, games] = await Promise.all([client.contest(id), ownGames(id)]);
    const isPlaying = games.some(({ status }) => status === "active");
    if (!isPlaying && games.length >= (contest.games_each ?? Infinity)) return end(ALL_PLAYED);
    if (!isPlaying && contest.status === "closed") return end(CLOSED);
    if (!goesOn) return;
    // Someone who has walked away would otherwise lose all their games on time, one after another.
    if (await wasAway(game)) return void (status.textContent = "Your time ran out, so the next game waits until you ask for it.");
    if (next.disabled) return;
    [isCounting, stay.hidden, status.textContent] = [true, false, `Your next game follows in ${RESULT_SECONDS} seconds.`];
    await pause(RESULT_SECONDS * 1000);
    if (isCounting && !document.hidden) return goOn();
    if (isCounting) stopCounting();
  }

  // Without an answer, the button still serves.
  begin().catch(() => {});
  return { status, ways: [next, stay, standings] };
}
