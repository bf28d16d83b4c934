// How much of a map is in view: all of it, or where its squares would be too small, the part around the player.

import { animate, html } from "../lib/dom.js";
/** @import { Square } from "./stamps.js" */

/** @typedef {{width: number, height: number}} Size */

/** The sizes at which a square is drawn, in pixels. */
const [SMALLEST, CLOSE_UP, LARGEST] = [18, 30, 112];
/** The margin around the map, in squares. */
const MARGIN = 0.15;
/** The share of the view that is kept between the player and its edge. */
const LOOK_AHEAD = 0.35;
/** About how many rows a window shows close up. A taller map still wants the width for that many. */
const ROWS_IN_VIEW = 24;

/** @param {Size} size */
export const boxShape = ({ width, height }) => width / Math.min(height, ROWS_IN_VIEW);

/**
 * Where the view starts on one axis. It moves as little as it can.
 * @param {number} start Where the view started before, or NaN.
 * @param {number} span The length of the view.
 * @param {number} side The length of the map.
 * @param {number} focus The middle of the player's square.
 */
function viewStart(start, span, side, focus) {
  if (span >= side + 2 * MARGIN) return (side - span) / 2;
  const near = Number.isNaN(start)
    ? focus - span / 2
    : Math.max(focus - span * (1 - LOOK_AHEAD), Math.min(start, focus - span * LOOK_AHEAD));
  return Math.max(-MARGIN, Math.min(near, side + MARGIN - span));
}

/**
 * @param {Size} size
 * @param {SVGSVGElement[]} sheets The map's layers, each drawn at one unit to a square.
 */
export function createCamera({ width, height }, sheets) {
  const element = html("div", { class: "sheets" }, ...sheets);
  const toggle = html("button", { type: "button", "aria-pressed": "false", hidden: true }, "Whole map");
  const sides = [width, height];
  let focus = [0, 0];
  let corner = [NaN, NaN];

  const room = () => [element.offsetWidth, element.offsetHeight];
  const wholeScale = () => Math.min(LARGEST, ...room().map((pixels, axis) => pixels / (sides[axis] + 2 * MARGIN)));

  /** @param {number} [duration] How long the glide from the view before takes. */
  function frame(duration = 0) {
    if (room().includes(0)) return;
    toggle.hidden = wholeScale() >= SMALLEST;
    const scale = toggle.hidden || toggle.ariaPressed === "true" ? wholeScale() : CLOSE_UP;
    const [spans, before] = [room().map((pixels) => pixels / scale), corner];
    corner = sides.map((side, axis) => viewStart(before[axis], spans[axis], side, focus[axis] + 0.5));
    const viewBox = [...corner, ...spans].join(" ");
    if (sheets[0].getAttribute("viewBox") === viewBox) return;
    for (const sheet of sheets) sheet.setAttribute("viewBox", viewBox);
    const [across, down] = corner.map((start, axis) => (start - before[axis]) * scale);
    if (duration > 0 && scale === CLOSE_UP && (across || down)) {
      animate(element, [{ translate: `${across}px ${down}px` }, { translate: "0 0" }], { duration, composite: "add" });
    }
  }

  toggle.addEventListener("click", () => {
    toggle.ariaPressed = String(toggle.ariaPressed !== "true");
    corner = [NaN, NaN];
    frame();
  });

  return {
    element,
    toggle,
    frame,

    /**
     * @param {Square} square
     * @param {number} [duration] How long the player takes to get there.
     */
    follow(square, duration) {
      focus = square;
      frame(duration);
    },
  };
}
