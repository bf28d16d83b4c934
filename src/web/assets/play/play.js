// The page of a player who has a seat in an unfinished game.

import { redirect } from "../lib/address.js";
import { explain, isRefusal, Problem } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { isUnkept } from "../lib/storage.js";
import { createCommands } from "./commands.js";
import { createControls, DIRECTIONS } from "./controls.js";
import { bindGestures } from "../ui/input.js";
import { ANOTHER_TABLE, app, kind, offersUndo } from "../table/kind.js";
import { followGame } from "./live.js";
import { createSession } from "./local-session.js";
import { withNotice } from "../table/notices.js";
import { authorsNote, icon } from "../table/parts.js";
import { createCapNotice } from "../stage/ratings.js";
import { createResult } from "../stage/result.js";
import { script, words } from "../stage/script.js";
import { keepAskingForMatch } from "../table/seating.js";
import { Stage } from "../stage/stage.js";
import { PersonalBest, standingNote } from "../stage/standing.js";
import { TimeoutNews } from "./timeouts.js";
import { explainDropped, explainMovedOn } from "./waiting-steps.js";

/** @typedef {import("../lib/types.js").Game} Game */

const NO_STORAGE = "This browser lets the site store nothing, so the game is yours only until you leave this page.";

/** @param {unknown} error */
function explainRefusal(error) {
  if (!(error instanceof Problem)) return explain(error);
  // A game's own reason is shown as it was written, since it may begin with a move.
  if (error.code === "illegal_move") return error.message || "That move is not allowed.";
  if (error.code === "unauthorized") return "This device has been signed out. To play on, sign in again under “You”.";
  if (error.document.reason === "lost") return `It cannot be won from here. ${words.undo} or restart.`;
  if (error.document.reason === "unknown") return "The solver found no way on in the time that it has.";
  return explain(error);
}

/** @param {Game} game One with no move left. */
function wayOut(game) {
  if (offersUndo(game)) return `${words.undo} or restart`;
  return game.contest ? "Resign to end it" : "Start a new game";
}

/**
 * @param {Game} first
 * @param {import("./waiting-steps.js").Left} left What an earlier page left waiting.
 */
export function play(first, left) {
  const session = createSession(first, {
    onGame: show,
    onConnection: (isUp, waiting) => stage.showConnection(isUp, waiting),
    onMovedOn(dropped) {
      commands.stopAutoplay();
      stage.say(explainMovedOn(dropped));
    },
    onError: showError,
  });
  const commands = createCommands(session, {
    onSearch: () => stage.say("Thinking…"),
    onHint: showHint,
    onAutoplay: (isOn) => controls.markAutoplay(isOn),
    onLeft: () => goTo(ANOTHER_TABLE),
    onDropped: (count) => count > 0 && stage.say(explainDropped(count)),
  });
  const controls = createControls(first, commands, () => session.isBusy);
  const { move, moves, undo, addBot, freeSeat } = commands;
  const stage = new Stage(first, { move, moves, undo, addBot, freeSeat });
  const timeoutNews = new TimeoutNews();
  const best = new PersonalBest(showFacts);
  const note = html("p", { class: "stage-note muted" });
  const capNotice = createCapNotice(note);
  let isGoing = false;

  /** @param {string} address The first one holds. */
  function goTo(address) {
    if (!isGoing) redirect(address);
    isGoing = true;
  }

  /** Waits for a request under way, since it may be what gave the seat up, and then knows where to go. */
  async function reportFreedSeat() {
    await session.enqueue(() => {});
    goTo(withNotice(first.id, first.seating === "match" ? "lapsed" : "freed"));
  }

  /** @param {unknown} error */
  function showError(error, dropped = 0) {
    commands.stopAutoplay();
    const isLate = first.contest && isRefusal(error, "game_finished");
    stage.say(isLate ? "The contest has closed, so that move came too late." : explainRefusal(error),
      dropped > 0 ? ` ${explainDropped(dropped)}` : "", isRefusal(error, "script_failed") ? authorsNote(error.message) : "");
  }

  function showFacts() {
    stage.showFacts(session.game, best.facts(session.game));
  }

  /** @param {string} [move] */
  function showHint(move) {
    if (!move) return stage.say();
    const direction = DIRECTIONS.find((direction) => direction.move === move);
    controls.markHint(move);
    stage.surface.showHint(move);
    stage.say(html("strong", { class: "stage-hint" }, `Hint: ${move}`, direction && icon(direction.move)));
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   * @param {boolean} timedOut
   */
  async function show(game, events, timedOut) {
    // No seat is freed once the game has begun, so then this browser has become another player, or none.
    if (game.you === null) return first.status === "waiting" ? reportFreedSeat() : goTo(`/games/${first.id}`);
    const news = script.drawsSeats ? "" : timeoutNews.after(game, timedOut);
    const isStuck = kind.isSolo && !kind.hasFreeMoves && game.status === "active" && game.legal_moves.length === 0;
    stage.say(isStuck ? `No move is left. ${wayOut(game)}.` : news);
    showFacts();
    controls.update(game);
    controls.markHint();
    capNotice.update(game);
    const standing = html("p", {}, ...standingNote(game));
    // Replacing a link that has not changed would take the focus from it.
    if (standing.textContent !== note.textContent) note.replaceChildren(...standing.childNodes);
    await stage.showBoard(game, events, timedOut);
    if (game.status !== "finished") return;
    const result = createResult(game, { offersReplay: true });
    stage.side.replaceChildren(result);
    const wayOn = () => /** @type {HTMLElement} */ (result.querySelector(".primary"));
    wayOn().focus({ preventScroll: true });
    // Ranks and ratings come later, and push the button down.
    new ResizeObserver(() => wayOn().scrollIntoView({ block: "nearest" })).observe(result);
  }

  if (isUnkept("me")) app.before(html("p", { class: "stage-caution", role: "alert" }, NO_STORAGE));
  stage.side.append(controls.element, note, capNotice.element);
  bindGestures(stage.surface.element, {
    onSwipe: script.directional ? commands.move : undefined,
    onDoubleTap: script.doubleTapUndoes && offersUndo(first) ? commands.undo : undefined,
  });
  show(first, [], false);
  stage.leaveRoomFor(controls.atHand);
  if (left.dropped > 0) stage.say(explainMovedOn(left.dropped));
  commands.resume(left.steps);
  followGame(session).catch(showError);
  keepAskingForMatch(session, ({ id }) => goTo(`/games/${id}`));
}
