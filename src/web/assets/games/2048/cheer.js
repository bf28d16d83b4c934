// The overlay that greets the goal tile, and lets the player keep going.

import { html } from "../../lib/dom.js";
import { grouped } from "./tiles.js";
/** @import { Game } from "../../turnkeep/index.js" */

/** How long the winner's overlay ignores moves, so that it can be read. A later move means "keep going". */
const READING_MS = 1500;

/** @param {HTMLElement} board */
export function createCheer(board) {
  const title = html("h2");
  const button = html("button", { type: "button", class: "primary", onclick: close }, "Keep going");
  const overlay = html("div", { class: "tile-cheer", role: "alert", hidden: true },
    html("div", { class: "card stack" }, title, html("p", {}, "You have won. How far can you take it?"), button));
  overlay.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  board.append(overlay);
  let openedAt = 0;

  function close() {
    if (overlay.contains(document.activeElement)) board.focus({ preventScroll: true });
    overlay.hidden = true;
  }

  return {
    /**
     * @param {Game} before
     * @param {Game} game
     */
    update(before, game) {
      if (game.status !== "active" || !game.state.won) {
        close();
      } else if (!before.state.won) {
        title.textContent = `You made ${grouped(game.options.goal)}!`;
        overlay.hidden = false;
        openedAt = performance.now();
        button.focus({ preventScroll: true });
      } else if (game.move_count !== before.move_count && performance.now() - openedAt > READING_MS) {
        close();
      }
    },
  };
}
