// What a player can ask for. Each request is judged when its turn comes, on the position that it then meets.

import { pause } from "../lib/dom.js";
import { confirm } from "./dialogs.js";
import { canPlay, kind } from "./kind.js";
import { offerNewGame } from "./new-game.js";
import { words } from "./script.js";
import { isAssisted } from "./standing.js";

/** Keeps autoplay watchable when there is no animation to wait for. */
const SHORTEST_AUTOPLAY_STEP_MS = 120;

/** @param {import("../lib/types.js").Game} game */
function costOfResigning({ leaderboards }) {
  if (kind.isSolo) return "This ends the game, and cannot be undone.";
  return `This ends the game for everyone, and puts you last.${leaderboards.length > 0 ? " It counts as a ranked loss." : ""}`;
}

/**
 * @param {import("./session.js").Session} session
 * @param {{onSearch: () => void, onHint: (move?: string) => void, onAutoplay: (isOn: boolean) => void, onLeft: () => void}} listener
 */
export function createCommands(session, { onSearch, onHint, onAutoplay, onLeft }) {
  let wasWarned = false;
  /** @type {symbol | null} Tells this run of autoplay from one that was stopped. */
  let autoplayRun = null;

  /** @param {string} help Its name, as on its button. */
  async function mayUse(help) {
    if (wasWarned || session.game.leaderboards.length === 0 || isAssisted(session.game)) return true;
    const consequence = kind.hasLevels
      ? `${help} takes this game off the leaderboard. You can play the level again later for a rank.`
      : `${help} takes this game off the unassisted leaderboard for good. It is then ranked with assisted games.`;
    wasWarned = await confirm("Play on with help?", consequence, "Continue");
    // A second press of the same key should not ask again.
    if (!wasWarned) session.dropWaiting();
    return wasWarned;
  }

  function stopAutoplay() {
    autoplayRun = null;
    onAutoplay(false);
  }

  /** @param {() => unknown} task */
  function takeOver(task) {
    stopAutoplay();
    return session.enqueue(task);
  }

  /**
   * @param {string} name
   * @param {number | "all"} count
   */
  async function takeBack(name, count) {
    if (session.game.can_undo && (kind.hasLevels || (await mayUse(name)))) await session.write("undo", { count });
  }

  /** @param {symbol} run */
  async function autoplayStep(run) {
    if (run !== autoplayRun) return;
    if (!(await mayUse("Autoplay"))) return stopAutoplay();
    await session.write("autoplay", { strategy: "best", max_moves: 1 });
    // The wait is outside the queue, so that the player can step in at once.
    Promise.all([session.animation, pause(SHORTEST_AUTOPLAY_STEP_MS)])
      .then(() => session.enqueue(() => autoplayStep(run)));
  }

  return {
    stopAutoplay,
    /**
     * @param {string} move
     * @returns {Promise<boolean>} Whether it was played.
     */
    move: (move) => takeOver(() => canPlay(session.game, move) && session.write("moves", { move })).then(Boolean),
    /** @type {import("../lib/types.js").Actions["moves"]} */
    moves: (plan) => takeOver(async () => {
      for (const move of plan(session.game)) {
        if (!canPlay(session.game, move)) return false;
        await session.write("moves", { move });
      }
      return true;
    }).then(Boolean),
    undo: () => takeOver(() => takeBack(words.undo, 1)),
    redo: () => takeOver(() => session.game.can_redo && session.write("redo")),
    restart: () => takeOver(() => takeBack("Restart", "all")),
    addBot: () => takeOver(() => session.game.status === "waiting" && session.write("join", { add_bot: true })),
    leave: () => takeOver(() => session.game.status === "waiting" && session.write("leave").then(onLeft)),
    /** @param {number} seat */
    freeSeat(seat) {
      // Seats move up when one is freed, so the number holds only for the version on show.
      const { version } = session.game;
      takeOver(() => session.game.version === version && session.write("leave", { seat }));
    },
    newGame: () => takeOver(() => offerNewGame(session.game)),
    hint: () => takeOver(async () => {
      if (!(await mayUse("A hint"))) return;
      onSearch();
      onHint((await session.write("hint")).hint);
    }),
    resign: () => takeOver(async () => {
      if (await confirm("Resign this game?", costOfResigning(session.game), "Yes, resign")) await session.write("resign");
    }),
    autoplay() {
      if (autoplayRun) return stopAutoplay();
      const run = (autoplayRun = Symbol());
      onAutoplay(true);
      session.enqueue(() => autoplayStep(run));
    },
  };
}

/** @typedef {ReturnType<typeof createCommands>} Commands */
