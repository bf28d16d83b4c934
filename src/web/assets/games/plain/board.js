// The board of a game that has no script: the server's drawing, and a button for each legal move.

import { me } from "../../lib/api.js";
import { html } from "../../lib/dom.js";

/** @typedef {import("../../lib/types.js").Game} Game */

/** @param {Game} game */
async function fetchDrawing({ id, version }) {
  const token = me()?.token;
  const response = await fetch(`/v1/games/${id}?version=${version}&format=text`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  });
  if (!response.ok) throw new Error(response.statusText);
  const text = await response.text();
  // The lines from the id on repeat what the page shows already.
  return text.slice(0, text.lastIndexOf(`\nid: ${id}`));
}

/** @type {import("../../lib/types.js").GameScript["createBoard"]} */
export function createBoard(_game, actions) {
  const drawing = html("pre", { tabindex: 0, role: "group", "aria-label": "The board" });
  const moves = html("div", { class: "row plain-moves", role: "group", "aria-label": "Moves", hidden: !actions });
  const element = html("div", { class: "board plain-board stack" }, drawing, moves);
  /** @type {Game | undefined} */
  let wanted;

  /** @param {Game} game */
  function showMoves(game) {
    const focused = moves.contains(document.activeElement) ? document.activeElement?.textContent : null;
    const buttons = game.status === "waiting"
      ? [html("button", { onclick: () => actions?.addBot() }, "Add a bot")]
      : game.legal_moves.map((move) => html("button", { onclick: () => actions?.move(move) }, move));
    moves.replaceChildren(...buttons);
    if (focused) (buttons.find((button) => button.textContent === focused) ?? buttons[0] ?? drawing).focus();
  }

  return {
    element,
    async show(game) {
      wanted = game;
      const text = await fetchDrawing(game).catch(() => "The board could not be fetched. Reload the page to see it.");
      if (wanted !== game) return;
      drawing.textContent = text;
      showMoves(game);
      element.dataset.version = String(game.version);
    },
  };
}

/** @type {import("../../lib/types.js").GameScript["facts"]} */
export function facts({ score, move_count }) {
  return score === null ? [["Moves", move_count]] : [["Score", score], ["Moves", move_count]];
}
