// Draws a QR code.

import { svg } from "../lib/dom.js";

/** The blank margin that scanners need, in modules. */
const QUIET_ZONE = 4;

/**
 * @param {string[]} rows The code's modules, with "0" for light and "1" for dark.
 * @param {string} label
 */
export function drawQrCode(rows, label) {
  const size = rows.length + 2 * QUIET_ZONE;
  const runs = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map(({ 0: run, index: x }) => `M${x} ${y}h${run.length}v1H${x}z`));
  return svg("svg", { class: "qr-code", viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`, role: "img", "aria-label": label },
    svg("path", { d: runs.join("") }));
}
