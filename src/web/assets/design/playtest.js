// Plays a draft as an unranked game on the game's own board: by hand, or along a solution.

import { client } from "../lib/api.js";
import { html, pause, svg } from "../lib/dom.js";
import { explain } from "../lib/problem.js";
import { counted } from "../lib/words.js";
import { GameSession } from "../turnkeep/index.js";
import { confirm } from "../ui/dialogs.js";
import { bindGestures } from "../ui/input.js";
import { ARROWS } from "./model/spots.js";
/** @import { GameScript } from "../lib/types.js" */
/** @import { Game } from "../turnkeep/index.js" */

const SOLUTION_PACE_MS = 220;
/** @type {Record<string, string | undefined>} */
const KEYS = { ...ARROWS, w: "up", d: "right", s: "down", a: "left" };
const CHEVRONS = { Left: "M15 5l-7 7 7 7", Up: "M5 15l7-7 7 7", Down: "M5 9l7 7 7-7", Right: "M9 5l7 7-7 7" };

/**
 * @param {GameScript} script
 * @param {Game} game A new game of the draft.
 * @param {{solution?: string[], restart: () => void, leave: () => void, onWin: () => void}} extras
 */
export function createPlaytest(script, game, { solution, restart, leave, onWin }) {
  let isOver = false;
  let animation = Promise.resolve();
  const session = new GameSession(client, game, {
    storage: null,
    canPlay: ({ legal_moves }, step) => !isOver && legal_moves.includes(step),
    onGame: (next, events) => (animation = show(game = next, events)),
    onError: (error) => (message.textContent = explain(error)),
  });
  const { play: move, playAll: moves } = session;
  const undo = () => session.enqueue(() => game.can_undo && session.write("undo"));

  const board = script.createBoard(game, solution ? null : { move, moves, undo, addBot() {}, freeSeat() {} });
  const surface = html("div", { class: "stage-surface" }, board.element);
  const facts = html("dl", { class: "facts" });
  const message = html("p", { class: "design-message", role: "status" });
  const title = solution ? "The solution" : "Playtest";
  const undoButton = html("button", { onclick: undo }, script.words?.undo ?? "Undo");
  const arrows = Object.entries(CHEVRONS).map(([name, d]) =>
    html("button", { "aria-label": name, onclick: () => move(name.toLowerCase()) },
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d })))
  );

  const element = html("section", { class: "design-playtest stack", tabindex: -1, "aria-label": title },
    html("div", { class: "row spread" }, html("h2", {}, title), html("button", { class: "primary", onclick: leave }, "Back to editing")),
    facts, surface, message,
    html("div", { class: "row design-controls" }, !solution && script.directional && html("div", { class: "row design-arrows" }, ...arrows),
      !solution && undoButton, html("button", { onclick: askToRestart }, solution ? "Watch again" : "Restart")));

  if (!solution) {
    bindGestures(surface, { onSwipe: script.directional ? move : undefined, onDoubleTap: script.doubleTapUndoes ? undo : undefined });
  }

  async function askToRestart() {
    const isHarmless = solution || game.status === "finished" || game.move_count === 0;
    if (isHarmless || (await confirm("Restart the playtest?", `You lose ${counted(game.move_count, "move")}.`, "Yes, restart"))) restart();
  }

  function progress() {
    if (game.outcome === "won") return `Won in ${counted(game.move_count, "move")}.`;
    if (solution) return `Playing ${counted(solution.length, "move")}…`;
    if (game.legal_moves.length === 0) return "No move is left. Go back a step, or restart.";
    return "Swipe, or use the arrows.";
  }

  /** @type {(game: Game, events: any[]) => Promise<void>} */
  async function show(game, events) {
    facts.replaceChildren(
      ...(script.facts?.(game) ?? []).map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))),
    );
    undoButton.setAttribute("aria-disabled", String(!game.can_undo));
    if (game.outcome === "won") onWin();
    const drawn = board.show(game, events);
    // A player's next move cuts the animation short.
    if (solution) await drawn;
    if (message.textContent !== progress()) message.textContent = progress();
    message.classList.toggle("result", game.status === "finished");
  }

  /** @param {KeyboardEvent} event */
  function pressKey(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input:not([type=radio]), select, dialog *");
    if (isTyping || event.altKey) return;
    const step = script.directional && !event.ctrlKey && !event.metaKey && KEYS[event.key];
    if (event.key === "Escape") leave();
    else if (solution) return;
    else if (step) move(step);
    else if (event.key === "z" || event.key === "Backspace") undo();
    else return;
    event.preventDefault();
  }

  return {
    element,

    /** Starts the playtest. Call it once `element` is in the page. */
    async start() {
      addEventListener("keydown", pressKey);
      element.focus({ preventScroll: true });
      element.scrollIntoView({ block: "nearest" });
      await show(game, []);
      for (const [played, step] of (solution ?? []).entries()) {
        // After a move that failed, the rest would go astray.
        if (isOver || game.move_count !== played) return;
        await pause(SOLUTION_PACE_MS);
        await move(step);
        await animation;
      }
    },

    stop() {
      isOver = true;
      removeEventListener("keydown", pressKey);
      element.remove();
      // If this is lost, the server abandons the game in time.
      session.enqueue(() => client.resign(game).catch(() => {}));
    },
  };
}
