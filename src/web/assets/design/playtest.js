// Plays a draft as an unranked game on the game's own board: by hand, or along a solution.

import { call, explain, Problem } from "../lib/api.js";
import { html, pause, svg } from "../lib/dom.js";
import { counted } from "./report.js";
import { ARROWS } from "./spots.js";

/** @typedef {import("../lib/types.js").Game} Game */

const SOLUTION_PACE_MS = 220;
/** @type {Record<string, string | undefined>} */
const KEYS = { ...ARROWS, w: "up", d: "right", s: "down", a: "left" };
const CHEVRONS = { Left: "M15 5l-7 7 7 7", Up: "M5 15l7-7 7 7", Down: "M5 9l7 7 7-7", Right: "M9 5l7 7-7 7" };

/**
 * @param {import("../lib/types.js").GameScript} script
 * @param {Game} game A new game of the draft.
 * @param {{solution?: string[], restart: () => void, leave: () => void}} extras
 */
export function createPlaytest(script, game, { solution, restart, leave }) {
  let queue = Promise.resolve(false);
  let waiting = 0;
  let isOver = false;

  const move = (/** @type {string} */ step) => enqueue("moves", step);
  const undo = () => enqueue("undo");
  const board = script.createBoard(game, solution ? null : { move, moves: async () => false, undo, addBot() {}, freeSeat() {} });
  const facts = html("dl", { class: "facts" });
  const message = html("p", { class: "design-message", role: "status" });
  const title = solution ? "The solution" : "Playtest";
  const undoButton = html("button", { onclick: undo }, script.words?.undo ?? "Undo");
  const arrows = Object.entries(CHEVRONS).map(([name, d]) =>
    html("button", { "aria-label": name, onclick: () => move(name.toLowerCase()) },
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }))));

  const element = html("section", { class: "design-playtest stack", tabindex: -1, "aria-label": title },
    html("div", { class: "row spread" },
      html("h2", {}, title), html("button", { class: "primary", onclick: leave }, "Back to editing")),
    facts, board.element, message,
    html("div", { class: "row design-controls" },
      !solution && script.directional && html("div", { class: "row design-arrows" }, ...arrows),
      !solution && undoButton,
      html("button", { onclick: restart }, solution ? "Watch again" : "Restart")));

  function progress() {
    if (game.outcome === "won") return `Won in ${counted(game.move_count, "move")}.`;
    if (solution) return `Playing ${counted(solution.length, "move")}…`;
    if (game.legal_moves.length === 0) return "No move is left. Go back a step, or restart.";
    return "Play with the arrow keys or the buttons.";
  }

  /** @param {any[]} events */
  async function show(events) {
    facts.replaceChildren(...(script.facts?.(game) ?? []).map(([label, value]) =>
      html("div", {}, html("dt", {}, label), html("dd", {}, value))));
    undoButton.setAttribute("aria-disabled", String(!game.can_undo));
    const drawn = board.show(game, events);
    // Keys that are already waiting cut the animation short.
    if (waiting <= 1) await drawn;
    if (message.textContent !== progress()) message.textContent = progress();
    message.classList.toggle("result", game.status === "finished");
  }

  /**
   * Writes take turns, so that quick keys are played in order.
   * @param {"moves" | "undo"} route
   * @param {string} [step]
   */
  function enqueue(route, step) {
    waiting += 1;
    queue = queue.then(() => write(route, step)).finally(() => (waiting -= 1));
    return queue;
  }

  /**
   * @param {"moves" | "undo"} route
   * @param {string} [step]
   * @returns {Promise<boolean>} Whether the game moved on.
   */
  async function write(route, step) {
    if (isOver || game.status !== "active" || !(step ? game.legal_moves.includes(step) : game.can_undo)) return false;
    try {
      game = await call("POST", `/v1/games/${game.id}/${route}`, { move: step, version: game.version });
    } catch (error) {
      if (!(error instanceof Problem && error.code === "version_conflict")) {
        message.textContent = explain(error);
        return false;
      }
      game = error.document.game;
    }
    await show(game.events ?? []);
    return true;
  }

  /** @param {KeyboardEvent} event */
  function pressKey(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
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

    /** Call it once `element` is in the page. */
    async start() {
      addEventListener("keydown", pressKey);
      element.focus();
      await show([]);
      for (const [played, step] of (solution ?? []).entries()) {
        // After a move that failed, the rest would go astray.
        if (isOver || game.move_count !== played) return;
        await pause(SOLUTION_PACE_MS);
        await move(step);
      }
    },

    stop() {
      isOver = true;
      removeEventListener("keydown", pressKey);
      element.remove();
    },
  };
}
