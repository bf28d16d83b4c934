// How a tile's value is written and coloured.

import { html } from "../../lib/dom.js";

const UNITS = ["", "K", "M", "G", "T"];
/** The highest power of two that the style sheet has a colour for. Later ones go round the colour wheel. */
const LAST_PAINTED_POWER = 17;

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * A power of two in full if it has at most `digits`, and otherwise as in "16K", where K is 1,024.
 * @param {number} value
 * @param {number} digits
 */
export function shortened(value, digits) {
  if (String(value).length <= digits) return String(value);
  const unit = Math.floor(Math.round(Math.log2(value)) / 10);
  return `${value / 1024 ** unit}${UNITS[unit] ?? "P"}`;
}

/**
 * @param {number} value
 * @param {number} side The board's longer side, which decides how many digits can be read on a phone.
 */
export function createTile(value, side) {
  const power = Math.round(Math.log2(value));
  const label = shortened(value, side <= 5 ? 6 : side <= 10 ? 4 : 3);
  const lines = side > 10 && label.length > 3 ? [label.slice(0, -1), label.slice(-1)] : [label];
  const face = html("span", { "data-power": power, "data-length": lines[0].length }, lines.join("\n"));
  if (power > LAST_PAINTED_POWER) face.style.setProperty("--hue", String((power * 47) % 360));
  return html("div", { class: "tile" }, face);
}

/**
 * The board in words, for screen readers.
 * @param {number[][]} board
 */
export function describe(board) {
  const rows = board.map((row) => (row.some(Boolean) ? row.map((value) => value || "blank").join(", ") : "empty"));
  return `Board of ${board[0].length} by ${board.length}. ${rows.map((row, y) => `Row ${y + 1}: ${row}.`).join(" ")}`;
}
