// What the things in a dungeon look like.

import { oval, pen, slab } from "../../grid/stamps.js";
/** @import { Stamp } from "../../grid/stamps.js" */

const INK = "#232338";
const ARCH = "M14 90v-44a36 36 0 0 1 72 0v44z";
const DOORWAY = "M25 90v-44a25 25 0 0 1 50 0v44z";
const MASONRY = "M14 68h11M75 68h11M14 46h11M75 46h11M25 21l7 7M75 21l-7 7M50 10v11";

/** @type {Stamp[number]} */
const SHADOW = [oval(50, 86, 28, 6), { fill: "#0003" }];

/** @type {Stamp} */
export const FLAGSTONE = [["M3 3h94v94h-94z", { class: "dungeon-flagstone" }]];

/** @type {Stamp} */
export const GLINT = [["M16 34l18-18M17 47l9-9M72 84l12-12", { class: "dungeon-glint" }]];

/** @type {Stamp} */
export const PIT = [
  ["M20 15l27-6l31 6l13 26l-4 33l-20 17l-37-1l-19-20l-2-31z", { class: "dungeon-pit" }],
  ["M13 52l12-19l23-6l27 6l13 20l-3 20l-19 15l-35-1l-17-18z", { fill: "#0b0b16" }],
  ["M25 17v15M48 12v14M75 17v15", pen("#0b0b1688", 2)],
  ["M27 80l6-21l6 26zM44 87l6-33l6 33zM61 85l6-26l6 21z", { fill: "#8c8fb0" }],
];

/** @type {Stamp} */
export const TREASURE = [
  SHADOW,
  [slab(20, 50, 60, 34, 4), pen(INK, 3, "#a85a26")],
  ["M20 54v-8q0-20 18-20h24q18 0 18 20v8z", pen(INK, 3, "#cf7b35")],
  ["M29 29l9-3v58h-9zM62 26l9 3v55h-9z", pen(INK, 2, "#ffcf3f")],
  [slab(42, 46, 16, 19, 4), pen(INK, 2.5, "#ffe27a")],
  ["M50 53v5", pen(INK, 4)],
  ["M82 9q2 10 11 12q-9 2-11 12q-2-10-11-12q9-2 11-12z", pen("#b07800", 1.5, "#ffe27a")],
];

/** @type {Stamp} */
export const GOBLIN = [
  SHADOW,
  [oval(39, 85, 9, 4) + oval(61, 85, 9, 4), pen(INK, 3, "#78c043")],
  ["M36 60h28l6 22l-10-4l-10 5l-10-5l-10 4z", pen(INK, 3, "#7b4f9e")],
  ["M30 34l-24-11q2 27 23 29zM70 34l24-11q-2 27-23 29z", pen(INK, 3, "#62a834")],
  ["M44 21l-2-9M51 20l1-11M57 21l4-7", pen(INK, 3)],
  [oval(50, 44, 26, 24), pen(INK, 3, "#86cf4e")],
  [oval(39, 41, 7) + oval(61, 41, 7), { fill: "#fff6b8" }],
  [oval(40, 42, 3) + oval(60, 42, 3), { fill: INK }],
  ["M31 31l14 6M69 31l-14 6", pen(INK, 3)],
  ["M36 53q14 5 28 0q-4 10-14 10t-14-10z", { fill: INK }],
  ["M39 54l4 6l3-5zM54 55l3 5l4-6z", { fill: "#fff" }],
];

/** @type {Stamp} */
const HELMET = [
  ["M48 20q-2-19 25-14q-10 4-8 9q-8-2-11 6z", pen(INK, 3, "#ef4b4b")],
  [oval(50, 40, 23, 22), pen(INK, 3, "#dde4ee")],
  [slab(33, 33, 34, 18, 8), pen(INK, 2.5, "#f6c9a0")],
  [oval(43, 42, 2.8, 3.8) + oval(57, 42, 2.8, 3.8), { fill: INK }],
  ["M50 20v18", pen("#8794ab", 4)],
];

/** @type {Stamp} */
export const KNIGHT = [
  SHADOW,
  ["M34 54h32l8 28h-48z", pen(INK, 3, "#d63a3f")],
  [slab(33, 79, 15, 10, 4) + slab(52, 79, 15, 10, 4), { fill: INK }],
  [slab(35, 56, 30, 25, 7), pen(INK, 3, "#3b78d8")],
  ["M78 64v-30l4-8l4 8v30z", pen(INK, 2.5, "#fff")],
  ["M74 65h16M82 65v10", pen("#c98a12", 5)],
  ...HELMET,
  ["M13 57l13-4l13 4q1 19-13 25q-14-6-13-25z", pen(INK, 3, "#ffcf3f")],
  ["M26 60v14M20 65h12", pen("#d63a3f", 3.5)],
];

/** @type {Stamp} The picture of a knight who has fallen into a pit. */
export const FALLEN_KNIGHT = [
  ["M40 82l-6-34M60 82l7-32", pen("#3b78d8", 11)],
  [slab(18, 37, 22, 12, 5) + slab(61, 39, 22, 12, 5), pen(INK, 2.5, "#dde4ee")],
  ["M38 25l-4-8M51 27v-11M64 26l5-8", pen("#ffcf3f", 4)],
];

/** @type {Stamp} */
export const PUFF = [
  ["M50 6l10 26l26-14l-12 25l22 12l-27 6l8 29l-24-19l-19 23l-1-30l-28-4l24-16l-13-26l26 13z", pen(INK, 3, "#fff3c4")],
];

/** @type {Stamp} */
export const OPEN_EXIT = [
  [oval(50, 52, 47), { fill: "#ffd54a55" }],
  [ARCH, pen(INK, 3, "#c9bfae")],
  [MASONRY, pen(INK, 2)],
  [DOORWAY, pen(INK, 3, "#ffe98f")],
  ["M27 89v-9h46v9zM33 78v-7h34v7z", { fill: "#e9a92c" }],
  ["M50 63v-26M39 47l11-11l11 11", pen("#1b7a51", 7)],
];

/** @type {Stamp} */
export const CLOSED_EXIT = [
  [ARCH, pen(INK, 3, "#a5a3ad")],
  [MASONRY, pen(INK, 2)],
  [DOORWAY, pen(INK, 3, "#2d2c45")],
  ["M37 27v61M50 23v65M63 27v61M27 43h46M27 60h46M27 77h46", pen("#b9c0d0", 4)],
];

/** @type {Stamp} The seal behind the picture of a piece that keeps the exit closed. */
export const SEAL = [[oval(50, 50, 56), pen(INK, 7, "#fffaf0")]];
