// The dungeon's picture: a position at rest, and the animation of a move's events.

import { createPieceLayer, isSame, stamp, without } from "../../grid/stamps.js";
import { createGridView, poseAt } from "../../grid/view.js";
import { animate, svg } from "../../lib/dom.js";
import { drawExit, drawGround, locksOf } from "./picture.js";
import { FALLEN_KNIGHT, GOBLIN, KNIGHT, PUFF, TREASURE } from "./pieces.js";
/** @import { Square } from "../../grid/stamps.js" */
/** @import { Dungeon } from "./picture.js" */

/** @typedef {{player: Square, treasures: Square[], goblins: Square[], failed: string | null}} Position */
/** @typedef {{type: string, from: Square, to: Square, at: Square}} Happening */

/**
 * The duration of a slide, which grows with its length, but not in proportion.
 * @param {{from: Square, to: Square}} event
 */
function runTime({ from, to }) {
  return Math.min(400, 60 + 70 * Math.sqrt(Math.hypot(to[0] - from[0], to[1] - from[1])));
}

/**
 * Moves an actor, leaning into the run.
 * @param {SVGElement} actor
 * @param {Happening} event
 */
function run(actor, { from, to }) {
  const lean = 12 * Math.sign(to[0] - from[0]);
  const duration = runTime({ from, to });
  Object.assign(actor.style, poseAt(to));
  return animate(actor, [poseAt(from), { ...poseAt(to, 1, lean), offset: 0.85 }, poseAt(to)], { duration, easing: "ease-in-out" });
}

/**
 * Fades an actor out between two poses.
 * @param {SVGElement} actor
 * @param {Keyframe} first
 * @param {Keyframe} last
 * @param {number} duration
 */
async function vanish(actor, first, last, duration) {
  await animate(actor, [first, { opacity: 1, offset: 0.6 }, { ...last, opacity: 0 }], { duration });
  actor.remove();
}

/** @param {Dungeon & {exit: Square}} map */
export function createScene(map) {
  const [treasures, goblins] = [TREASURE, GOBLIN].map(createPieceLayer);
  const exit = svg("g");
  const pieces = [exit, treasures.element, goblins.element];
  const gridView = createGridView("dunslip", map, { ground: drawGround(map), pieces });

  /**
   * Draws a position at rest, and returns the knight.
   * @param {Position} position
   */
  function settle(position) {
    const locks = locksOf(map, position);
    if (exit.dataset.locks !== locks.join()) exit.replaceChildren(drawExit(map.exit, locks));
    exit.dataset.locks = locks.join();
    treasures.place(position.treasures);
    goblins.place(position.goblins);
    gridView.clear();
    gridView.follow(position.player);
    const knight = gridView.enter(position.player, stamp(position.failed === "pit" ? FALLEN_KNIGHT : KNIGHT));
    // A little smaller in the doorway, so that the exit still shows.
    if (isSame(position.player, map.exit)) Object.assign(knight.style, poseAt(position.player, 0.8));
    return knight;
  }

  /**
   * Animates a move's events one after another, for as long as `isLatest` holds.
   * @param {Position} before
   * @param {Happening[]} events
   * @param {() => boolean} isLatest
   */
  async function act(before, events, isLatest) {
    const knight = settle(before);
    let standing = before.goblins;
    let runner = knight;

    /** Turns a goblin into an actor. It may be one that has already run in this move. */
    const goblinActor = (/** @type {Square} */ square) => {
      if (runner !== knight) runner.remove();
      standing = without(standing, square);
      goblins.place(standing);
      return gridView.enter(square, stamp(GOBLIN));
    };

    for (const event of events) {
      const { type, at } = event;
      if (type === "slide") {
        gridView.follow(event.to, runTime(event));
        await run(knight, event);
      } else if (type === "take") {
        treasures.place(without(before.treasures, at));
        await vanish(gridView.enter(at, stamp(TREASURE)), poseAt(at), poseAt([at[0], at[1] - 0.5], 1.3), 200);
      } else if (type === "kill") {
        await Promise.all([
          vanish(goblinActor(at), poseAt(at), poseAt(at, 0.4, 90), 220),
          vanish(gridView.enter(at, stamp(PUFF)), poseAt(at, 0.2), poseAt(at, 1.2, 30), 220),
        ]);
      } else if (type === "flee") {
        runner = goblinActor(event.from);
        standing = [...standing, event.to];
        await run(runner, event);
      } else if (type === "fall") {
        standing = without(standing, at);
        await vanish(runner, poseAt(at), poseAt(at, 0.1, 270), 300);
      }
      if (!isLatest()) return;
    }
  }

  return { gridView, settle, act };
}
