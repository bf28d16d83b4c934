// The frame of a puzzle's board. Ground, pieces and actors are separate sheets, so motion repaints only the last.

import { html, svg } from "../lib/dom.js";

/** @typedef {import("./stamps.js").Square} Square */

/** A map with more squares than this to a side is seen through a window that follows the player. */
const LARGEST_WHOLE = 30;
const WINDOW = 21;
const LOOK_AHEAD = 4;
const MARGIN = 0.15;

/**
 * A keyframe or style that puts an actor on a square, scaled about its middle.
 * @param {Square} square
 */
export function on([x, y], scale = 1, degrees = 0) {
  const pose = `rotate(${degrees}deg) scale(${scale})`;
  return { transform: `translate(${x + 0.5}px, ${y + 0.5}px) ${pose} translate(-.5px, -.5px)` };
}

/**
 * @param {string} className
 * @param {{width: number, height: number}} size
 * @param {{ground: SVGElement[], pieces: SVGElement[]}} parts
 */
export function createStage(className, { width, height }, { ground, pieces }) {
  const actors = svg("svg");
  const sheets = [svg("svg", {}, ...ground), svg("svg", {}, ...pieces), actors];
  const picture = html("div", { class: "sheets", role: "img" }, ...sheets);
  const element = html("div", { class: `board grid-board ${className}` }, picture);
  let isCloseUp = Math.max(width, height) > LARGEST_WHOLE;
  let focus = [0, 0];
  let corner = [-Infinity, -Infinity];
  let scene = 0;

  function frame() {
    const spans = [width, height].map((side) => (isCloseUp ? Math.min(side, WINDOW) : side));
    corner = [width, height].map((side, axis) => {
      const offset = focus[axis] - corner[axis];
      const isInView = offset >= LOOK_AHEAD && offset < spans[axis] - LOOK_AHEAD;
      const wanted = isInView ? corner[axis] : focus[axis] - Math.floor(spans[axis] / 2);
      return Math.max(0, Math.min(wanted, side - spans[axis]));
    });
    const [across, down] = spans.map((span) => span + 2 * MARGIN);
    const viewBox = `${corner[0] - MARGIN} ${corner[1] - MARGIN} ${across} ${down}`;
    if (actors.getAttribute("viewBox") === viewBox) return;
    for (const sheet of sheets) sheet.setAttribute("viewBox", viewBox);
    picture.style.setProperty("--shape", String(across / down));
  }

  if (isCloseUp) {
    const toggle = html("button", { type: "button", "aria-pressed": "false" }, "Whole map");
    toggle.addEventListener("click", () => {
      isCloseUp = !isCloseUp;
      toggle.setAttribute("aria-pressed", String(!isCloseUp));
      frame();
    });
    // Pressing it twice is no double tap on the board.
    toggle.addEventListener("pointerdown", (event) => event.stopPropagation());
    element.append(toggle);
  }

  return {
    element,

    /**
     * Cuts short what is moving. The function returned tells whether this scene is still the latest.
     * @param {number} version
     * @param {string[]} description
     */
    begin(version, description) {
      const mine = ++scene;
      for (const animation of actors.getAnimations({ subtree: true })) animation.cancel();
      element.dataset.version = String(version);
      picture.setAttribute("aria-label", description.filter(Boolean).join(" "));
      return () => mine === scene;
    },

    /** Takes every actor off the stage. */
    clear: () => actors.replaceChildren(),

    /**
     * @param {Square} square
     * @param {...SVGElement} drawings
     */
    enter(square, ...drawings) {
      const actor = actors.appendChild(svg("g", {}, ...drawings));
      Object.assign(actor.style, on(square));
      return actor;
    },

    /** @param {Square} square */
    follow(square) {
      focus = square;
      frame();
    },
  };
}
