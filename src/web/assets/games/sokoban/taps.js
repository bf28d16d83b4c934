// A tap on a square walks there, and a double tap on a wall undoes.

import { stamp } from "../../grid/stamps.js";
import { pause } from "../../lib/dom.js";
import { NO_WAY } from "./pieces.js";
import { routeTo } from "./routes.js";
/** @import { Square } from "../../grid/stamps.js" */
/** @import { Actions } from "../../lib/types.js" */

const DOUBLE_TAP_MS = 350;
const NO_WAY_MS = 700;

/**
 * @param {ReturnType<typeof import("../../grid/view.js").createGridView>} gridView
 * @param {string[]} map
 * @param {Actions} actions
 */
export function bindTaps(gridView, map, actions) {
  let wallTappedAt = -Infinity;

  /** @param {Square} square */
  async function markNoWay(square) {
    const mark = gridView.enter(square, stamp(NO_WAY));
    mark.classList.add("no-way");
    await pause(NO_WAY_MS);
    mark.remove();
  }

  gridView.onTap(([x, y], { timeStamp }) => {
    // Two quick taps on the floor are two walks or pushes, so only a wall or the ground beside the map can undo.
    const isWall = (map[y]?.[x] ?? "#") === "#";
    const isSecond = isWall && timeStamp - wallTappedAt < DOUBLE_TAP_MS;
    wallTappedAt = isWall && !isSecond ? timeStamp : -Infinity;
    if (isSecond) actions.undo();
    if (isWall) return;
    actions.moves(({ state, legal_moves }) => {
      const route = routeTo(state, [x, y]);
      if (!legal_moves.includes(route[0]) && !"@+".includes(state.rows[y][x])) markNoWay([x, y]);
      return route;
    });
  });
}
