// The page of a player who has a seat in an unfinished game.

import { redirect } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { explain, isRefusal, problemOf } from "../lib/problem.js";
import { isUnsaved } from "../lib/storage.js";
import { hasRetired } from "../lib/unfinished.js";
import { counted } from "../lib/words.js";
import { showConnection } from "../stage/connection.js";
import { createCapNotice } from "../stage/ratings.js";
import { createResult } from "../stage/result.js";
import { guarded, script, words } from "../stage/script.js";
import { Stage } from "../stage/stage.js";
import { isAssisted, PersonalBest, standingNote } from "../stage/standing.js";
import { app, isPairing, isStuck, kind, offersUndo, wayOut } from "../table/kind.js";
import { askedNotice, withNotice } from "../table/notices.js";
import { authorsNote, icon } from "../table/parts.js";
import { keepAskingForMatch } from "../table/seating.js";
import { describeTimeControl, shortestClock } from "../table/time-control.js";
import { TurnkeepError } from "../turnkeep/index.js";
import { createPushSwitch } from "../turns/push.js";
import { noteShown } from "../turns/standings.js";
import { bindGestures } from "../ui/input.js";
import { createCommands } from "./commands.js";
import { createControls, DIRECTIONS } from "./controls.js";
import { createHeard } from "./heard.js";
import { tellLatest } from "./latest.js";
import { openSession } from "./live.js";
/** @import { Game, Step } from "../turnkeep/index.js" */
/** @import { Predictor } from "../turnkeep/predictor.js" */

const NO_STORAGE = "This browser lets the site store nothing, so the game is yours only until you leave this page.";

/** @param {number} dropped */
export function explainMovedOn(dropped) {
  if (dropped > 1) return `The game had moved on, so your ${counted(dropped, "waiting move")} were dropped.`;
  return `The game had moved on, so ${dropped === 1 ? "your move was not played" : "nothing was done"}.`;
}

/** @param {number} dropped */
function explainDropped(dropped) {
  return dropped > 0 ? ` Your last ${dropped === 1 ? "move was" : `${counted(dropped, "move")} were`} not played.` : "";
}

/** @param {unknown} error */
function explainRefusal(error) {
  // A game's own reason is shown as it was written, since it may begin with a move.
  if (isRefusal(error, "illegal_move")) return error.message || "That move is not allowed.";
  if (isRefusal(error, "unauthorized")) return "This device has been signed out. To play on, sign in again under “You”.";
  const reason = problemOf(error)?.reason;
  if (reason === "lost") return `It cannot be won from here. ${words.undo} or restart.`;
  return reason === "unknown" ? "The solver found no way on in the time that it has." : explain(error);
}

/** @param {Game} game A game with no legal move left, whose player is told what to do. */
function adviceWhenStuck(game) {
  return `No move is left. ${offersUndo(game) ? `${words.undo} or restart` : game.contest ? "Resign to end it" : "Start a new game"}.`;
}

/**
 * @param {Game} first
 * @param {Predictor | undefined} predictor
 * @param {{steps: Step[], dropped: Step[]}} left The steps that an earlier page left waiting.
 */
export function play(first, predictor, left) {
  const { session, animation } = openSession(first, predictor, {
    onGame: show,
    onConnection: showConnection,
    onError: showError,
  });
  const commands = createCommands(session, animation, {
    onSearch: () => stage.say("Thinking…"),
    onHint: showHint,
    onAutoplay: (isOn) => controls.markAutoplay(isOn),
    onLeft: () => goTo(wayOut(first)),
    onDropped: (count) => count > 0 && stage.say(explainDropped(count)),
    onStuck: () => stage.say(adviceWhenStuck(session.game)),
  });
  const heard = createHeard(animation);
  const [move, moves, undo] = [heard.showing(commands.move), heard.showing(commands.moves), heard.showing(commands.undo)];
  const controls = createControls(first, { ...commands, move, undo, redo: heard.showing(commands.redo) }, () => session.backlog > 0);
  const { addBot, freeSeat } = commands;
  const stage = new Stage(first, { move, moves, undo, addBot, freeSeat });
  const showLatest = tellLatest(stage.latest, first);
  const best = new PersonalBest(showFacts);
  const note = html("p", { class: "muted" });
  const terms = html("p", { class: "muted" });
  const watching = html("p", { class: "stage-note muted" }, "You have left this game, and are watching the others play on.");
  const capNotice = createCapNotice(note);
  let isGoing = false;

  /** @param {string} address The page to leave for. Only the first call counts. */
  function goTo(address) {
    if (!isGoing) redirect(address);
    isGoing = true;
  }

  /** Leaves for the notice that the seat was freed, after any request under way, which may be the player's own Leave. */
  async function reportFreedSeat() {
    await session.enqueue(() => {});
    goTo(withNotice(first.id, first.seating === "match" ? "lapsed" : "freed"));
  }

  /** @param {unknown} error */
  function showError(error, dropped = 0) {
    commands.stopAutoplay();
    if (session.confirmed.outcome === "time_up") return stage.say("Time ran out before that reached the server.");
    if (isRefusal(error, "version_conflict")) return stage.say(explainMovedOn(error.problem?.dropped?.length ?? 0));
    // The page goes on with the server's game, and predicts no more.
    if (error instanceof TurnkeepError && error.code === "rules_differ") return stage.say(explainDropped(dropped));
    const isRankKept = isRefusal(error, "no_hint") && session.game.leaderboards.length > 0 && !isAssisted(session.game);
    if (isRankKept) return stage.say(explainRefusal(error), " You got no help, so the game is still ranked.", explainDropped(dropped));
    const isLate = first.contest && !isPairing(first) && isRefusal(error, "game_finished");
    stage.say(isLate ? "The contest has closed, so that move came too late." : explainRefusal(error), explainDropped(dropped),
      isRefusal(error, "script_failed") ? authorsNote(error.message) : "");
  }

  function showFacts() {
    stage.showFacts(session.game, best.facts(session.game));
  }

  /** @param {string | null} [move] */
  function showHint(move) {
    if (!move) return stage.say();
    const direction = DIRECTIONS.find((direction) => direction.move === move);
    controls.markHint(move);
    stage.surface.showHint(move);
    stage.say(
      html("strong", { class: "stage-hint" }, `Hint: ${guarded(() => script.describeMove(move)) || move}`,
        direction && icon(direction.move)),
    );
  }

  /**
   * @param {Game} game
   * @param {any[]} events
   * @param {boolean} timedOut
   */
  async function show(game, events, timedOut) {
    if (!kind.isSolo) noteShown(game);
    // No seat is freed once the game has begun, so then this browser has become another player, or none.
    if (game.you === null) return first.status === "waiting" ? reportFreedSeat() : goTo(`/games/${first.id}`);
    const isConfirmed = game === session.confirmed;
    if (!kind.isSolo && !script.drawsSeats) showLatest(game);
    stage.say(isStuck(game) ? adviceWhenStuck(game) : "");
    watching.hidden = !hasRetired(game);
    terms.textContent = game.status === "active" ? describeTimeControl(game) : "";
    terms.hidden = !terms.textContent;
    showFacts();
    controls.update(game);
    controls.markHint();
    capNotice.update(game);
    const standing = html("p", {}, ...standingNote(game));
    // Replacing a link that has not changed would take the focus from it.
    if (standing.textContent !== note.textContent) note.replaceChildren(...standing.childNodes);
    await stage.showBoard(game, events, timedOut);
    // Only the server's own finish has ranks.
    if (game.status !== "finished" || !isConfirmed) return;
    const result = createResult(game, { offersReplay: true, goesOn: true, former: best.former(game) });
    stage.side.replaceChildren(result);
    const mainAction = () => /** @type {HTMLElement} */ (result.querySelector(".primary"));
    mainAction().focus({ preventScroll: true });
    // Ranks and ratings come later, and push the button down.
    new ResizeObserver(() => mainAction().scrollIntoView({ block: "nearest" })).observe(result);
  }

  if (isUnsaved("me")) app.before(html("p", { class: "stage-caution", role: "alert" }, NO_STORAGE));
  stage.side.append(askedNotice(first) ?? "", controls.element, watching, capNotice.element);
  controls.notes.prepend(note, terms);
  stage.line.append(heard.element);
  heard.watch(stage.surface.element);
  if (!kind.isSolo) stage.side.append(createPushSwitch(shortestClock(first.options)));
  bindGestures(stage.surface.element, {
    onSwipe: script.directional ? move : undefined,
    onDoubleTap: script.doubleTapUndoes && offersUndo(first) ? undo : undefined,
  });
  show(first, [], false);
  stage.leaveRoomFor(controls.element);
  if (left.dropped.length > 0) stage.say(explainMovedOn(left.dropped.length));
  commands.resume(left.steps);
  keepAskingForMatch(session, ({ id }) => goTo(`/games/${id}`));
}
