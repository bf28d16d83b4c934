// The kind's board.js, with a default for all that it leaves out, and the plain board in its place if it fails.

import { sitePath } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { app, kind } from "../table/kind.js";
import { createOptionsForm } from "../table/option-fields.js";
import { authorsNote } from "../table/parts.js";
import { createRoomForm } from "../table/room-form.js";
import { createWaitingRoom } from "../table/waiting-room.js";
import { loadBoard } from "../ui/game-modules.js";
import * as plain from "../games/plain/board.js";
/** @import { GameScript } from "../lib/types.js" */

const address = app.dataset.script && new URL(sitePath(app.dataset.script), location.href).href;
const defaultForm = kind.isSolo ? createOptionsForm : createRoomForm;
const defaults = {
  createBoard: plain.createBoard,
  facts: plain.facts,
  createWaitingRoom,
  canResign: /** @type {NonNullable<GameScript["canResign"]>} */ (() => true),
  // Bare coordinates, such as "4 3", tell a player less than the board does.
  describeMove: (/** @type {string} */ move) => (/^\d+([ ,:;]+\d+)+$/.test(move) ? "" : move),
  createSetup: !kind.isSolo || Object.keys(kind.options).length > 0 ? defaultForm : undefined,
};

/** @type {GameScript & Omit<typeof defaults, "createSetup">} */
export let script = defaults;

/** Announces, with a `fallback` event, that `script` has become the defaults. */
export const scriptEvents = new EventTarget();

let hasFailed = false;

/**
 * Replaces the game's own board.js with the plain board, and tells the visitor.
 * @param {unknown} error
 */
export function fallBack(error) {
  console.error("board.js failed:", error);
  if (hasFailed) return;
  hasFailed = true;
  script = defaults;
  document.head.append(html("link", { rel: "stylesheet", href: "/assets/games/plain/board.css" }));
  app.before(
    html("div", { class: "script-fault", role: "alert" }, "This game's own board failed, so here is a plain one. ",
      html("a", { href: "" }, "Try again"), authorsNote(String(error))),
  );
  scriptEvents.dispatchEvent(new Event("fallback"));
}

/**
 * Runs something that calls `script`, and if that throws, runs it again with the defaults.
 * @template T
 * @param {() => T} use
 */
export function guarded(use) {
  try {
    return use();
  } catch (error) {
    fallBack(error);
    return use();
  }
}

try {
  const own = await loadBoard(app.dataset);
  if (typeof own.createBoard !== "function") throw new TypeError("board.js does not export createBoard");
  script = { ...defaults, ...own };
} catch (error) {
  fallBack(error);
}
// The page is not the caller of a board's own listeners and timers.
addEventListener("error", (event) => event.filename === address && fallBack(event.error));

export const words = { undo: "Undo", redo: "Redo", ...script.words };
