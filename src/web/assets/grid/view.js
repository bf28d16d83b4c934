// The frame of a puzzle's board. Ground, pieces and actors are separate sheets, so motion repaints only the last.

import { html, svg } from "../lib/dom.js";
import { createCamera } from "./camera.js";
/** @import { Square } from "./stamps.js" */

/**
 * A keyframe or style that puts an actor on a square, scaled about its middle.
 * @param {Square} square
 */
export function poseAt([x, y], scale = 1, degrees = 0) {
  const pose = `rotate(${degrees}deg) scale(${scale})`;
  return { transform: `translate(${x + 0.5}px, ${y + 0.5}px) ${pose} translate(-.5px, -.5px)` };
}

/**
 * @param {string} className
 * @param {{width: number, height: number}} size
 * @param {{ground: SVGElement[], pieces: SVGElement[]}} parts
 */
export function createGridView(className, size, { ground, pieces }) {
  const actors = svg("svg");
  const sheets = [svg("svg", {}, ...ground), svg("svg", {}, ...pieces), actors];
  const camera = createCamera(size, sheets);
  const picture = html("div", { class: "grid-picture", role: "img" }, camera.element);
  const footer = html("div", { class: "grid-footer" }, camera.toggle);
  const element = html("div", { class: `board grid-board ${className}` }, picture, footer);
  let scene = 0;

  new ResizeObserver(() => camera.frame()).observe(element);

  return {
    element,
    /** The row below the board's picture. */
    footer,
    follow: camera.follow,

    /** @param {(square: Square, event: MouseEvent) => void} listener Called with the square of a tap or a click, which may be beside the map. */
    onTap(listener) {
      picture.classList.add("tappable");
      picture.addEventListener("click", (event) => {
        const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(actors.getScreenCTM()?.inverse());
        listener([Math.floor(x), Math.floor(y)], event);
      });
    },

    /**
     * Begins the scene for a version, and cuts any animation short. The function returned tells whether this scene is still the latest.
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

    /** Removes every actor from the picture. */
    clear: () => actors.replaceChildren(),

    /**
     * @param {Square} square
     * @param {...SVGElement} drawings
     */
    enter(square, ...drawings) {
      const actor = actors.appendChild(svg("g", {}, ...drawings));
      Object.assign(actor.style, poseAt(square));
      return actor;
    },
  };
}
