// Sokoban's board.

import { boxShape } from "../../grid/camera.js";
import { createPieceLayer, stamp, without } from "../../grid/stamps.js";
import { createGridView, poseAt } from "../../grid/view.js";
import { choices, list, spell } from "../../grid/words.js";
import { animate } from "../../lib/dom.js";
import { drawGround, drawMap, find, sizeOf } from "./picture.js";
import { BOX, drawKeeper, GOAL_UNDERFOOT, STORED_BOX } from "./pieces.js";
import { bindTaps } from "./taps.js";
/** @import { Square } from "../../grid/stamps.js" */
/** @import { Board, GameScript } from "../../lib/types.js" */
/** @import { Game } from "../../turnkeep/index.js" */

const STEP = { duration: 110 };

export const directional = true;
export const touchHelp = "Swipe, or tap a square to walk there.";
export const miniature = drawMap;

/** @param {Game} game */
export const shape = ({ options }) => boxShape(sizeOf(options.map));

/** @type {NonNullable<GameScript["facts"]>} */
export const facts = ({ move_count, score, state }) => [
  ["Moves", move_count],
  ["Pushes", state.pushes],
  ["On goals", `${score} / ${state.goals.length}`],
];

/** @param {Game} game */
function describe({ state: { rows, player, pushes }, legal_moves }) {
  const { width, height } = sizeOf(rows);
  return [
    `A warehouse of ${width} columns and ${height} rows. You are at ${spell(player)}.`,
    choices(legal_moves),
    list("Boxes to store", find(rows, "$"), player) ||
    (pushes > 0 ? "Every box is on a goal." : "Every box starts on a goal. Push one, then bring them all back."),
    list("Empty goals", find(rows, ".+"), player),
    list("Boxes on goals", find(rows, "*"), player),
    list("Walls", find(rows, "#"), player),
  ];
}

/** @param {{from: Square, to: Square}} walk */
function directionOf({ from, to }) {
  if (from[0] === to[0]) return to[1] < from[1] ? "up" : "down";
  return to[0] < from[0] ? "left" : "right";
}

/** @type {GameScript["createBoard"]} */
export function createBoard({ options: { map } }, actions) {
  const [loose, stored, underfoot] = [BOX, STORED_BOX, GOAL_UNDERFOOT].map(createPieceLayer);
  const pieces = [underfoot.element, loose.element, stored.element];
  const gridView = createGridView("sokoban", sizeOf(map), { ground: drawGround(map), pieces });
  if (actions) bindTaps(gridView, map, actions);

  /**
   * @param {string[]} rows
   * @param {Square} moving The square of a box that is drawn as an actor instead.
   */
  function placeBoxes(rows, moving = [-1, -1]) {
    loose.place(without(find(rows, "$"), moving));
    stored.place(without(find(rows, "*"), moving));
  }

  /** @type {Board["show"]} */
  async function show(game, events) {
    const isLatest = gridView.begin(game.version, describe(game));
    const { rows, player } = game.state;
    const [walk, push] = ["walk", "push"].map((type) => events.find((event) => event.type === type));
    gridView.clear();
    gridView.follow(player, walk && STEP.duration);
    placeBoxes(rows, push?.to);
    underfoot.place(find(rows, "+"));
    const box = push && gridView.enter(push.to, stamp(BOX));
    const keeper = gridView.enter(player, drawKeeper(walk ? directionOf(walk) : "down"));
    if (!walk) return;

    await Promise.all([
      animate(keeper, [poseAt(walk.from), poseAt(walk.to)], STEP),
      box && animate(box, [poseAt(push.from), poseAt(push.to)], STEP),
    ]);
    if (!isLatest()) return;
    // These flourishes are not waited for, so they never hold up the next move.
    if (box && rows[push.to[1]][push.to[0]] === "*") {
      box.replaceChildren(stamp(STORED_BOX));
      animate(box, [poseAt(push.to), poseAt(push.to, 1.18), poseAt(push.to)], { duration: 220 });
    }
    if (game.outcome === "won") {
      keeper.replaceChildren(drawKeeper("up"));
      animate(keeper, [poseAt(player), poseAt([player[0], player[1] - 0.3]), poseAt(player)], { duration: 340, iterations: 3 });
    }
  }

  return { element: gridView.element, show };
}
