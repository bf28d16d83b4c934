// What a player can ask for. Each request is judged when its turn comes, on the position that it then meets.

import { pause } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { goToNextDeal } from "../stage/contest.js";
import { costOfHelp, costOfResigning, costOfRestarting } from "../stage/costs.js";
import { askForOptions, offerNewGame } from "../stage/new-game.js";
import { words } from "../stage/script.js";
import { isAssisted } from "../stage/standing.js";
import { isStuck, kind, offersUndo } from "../table/kind.js";
import { confirm } from "../ui/dialogs.js";
/** @import { Game, GameSession, Step } from "../turnkeep/index.js" */

/** The least time between two moves of autoplay, which keeps it watchable when there is no animation. */
const SHORTEST_AUTOPLAY_STEP_MS = 120;

/**
 * @param {GameSession} session
 * @param {() => Promise<void>} animation Gives the animation of the last move.
 * @param {{onSearch: () => void, onHint: (move?: string | null) => void, onAutoplay: (isOn: boolean) => void, onLeft: () => void,
 *   onDropped: (count: number) => void, onStuck: () => void}} listener
 */
export function createCommands(session, animation, { onSearch, onHint, onAutoplay, onLeft, onDropped, onStuck }) {
  let wasWarned = false;
  /** @type {symbol | null} The id of the current run of autoplay, which tells it from one that was stopped. */
  let autoplayRun = null;
  let searching = new AbortController();

  /** @type {typeof confirm} */
  async function ask(question, consequence, agreement) {
    const isAgreed = await confirm(question, consequence, agreement);
    // A second press of the same key should not ask again.
    if (!isAgreed) onDropped(session.dropWaiting());
    return isAgreed;
  }

  const helpCostsRank = () => !wasWarned && session.game.leaderboards.length > 0 && !isAssisted(session.game);

  /** @param {string} help The name of the help, as on its button. */
  async function mayUse(help) {
    return !helpCostsRank() || (wasWarned = await ask("Play on with help?", costOfHelp(help), "Continue"));
  }

  /** @param {string} help The name of a search, which is not worth a question where no move is left. */
  const maySearch = async (help) => (isStuck(session.game) ? onStuck() : mayUse(help));

  function stopAutoplay() {
    autoplayRun = null;
    searching.abort();
    onAutoplay(false);
  }

  /** @type {<A extends unknown[], R>(queue: (...args: A) => R) => (...args: A) => R} Wraps a method of the session so that it first stops autoplay and any search. */
  const interrupting = (queue) => (...args) => {
    stopAutoplay();
    return queue(...args);
  };
  const enqueue = interrupting(session.enqueue);
  const move = interrupting(session.play);

  /** @type {(route: "hint" | "autoplay", fields?: object) => Promise<Game | void>} Sends a write that the player's next command aborts. */
  async function search(route, fields) {
    if (session.backlog > 1) return;
    const { signal } = (searching = new AbortController());
    return session.write(route, fields, signal).catch((error) => {
      // A search that finds nothing costs nothing, so the next one asks again.
      if (isRefusal(error, "no_hint")) wasWarned = false;
      if (!signal.aborted) throw error;
      return route === "autoplay" ? session.refresh() : undefined;
    });
  }

  const undo = () =>
    enqueue(async () => {
      if (!offersUndo(session.game) || !session.game.can_undo) return;
      if (kind.hasLevels || !kind.isSolo || (await mayUse(words.undo))) await session.write("undo", { count: 1 });
    }, { type: "undo", count: 1 });

  const redo = () => enqueue(() => session.game.can_redo && session.write("redo"), { type: "redo", count: 1 });

  const restart = () =>
    enqueue(async () => {
      if (!session.game.can_undo) return;
      const rank = !kind.hasLevels && helpCostsRank() ? ` ${costOfHelp("It also")}` : "";
      if (await ask("Restart this game?", costOfRestarting(session.game) + rank, "Yes, restart")) {
        await session.write("undo", { count: "all" });
      }
    }, { type: "undo", count: "all" });

  /** @param {symbol} run */
  async function autoplayStep(run) {
    if (run !== autoplayRun) return;
    if (!(await maySearch("Autoplay"))) return stopAutoplay();
    await search("autoplay", { strategy: "best", max_moves: 1 });
    // The wait is outside the queue, so that the player can step in at once.
    Promise.all([animation(), pause(SHORTEST_AUTOPLAY_STEP_MS)])
      .then(() => run === autoplayRun && session.enqueue(() => autoplayStep(run)));
  }

  return {
    stopAutoplay,
    move,
    moves: interrupting(session.playAll),
    undo,
    redo,
    restart,
    /** @param {Step[]} steps The steps that an earlier page left waiting, to queue again. */
    resume(steps) {
      for (const [index, step] of steps.entries()) {
        if (typeof step === "string") move(step);
        // The report is queued, or the moves before it would wipe it away.
        else if (step.type === "plan") return void session.enqueue(() => onDropped(steps.length - index));
        else if (step.type === "redo") redo();
        else if (step.count === "all") restart();
        else undo();
      }
    },
    addBot: () => enqueue(() => session.game.status === "waiting" && session.write("join", { add_bot: true })),
    leave: () => enqueue(() => session.game.status === "waiting" && session.write("leave").then(onLeft)),
    /** @param {number} seat */
    freeSeat(seat) {
      // Seats move up when one is freed, so the number holds only for the version on show.
      const { version } = session.game;
      enqueue(() => session.game.version === version && session.write("leave", { seat }));
    },
    newGame: () => enqueue(() => offerNewGame(session.game)),
    otherOptions: () => enqueue(() => askForOptions(session.game)),
    nextDeal: () => enqueue(() => goToNextDeal(session.game)),
    hint: () => enqueue(async () => {
      if (session.backlog > 1 || !(await maySearch("A hint"))) return;
      onSearch();
      onHint((await search("hint"))?.hint);
    }),
    resign: () => enqueue(async () => {
      if (await ask("Resign this game?", await costOfResigning(session.game), "Yes, resign")) await session.write("resign");
    }),
    autoplay() {
      if (autoplayRun) return stopAutoplay();
      searching.abort();
      const run = (autoplayRun = Symbol());
      onAutoplay(true);
      session.enqueue(() => autoplayStep(run));
    },
  };
}

/** @typedef {ReturnType<typeof createCommands>} Commands */
