// The geometry of the grid, in squares from its top left corner.

/** @import { Editor, Side, Spot } from "./types.js" */

/** @type {Record<Side, [number, number]>} */
export const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };
export const SIDES = /** @type {Side[]} */ (Object.keys(STEPS));
/** @type {Record<string, Side | undefined>} */
export const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" };

/**
 * Finds the square of the grid that is nearest to a point.
 * @param {Spot} point
 * @param {{width: number, height: number}} size
 * @returns {Spot}
 */
export function squareAt({ x, y }, { width, height }) {
  const within = (/** @type {number} */ value, /** @type {number} */ count) => Math.max(0, Math.min(count - 1, Math.floor(value)));
  return { x: within(x, width), y: within(y, height) };
}

/**
 * Finds the side of a square that is nearest to a point.
 * @param {Spot} point
 * @param {{width: number, height: number}} size
 * @returns {Spot}
 */
export function sideAt(point, size) {
  const square = squareAt(point, size);
  const [across, down] = [point.x - square.x - 0.5, point.y - square.y - 0.5];
  if (Math.abs(across) > Math.abs(down)) return { ...square, side: across > 0 ? "right" : "left" };
  return { ...square, side: down > 0 ? "down" : "up" };
}

/**
 * The spots after `from` on the way to a square, since a quick pointer skips some.
 * From a side they keep to that side's line, so that an unsteady hand still draws straight.
 * @param {Spot} from
 * @param {Spot} to
 * @returns {Spot[]}
 */
export function trail(from, to) {
  const across = from.side === "left" || from.side === "right" ? 0 : to.x - from.x;
  const down = from.side === "up" || from.side === "down" ? 0 : to.y - from.y;
  const length = Math.max(Math.abs(across), Math.abs(down));
  return Array.from({ length }, (_, index) => ({
    x: from.x + Math.round((across * (index + 1)) / length),
    y: from.y + Math.round((down * (index + 1)) / length),
    side: from.side,
  }));
}

/**
 * The rectangle that marks a spot.
 * @param {Spot} spot
 */
export function outline({ x, y, side }) {
  const [across, down] = side ? STEPS[side] : [0, 0];
  const [width, height] = [across ? 0.24 : 1, down ? 0.24 : 1];
  return { x: x + (1 + across - width) / 2, y: y + (1 + down - height) / 2, width, height };
}

/**
 * Each piece with the spots of a square on which it could stand.
 * @param {Editor} editor
 * @param {Spot} square
 */
export function placesOn({ pieces }, { x, y }) {
  return pieces.flatMap((piece) => (piece.onSides ? SIDES : [undefined]).map((side) => ({ piece, spot: { x, y, side } })));
}
