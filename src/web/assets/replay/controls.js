// A replay's slider, buttons and keys.

import { html } from "../lib/dom.js";
import { counted, figure } from "../lib/words.js";
import { button, icon, keyLegend, setAvailable } from "../table/parts.js";
import { bindKeys } from "../ui/input.js";
/** @import { IconName } from "../table/parts.js" */
/** @import { Step } from "../turnkeep/index.js" */
/** @import { Playback } from "./playback.js" */

const SPEEDS = [0.5, 1, 2, 4, 8, 32, 256];

/** @param {Playback} playback */
export function createReplayControls(playback) {
  /**
   * @param {string} label
   * @param {IconName} picture
   * @param {() => number} target
   */
  const jump = (label, picture, target) => button(icon(picture), () => playback.seek(target()), { "aria-label": label, title: label });

  const first = jump("To the start", "first", () => playback.start);
  const back = jump("Step back", "back", () => playback.position - 1);
  const forward = jump("Step forward", "forward", () => playback.position + 1);
  const last = jump("To the end", "last", () => playback.end);
  const toggle = button(null, () => playback.toggle(), { class: "primary" });
  const counter = html("span", { class: "replay-counter" });
  const slider = html("input", { type: "range", "aria-label": "Position in the game" });
  slider.addEventListener("input", () => playback.seek(slider.valueAsNumber));
  const speed = html("select", { "aria-label": "Speed" },
    ...SPEEDS.map((value) => html("option", { value, selected: value === playback.speed }, `${value}×`)));
  speed.addEventListener("change", () => (playback.speed = Number(speed.value)));

  bindKeys({ arrowleft: () => back.click(), arrowright: () => forward.click(), " ": () => toggle.click() });

  const essentials = html("div", { class: "replay-at-hand" }, slider,
    html("div", { class: "replay-buttons" }, first, back, toggle, forward, last));
  return {
    /** The controls that belong on the first screen. */
    essentials,
    element: html("div", { class: "replay-transport" }, essentials, html("div", { class: "row spread" }, counter, speed),
      keyLegend([["Arrows", "step"], ["Space", "play or pause"]])),

    /**
     * @param {number} moves The number of moves in the position on show, which before an undo may be more than the game ends with.
     * @param {number} all
     */
    count(moves, all) {
      slider.ariaValueText = counter.textContent = moves > all ? counted(moves, "move") : `${figure(moves)} of ${counted(all, "move")}`;
    },

    update() {
      const { position, start, end, isPlaying } = playback;
      slider.min = String(start);
      slider.max = String(end);
      slider.value = String(position);
      for (const control of [first, back]) setAvailable(control, position > start);
      for (const control of [forward, last]) setAvailable(control, position < end);
      const label = isPlaying ? "Pause" : "Play";
      // Swapping the icon under a pressed pointer would swallow the click.
      if (toggle.ariaLabel === label) return;
      toggle.ariaLabel = toggle.title = label;
      toggle.replaceChildren(icon(isPlaying ? "pause" : "play"));
    },
  };
}
