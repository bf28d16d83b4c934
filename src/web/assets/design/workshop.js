// Puts the designer together, and switches between editing the draft and playing it.

import { call, ensurePlayer, explain, Problem } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { canvasHelp, createCanvas } from "./canvas.js";
import { Draft } from "./draft.js";
import { createPublishForm } from "./packs.js";
import { createPalette } from "./palette.js";
import { createPlaytest } from "./playtest.js";
import { createReport, refusal } from "./report.js";
import { createSettings } from "./settings.js";
import { describeVerdict, solve } from "./solver.js";

/** @typedef {import("./types.js").Editor} Editor */

/**
 * @param {Editor} editor
 * @param {Draft} draft
 */
function historyButtons(editor, draft) {
  const undo = html("button", { onclick: () => draft.undo() }, "Undo");
  const redo = html("button", { onclick: () => draft.redo() }, "Redo");
  draft.watch(() => {
    undo.setAttribute("aria-disabled", String(!draft.canUndo));
    redo.setAttribute("aria-disabled", String(!draft.canRedo));
  });
  const startOver = html("button", { onclick: () => draft.change(editor.starter) }, "Start over");
  return html("div", { class: "row" }, undo, redo, startOver);
}

/**
 * @param {{kind: string, editor: Editor, script: import("../lib/types.js").GameScript, hasSolver: boolean}} game
 * @returns {{stage: HTMLElement, cards: HTMLElement[]}}
 */
export function createWorkshop({ kind, editor, script, hasSolver }) {
  const draft = new Draft(kind, editor);
  const palette = createPalette(editor);
  const report = createReport(wordsFor);
  /** @type {ReturnType<typeof createPlaytest> | null} */
  let playtest = null;

  const playButton = html("button", { class: "primary", onclick: () => play() }, "Playtest");
  const solveButton = hasSolver && html("button", { onclick: askSolver }, "Solve");
  const bench = html("div", { class: "stack" },
    palette.element,
    createCanvas(editor, draft, palette),
    html("div", { class: "row spread design-actions" },
      historyButtons(editor, draft), html("div", { class: "row" }, solveButton, playButton)));
  const stage = html("div", { class: "card stack" }, bench, report.element);

  /** @param {unknown} error */
  function wordsFor(error) {
    const isRefusal = error instanceof Problem && error.code === "invalid";
    return (isRefusal && editor.reword(draft.map, error.message)) || explain(error);
  }

  function edit() {
    playtest?.stop();
    playtest = null;
    bench.hidden = false;
  }

  function leave() {
    report.clear();
    edit();
    playButton.focus();
  }

  /** @param {string[]} [solution] */
  function play(solution) {
    report.clear();
    report.run("Setting up the board…", async (signal) => {
      await ensurePlayer();
      const game = await call("POST", "/v1/games", { kind, options: { map: draft.map } }, { signal });
      playtest?.stop();
      playtest = createPlaytest(script, game, { solution, restart: () => play(solution), leave });
      bench.hidden = true;
      bench.after(playtest.element);
      playtest.start();
      return [];
    });
  }

  function askSolver() {
    report.run("The solver is thinking…", async (signal) => {
      const verdict = await solve(kind, draft.map, { shortest: true, signal });
      const [{ status, moves }, words] = [verdict, describeVerdict(verdict)];
      if (status === "unsolvable") return [refusal(words)];
      const watch = moves && html("button", { onclick: () => play(moves) }, "Watch the solution");
      return [html("div", { class: "row spread" }, html("p", {}, words), watch)];
    });
  }

  /** @param {unknown} map */
  async function obstacle(map) {
    const isLost = hasSolver && (await solve(kind, map)).status === "unsolvable";
    return isLost ? "This level cannot be won, so it was not published." : null;
  }

  // A verdict or a playtest is about the map as it was.
  draft.watch(() => {
    report.clear();
    edit();
  });

  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input:not([type=radio])");
    if (playtest || isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) draft.redo();
    else draft.undo();
  });

  const levelCard = html("section", { class: "card stack" },
    html("h2", {}, "Your level"),
    html("p", { class: "muted" }, "Click or drag to place a piece, and again to remove it. ", editor.advice),
    createSettings(editor, draft),
    canvasHelp(editor));
  return { stage, cards: [levelCard, createPublishForm(kind, draft, { obstacle, wordsFor })] };
}
