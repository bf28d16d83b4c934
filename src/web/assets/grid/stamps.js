// Pictures on a grid. However many squares bear a stamp, it takes one path for each of its layers.

import { svg } from "../lib/dom.js";

/** @typedef {number[]} Square A square of a map, as `[x, y]`. */

/**
 * A piece's picture: layers from the bottom up, as path data and attributes, on a square of 100 units.
 * So that it can be moved, each outline starts with `Mx y` and goes on in relative commands.
 * @typedef {[string, Record<string, string | number>][]} Stamp
 */

/** @type {(x: number, y: number, across: number, down?: number) => string} */
export const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

/** @type {(x: number, y: number, width: number, height: number, r: number) => string} */
export const slab = (x, y, width, height, r) =>
  `M${x + r} ${y}h${width - 2 * r}q${r} 0 ${r} ${r}v${height - 2 * r}q0 ${r} ${-r} ${r}` +
  `h${2 * r - width}q${-r} 0 ${-r} ${-r}v${2 * r - height}q0 ${-r} ${r} ${-r}z`;

/** @type {(stroke: string, width: number, fill?: string) => Record<string, string | number>} */
export const pen = (stroke, width, fill = "none") => ({ stroke, "stroke-width": width, fill });

export const WHOLE_SQUARE = "M0 0h100v100h-100z";

/**
 * Draws a picture on each of some squares, as an SVG group in which one unit is one square.
 * @param {Stamp} layers
 * @param {Square[]} squares
 */
export function stamp(layers, squares = [[0, 0]]) {
  const group = svg("g", { transform: "scale(.01)", "stroke-linecap": "round", "stroke-linejoin": "round" });
  for (const [data, attributes] of squares.length ? layers : []) {
    const outlines = [...data.matchAll(/M(-?[\d.]+) (-?[\d.]+)([^M]*)/g)];
    const moved = squares.flatMap(([x, y]) =>
      outlines.map(([, left, top, rest]) => `M${x * 100 + Number(left)} ${y * 100 + Number(top)}${rest}`)
    );
    group.append(svg("path", { d: moved.join(""), ...attributes }));
  }
  return group;
}

/**
 * Creates the layer for pieces of one sort that come and go. Only the rows that change are drawn again.
 * @param {Stamp} layers
 */
export function createPieceLayer(layers) {
  const element = svg("g");
  /** @type {Map<number, {columns: string, drawing: SVGElement}>} */
  const drawn = new Map();

  /** @param {Square[]} squares */
  function place(squares) {
    /** @type {Square[][]} */
    const rows = [];
    for (const square of squares) (rows[square[1]] ??= []).push(square);
    for (const [y, { columns, drawing }] of drawn) {
      if (columns === rows[y]?.join()) continue;
      drawing.remove();
      drawn.delete(y);
    }
    rows.forEach((row, y) => {
      if (!drawn.has(y)) drawn.set(y, { columns: row.join(), drawing: element.appendChild(stamp(layers, row)) });
    });
  }

  return { element, place };
}

/**
 * Wraps drawn parts in an SVG of a map's size, at one unit to a square.
 * @param {{width: number, height: number}} size
 * @param {SVGElement[]} parts
 */
export function stillPicture({ width, height }, parts) {
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, overflow: "visible", "aria-hidden": "true" }, ...parts);
}

/** @type {(a: Square, b: Square) => boolean} */
export const isSame = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {(squares: Square[], gone: Square) => Square[]} */
export const without = (squares, gone) => squares.filter((square) => !isSame(square, gone));
