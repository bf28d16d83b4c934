// Shows that a move was heard, from the press until the server's answer is drawn, on any board.

import { html } from "../lib/dom.js";
import { script } from "../stage/script.js";
import { icon } from "../table/parts.js";
import { DIRECTIONS } from "./controls.js";

/** @param {() => Promise<void>} animation Gives the drawing of the last move. */
export function createHeard(animation) {
  /** The row of the moves that are on their way, each as an arrow or a dot. */
  const element = html("div", { class: "stage-heard", "aria-hidden": "true" });
  /** @type {HTMLElement | undefined} */
  let surface;
  /** @type {MouseEvent | undefined} */
  let click;

  /** Marks the button whose click is being handled, or else the clicked spot. It gives a function that removes the mark. */
  function markPress() {
    if (!click?.eventPhase || !(click.target instanceof Element)) return () => {};
    const pressed = click.target.closest("button");
    const mark = pressed ?? document.body.appendChild(html("i", { class: "heard-spot" }));
    if (!pressed) Object.assign(mark.style, { left: `${click.pageX}px`, top: `${click.pageY}px` });
    mark.toggleAttribute("data-heard", true);
    return () => (pressed ? mark.removeAttribute("data-heard") : mark.remove());
  }

  function lean() {
    if (surface) surface.dataset.lean = element.lastElementChild?.getAttribute("data-direction") ?? "";
  }

  return {
    element,

    /** @param {HTMLElement} place The place of the board, which leans the way of a move until that is played. */
    watch(place) {
      surface = place;
      place.addEventListener("click", (event) => (click = event), { capture: true });
    },

    /** @type {<A extends unknown[], R>(command: (...args: A) => Promise<R>) => (...args: A) => Promise<R>} Wraps a command that moves. */
    showing: (command) => (...args) => {
      const direction = script.directional ? DIRECTIONS.find(({ move }) => move === args[0])?.move : undefined;
      const sign = element.appendChild(html("span", { "data-direction": direction }, direction ? icon(direction) : "•"));
      const unmark = markPress();
      const played = command(...args);
      lean();
      played.then(async (result) => {
        // A board with a direction animates at once, while the plain one has yet to fetch its drawing.
        if (result && !script.directional) await animation();
        sign.remove();
        unmark();
        lean();
      });
      return played;
    },
  };
}
