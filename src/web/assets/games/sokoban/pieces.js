// What the things in a warehouse look like.

import { oval, pen, slab, stamp, WHOLE_SQUARE } from "../../grid/stamps.js";
/** @import { Square, Stamp } from "../../grid/stamps.js" */

const INK = "#33241a";
const SKIN = "#f6c9a0";

/** @type {Stamp} */
export const FLOOR = [[WHOLE_SQUARE, { class: "warehouse-floor" }]];

/** @type {Stamp} */
export const DARKER_TILE = [[WHOLE_SQUARE, { class: "warehouse-tile" }]];

/** @type {Stamp} */
export const WALL = [
  [WHOLE_SQUARE, { class: "warehouse-mortar" }],
  ["M3 3h60v27h-60zM37 36h60v28h-60zM3 70h60v27h-60z", { class: "warehouse-brick" }],
  ["M69 3h28v27h-28zM3 36h28v28h-28zM69 70h28v27h-28z", { class: "warehouse-half-brick" }],
];

/** @type {Stamp} The shadow on a square of floor below a wall. */
export const SHADE = [["M0 0h100v13h-100z", { fill: "#0003" }]];

/** @type {Stamp} */
export const GOAL = [
  [oval(50, 52, 27), { class: "warehouse-goal-ring" }],
  [oval(50, 52, 10), { class: "warehouse-goal" }],
];

/** @type {Stamp} The corner marks of a goal whose ring the keeper hides. */
export const GOAL_UNDERFOOT = [
  ["M6 22v-16h16M78 6h16v16M94 78v16h-16M22 94h-16v-16", { class: "warehouse-goal-corners" }],
];

/** @type {Stamp} The cross on a tapped square that the keeper cannot get to. */
export const NO_WAY = [["M30 30l40 40M70 30l-40 40", pen("#fff", 20)], ["M30 30l40 40M70 30l-40 40", pen("#c0392b", 11)]];

/** @type {Stamp} */
export const BOX = [
  [slab(9, 16, 86, 82, 8), { fill: "#0003" }],
  [slab(9, 9, 82, 82, 6), pen("#6b4017", 4, "#e9ae5b")],
  ["M23 23h54v54h-54z", pen("#6b4017", 3, "#bf7e35")],
  ["M41 24v52M59 24v52", pen("#96591f", 2)],
  ["M23 67l44-44h10v10l-44 44h-10z", pen("#6b4017", 3, "#f3c377")],
  [oval(16, 16, 2.4) + oval(84, 16, 2.4) + oval(16, 84, 2.4) + oval(84, 84, 2.4), { fill: "#6b4017" }],
];

/** @type {Stamp} The picture of a box on a goal. It loses its corners and gains a tick, so that colour is not the only sign. */
export const STORED_BOX = [
  ["M27 16h52l16 16v50l-16 16h-52l-16-16v-50z", { fill: "#0003" }],
  ["M25 9h50l16 16v50l-16 16h-50l-16-16v-50z", pen("#124a36", 4, "#6fcb93")],
  ["M23 23h54v54h-54z", pen("#124a36", 3, "#23895c")],
  ["M41 24v52M59 24v52", pen("#17623f", 2)],
  [oval(50, 16, 2.4) + oval(84, 50, 2.4) + oval(16, 50, 2.4) + oval(50, 84, 2.4), { fill: "#124a36" }],
  ["M36 51l10 10l19-22", pen("#fff", 8)],
];

/** @type {Stamp} */
const KEEPER = [
  [oval(50, 91, 30, 7), { fill: "#0003" }],
  [slab(30, 83, 18, 11, 5) + slab(52, 83, 18, 11, 5), { fill: INK }],
  [slab(22, 55, 56, 22, 11), pen(INK, 3, "#e4573d")],
  ["M36 56h28l5 16v13h-38v-13z", pen(INK, 3, "#2f74c0")],
  [oval(42, 72, 2.5) + oval(58, 72, 2.5), { fill: "#ffd24a" }],
  [oval(50, 40, 24, 22), pen(INK, 3, SKIN)],
  ["M26 28c0-30 48-30 48 0z", pen(INK, 3, "#ffcb2e")],
  [slab(20, 25, 60, 8, 4) + slab(45, 4, 10, 16, 3), pen(INK, 3, "#ffdf70")],
];

/** @type {Record<string, [number, number, string]>} The keeper's pose for each direction: where the face turns to, and where the hands are. */
const POSES = {
  down: [0, 0, oval(22, 76, 7) + oval(78, 76, 7)],
  up: [0, -3, oval(18, 50, 7) + oval(82, 50, 7)],
  left: [-7, 0, oval(12, 62, 7) + oval(26, 72, 7)],
  right: [7, 0, oval(88, 62, 7) + oval(74, 72, 7)],
};

/**
 * @param {string} facing The direction that the keeper faces.
 * @param {Square[]} [squares]
 */
export function drawKeeper(facing, squares) {
  const [x, y, hands] = POSES[facing];
  return stamp([
    ...KEEPER,
    [oval(41 + x, 42 + y, 3, 3.6) + oval(59 + x, 42 + y, 3, 3.6), { fill: INK }],
    [`M${50 + x} ${49 + y}q-10-3-15 7q9 3 15-2q6 5 15 2q-5-10-15-7z`, { fill: "#7a4420" }],
    [oval(50 + x, 47 + y, 4.5, 3.5), { fill: "#e8987a" }],
    [hands, pen(INK, 3, SKIN)],
  ], squares);
}
