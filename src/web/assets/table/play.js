// The page of a player who has a seat in an unfinished game.

import { redirect } from "../lib/address.js";
import { explain, follow, Problem } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { createCommands } from "./commands.js";
import { createControls, DIRECTIONS } from "./controls.js";
import { bindGestures } from "./input.js";
import { ANOTHER_TABLE, kind } from "./kind.js";
import { withNotice } from "./notices.js";
import { icon } from "./parts.js";
import { createResult } from "./result.js";
import { script, words } from "./script.js";
import { keepAskingForMatch } from "./seating.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { PersonalBest, standingNote } from "./standing.js";
import { TimeoutNews, wasTimeout } from "./timeouts.js";

/** @typedef {import("../lib/types.js").Game} Game */

/** @param {unknown} error */
function explainRefusal(error) {
  if (!(error instanceof Problem)) return explain(error);
  if (error.code === "version_conflict") return "The game had moved on, so that was not played. Here it is now.";
  // A game's own reason is shown as it was written, since it may begin with a move.
  if (error.code === "illegal_move") return error.message || "That move is not allowed.";
  if (error.code === "game_started") return "The game has just begun.";
  if (error.code === "script_failed") return `The game's rules failed, so nothing has changed. ${explain(error)}`;
  if (error.document.reason === "lost") return `It cannot be won from here. ${words.undo} or restart.`;
  if (error.document.reason === "unknown") return "The solver found no way on in the time that it has.";
  return explain(error);
}

/** @param {Game} first */
export function play(first) {
  const session = new Session(first, {
    onGame: show,
    onConnection: (isUp) => stage.showConnection(isUp),
    onError(error) {
      commands.stopAutoplay();
      stage.say(explainRefusal(error));
    },
  });
  const commands = createCommands(session, {
    onSearch: () => stage.say("Thinking…"),
    onHint: showHint,
    onAutoplay: (isOn) => controls.markAutoplay(isOn),
    onLeft: () => goTo(ANOTHER_TABLE),
  });
  const controls = createControls(commands, () => session.isBusy);
  const { move, moves, undo, addBot, freeSeat } = commands;
  const stage = new Stage(first, { move, moves, undo, addBot, freeSeat });
  const timeoutNews = new TimeoutNews();
  const best = new PersonalBest(showFacts);
  const note = html("p", { class: "stage-note muted" });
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

  function showFacts() {
    stage.showFacts(session.game, best.facts(session.game));
  }

  /** @param {string} [move] */
  function showHint(move) {
    if (!move) return stage.say("The hint was lost on its way. Please ask again.");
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
    if (game.you === null) return reportFreedSeat();
    const news = script.drawsSeats ? "" : timeoutNews.after(game, timedOut);
    const isStuck = kind.isSolo && !kind.hasFreeMoves && game.status === "active" && game.legal_moves.length === 0;
    stage.say(isStuck ? `No move is left. ${kind.hasUndo ? `${words.undo} or restart` : "Start a new game"}.` : news);
    showFacts();
    controls.update(game);
    controls.markHint();
    const standing = html("p", {}, ...standingNote(game));
    // Replacing a link that has not changed would take the focus from it.
    if (standing.textContent !== note.textContent) note.replaceChildren(...standing.childNodes);
    await stage.showBoard(game, events, timedOut);
    if (game.status !== "finished") return;
    const result = createResult(game, { offersReplay: true });
    stage.side.replaceChildren(result);
    result.querySelector("h2")?.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (result.querySelector(".primary"))?.focus();
  }

  async function followOthers() {
    for await (const game of follow(first.id, first.version, { onConnection: stage.showConnection })) {
      // Each move is seen to its end, however soon the next one follows.
      await session.animation;
      session.accept(game, await wasTimeout(session.game, game));
    }
  }

  stage.side.append(controls.element, note);
  bindGestures(stage.surface.element, {
    onSwipe: script.directional ? commands.move : undefined,
    onDoubleTap: script.doubleTapUndoes ? commands.undo : undefined,
  });
  show(first, [], false);
  stage.leaveRoomFor(controls.atHand);
  if (!kind.isSolo) followOthers();
  keepAskingForMatch(session, ({ id }) => goTo(`/games/${id}`));
}
