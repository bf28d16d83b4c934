// How a game ended, and where to go from there.

import { visit } from "../lib/address.js";
import { client } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { hasRetired } from "../lib/unfinished.js";
import { capitalized, counted } from "../lib/words.js";
import { ANOTHER_TABLE, isPairing, kind } from "../table/kind.js";
import { button, createProblemLine } from "../table/parts.js";
import { followRematches } from "../table/seating.js";
import { compare } from "./comparison.js";
import { createShareBox, goToNextDeal, nextDeal } from "./contest.js";
import { describeAbsences } from "./entries.js";
import { createNameOffer } from "./name-offer.js";
import { addressOfLevel, askForOptions, playAfresh } from "./new-game.js";
import { createNextGame } from "./next-game.js";
import { ratingLines } from "./ratings.js";
import { announceRematch } from "./rematch.js";
import { script } from "./script.js";
import { standingNote } from "./standing.js";
/** @import { Game } from "../turnkeep/index.js" */
/** @import { Standing } from "./standing.js" */

/**
 * @param {Game} game
 * @param {number[]} places
 */
function placesHeadline({ players, you }, places) {
  const winners = players.filter(({ seat }) => places[seat] === 1);
  if (winners.length === players.length) return "A draw";
  const losers = players.filter(({ seat }) => places[seat] !== 1);
  if (losers.length === 1 && winners.length > 1) return `${losers[0].seat === you ? "You" : isolated(losers[0].name)} lost`;
  const others = winners.filter(({ seat }) => seat !== you).map(({ name }) => isolated(name));
  const haveYouWon = others.length < winners.length;
  return `${new Intl.ListFormat("en").format(haveYouWon ? ["You", ...others] : others)} won${haveYouWon ? "!" : ""}`;
}

/** @param {Game} game */
function headline(game) {
  const { outcome, you, places } = game;
  if (places) return placesHeadline(game, places);
  if (!kind.isSolo && (outcome === "won" || outcome === "lost")) {
    return `${you === null ? "They" : hasRetired(game) ? "The others" : "You"} ${outcome} together${outcome === "won" ? "!" : ""}`;
  }
  if (isPairing(game)) return game.state === null ? "No game began" : "Game over";
  if (outcome === "won" && kind.hasLevels) return "Solved!";
  if (outcome === "time_up" || (outcome === "abandoned" && game.contest)) return "Time is up";
  if (outcome === "won" || outcome === "overvictory") return you === null ? "Won!" : "You won!";
  if (outcome === "lost" || outcome === "completed" || !outcome) return "Game over";
  return capitalized(outcome.replaceAll("_", " "));
}

/** @param {Game} game */
function createSummary(game) {
  const { score, move_count } = game;
  if (isPairing(game) && game.state === null) return null;
  const moves = counted(move_count, "move");
  const line = html("p", { class: "muted" },
    score === null || kind.hasLevels ? `After ${moves}.` : `${counted(score, "point")} in ${moves}.`);
  // The replay tells the same.
  if (!kind.isSolo && game.state !== null) describeAbsences(game).then((text) => line.append(" ", text), () => {});
  return line;
}

/**
 * @param {Game} game
 * @param {HTMLElement} line
 * @param {Standing | null} [former]
 */
async function showRank(game, line, former) {
  const [board] = game.leaderboards;
  // A contest's rank is of all its deals, and is in the text to share.
  if (game.state === null || game.contest) return;
  if (!board) return line.append(...standingNote(game));
  const player = game.players[game.you ?? 0]?.id;
  const ownRow = `?around=${player}#here`;
  if (!kind.isSolo) {
    const ratings = `${kind.id}.rating`;
    const boards = game.places ? new Set([ratings, board]) : [board];
    for (const id of boards) {
      line.append(
        html("a", { href: `/leaderboards/${id}${game.you === null ? "" : ownRow}` },
          id === ratings ? "See the ratings" : "See the leaderboard"),
      );
    }
    // A rank on the leaderboard would read as a place at this table.
    return line.prepend(...(game.places ? await ratingLines(game) : []));
  }
  const link = line.appendChild(html("a", { href: `/leaderboards/${board}` }, "See the leaderboard"));
  const { lines, isBest, isListed } = await compare(game, former);
  if (isListed) link.href += ownRow;
  line.prepend(...lines);
  if (isBest) line.after(createNameOffer(game));
}

/** @param {Game} game A finished game. One for a single player outside a contest is judged by its leaderboard instead. */
function isWorthAName({ contest, places, you, outcome, score }) {
  if (contest) return Boolean(contest.deal) && (outcome === "won" || (!kind.hasLevels && Boolean(score)));
  return !kind.isSolo && you !== null && (places ? places[you] === 1 : outcome === "won");
}

/** @param {Game} game */
async function playAgain(game) {
  if (kind.isSolo) return playAfresh(game);
  const rematch = await client.rematch((await followRematches(game)).last.id).catch((error) => {
    if (!isRefusal(error, "room_full")) throw error;
  });
  // The others have played on with a bot in the visitor's seat.
  visit(rematch ? `/games/${rematch.id}` : ANOTHER_TABLE);
}

/**
 * A button that leaves the page, and so stays disabled unless that fails.
 * @param {string} label
 * @param {() => Promise<void>} leave
 * @param {(error: unknown) => void} onError
 */
function leavingButton(label, leave, onError) {
  const control = button(label, () => {
    control.disabled = true;
    leave().catch((error) => {
      control.disabled = false;
      onError(error);
    });
  });
  return control;
}

/**
 * @param {string} label
 * @param {string} href
 */
const link = (label, href) => html("a", { class: "button", href }, label);

/**
 * Makes the link to a contest's page, and puts a button for the next deal before it once one is known.
 * @param {Game} game
 * @param {string} contest The contest's id.
 * @param {(error: unknown) => void} onError
 */
function contestActions(game, contest, onError) {
  const page = link("See the contest", `/contests/${contest}`);
  if (game.you === null) return [page];
  // The contest's page has the same button.
  nextDeal(game).then((deal) => {
    if (!deal) return;
    const next = leavingButton("Next deal", () => goToNextDeal(game), onError);
    page.classList.remove("primary");
    next.classList.add("primary");
    page.before(next);
    if (document.activeElement === page) next.focus();
  }, () => {});
  return [page];
}

/**
 * @param {Game} game
 * @param {(error: unknown) => void} onError
 * @returns {HTMLElement[]} The buttons and links to go on with, the main one first.
 */
function nextActions(game, onError) {
  const { level, contest } = game;
  if (contest) return contestActions(game, contest.id, onError);
  if (game.you === null) return [level ? link("Play this level", addressOfLevel(level.id)) : link("Play this game", `/play/${kind.id}`)];
  const another = link("Another table", ANOTHER_TABLE);
  if (game.state === null) return [another];

  const again = leavingButton("Play again", () => playAgain(game), onError);
  if (!kind.isSolo) return [again, another];
  const onward = level?.next ? link("Next level", addressOfLevel(level.next)) : link("More levels", "/packs");
  return [
    ...(game.outcome === "won" && level ? [onward] : []),
    again,
    ...(script.createSetup ? [button("Other options", () => askForOptions(game))] : []),
    ...(level?.pack_name ? [link("All levels", `/packs/${level.pack}`)] : []),
  ];
}

/** @param {Game} game */
function endOfPack({ outcome, level, you, contest }) {
  const isLast = outcome === "won" && you !== null && !contest && level?.pack_name && !level.next;
  return isLast ? html("p", {}, "That was the last level of ", html("bdi", {}, level.pack_name), ".") : null;
}

/**
 * @param {Game} game A finished game.
 * @param {{offersReplay: boolean, goesOn: boolean, former?: Standing | null}} choices With `goesOn`, a round robin's next game follows
 *   by itself. `former` is the player's standing before this game.
 */
export function createResult(game, { offersReplay, goesOn, former }) {
  const rank = html("p", { class: "result-rank" });
  const problem = createProblemLine();
  const { contest } = game;
  const onward = contest && isPairing(game) && game.you !== null &&
    createNextGame(game, contest.id, { goesOn, standings: link("See the standings", `/contests/${contest.id}`), onError: problem.show });
  const rematch = !kind.isSolo && !contest && game.you !== null && game.state !== null &&
    html("p", { class: "result-rematch", role: "status" });
  const ways = onward ? onward.ways : nextActions(game, problem.show);
  ways[0].classList.add("primary");
  if (offersReplay && game.state !== null) ways.push(link("Watch the replay", `/games/${game.id}?version=0`));
  showRank(game, rank, former);
  if (rematch) announceRematch(game, rematch);
  return html("section", { class: "result card stack", "data-outcome": game.outcome, "aria-labelledby": "outcome" },
    html("div", {}, html("h2", { id: "outcome" }, headline(game)), createSummary(game), endOfPack(game)),
    onward ? onward.status : contest ? game.you !== null && createShareBox(contest.id) : rank, isWorthAName(game) && createNameOffer(game),
    rematch, html("div", { class: "result-ways" }, ...ways), problem.element);
}
