// Switches between drawing the current level and playing it.

import { call, ensurePlayer } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { createReport, refusal } from "../packs/report.js";
import { confirm } from "../ui/dialogs.js";
import { createCanvas } from "./canvas.js";
import { isEqual } from "./model/draft.js";
import { levelName } from "./model/published.js";
import { describeVerdict } from "./model/solver.js";
import { createPalette } from "./palette.js";
import { createPlaytest } from "./playtest.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { DesignContext } from "./model/context.js" */

/** @param {DesignContext} context */
function historyButtons({ editor, draft }) {
  async function reset() {
    if (isEqual(draft.map, editor.starter)) return;
    const name = levelName(draft.content, draft.level);
    const loss = `All that you drew on ${name} gives way to the first map. Undo brings it back until you leave the page.`;
    if (await confirm("Start this level over?", loss, "Yes, start over")) draft.change(editor.starter);
  }

  const undo = html("button", { onclick: () => draft.undo() }, "Undo");
  const redo = html("button", { onclick: () => draft.redo() }, "Redo");
  const startOver = html("button", { onclick: reset }, "Start over");
  draft.watch(() => {
    undo.ariaDisabled = String(!draft.canUndo);
    redo.ariaDisabled = String(!draft.canRedo);
    startOver.ariaDisabled = String(isEqual(draft.map, editor.starter));
  });
  return html("div", { class: "row" }, undo, redo, startOver);
}

/** @param {DesignContext} context */
export function createLevelEditor(context) {
  const { kind, editor, script, draft, solver } = context;
  const palette = createPalette(editor);
  const report = createReport();
  /** @type {ReturnType<typeof createPlaytest> | null} */
  let playtest = null;

  const playButton = html("button", { class: "primary", onclick: () => play() }, "Playtest");
  const solveButton = solver.exists && html("button", { onclick: askSolver }, "Solve");
  const tools = html("div", { class: "stack design-tools" }, palette.element, createCanvas(editor, draft, palette),
    html("div", { class: "row spread design-actions" }, historyButtons(context), html("div", { class: "row" }, solveButton, playButton)));

  function edit() {
    report.clear();
    playtest?.stop();
    playtest = null;
    tools.hidden = false;
  }

  function leave() {
    edit();
    playButton.focus();
  }

  /**
   * Makes a request about the current map, or shows why that map cannot be played.
   * @param {string} meanwhile
   * @param {(map: unknown, signal: AbortSignal) => Promise<Child[]>} request
   */
  async function withPlayableMap(meanwhile, request) {
    const { map } = draft;
    const fault = editor.fault(map);
    await report.run(meanwhile, async (signal) => (fault ? [refusal(fault)] : request(map, signal)));
    if (!playtest && report.element.hasChildNodes()) report.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {string[]} [solution] */
  function play(solution) {
    report.clear();
    withPlayableMap("Setting up the board…", async (map, signal) => {
      await ensurePlayer();
      const game = await call("POST", "/v1/games", { kind, options: { map } }, { signal });
      playtest?.stop();
      playtest = createPlaytest(script, game, { solution, restart: () => play(solution), leave, onWin: () => solver.noteWin(map) });
      tools.hidden = true;
      tools.after(playtest.element);
      playtest.start();
      return [];
    });
  }

  function askSolver() {
    withPlayableMap("The solver is thinking…", async (map, signal) => {
      const verdict = await solver.shortest(map, signal);
      const [{ status, moves }, words] = [verdict, describeVerdict(verdict)];
      if (status === "unsolvable") return [refusal(words)];
      const watch = moves && html("button", { onclick: () => play(moves) }, "Watch the solution");
      return [html("div", { class: "row spread" }, html("p", {}, words), watch)];
    });
  }

  // A verdict or a playtest is about the map as it was.
  draft.watchMap(edit);

  addEventListener("keydown", (event) => {
    const isElsewhere = event.target instanceof Element && event.target.matches("input:not([type=radio]), dialog *");
    if (playtest || isElsewhere || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) draft.redo();
    else draft.undo();
  });

  return html("div", { class: "card stack" }, tools, report.element);
}
