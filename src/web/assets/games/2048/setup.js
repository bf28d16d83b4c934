// The form for a new game of 2048.

import { html } from "../../lib/dom.js";
import { grouped } from "./tiles.js";
/** @import { GameScript } from "../../lib/types.js" */

const LARGEST_RANKED_SIDE = 5;
const SIDES = Array.from({ length: 15 }, (_, index) => index + 2);
const GOALS = Array.from({ length: 38 }, (_, index) => 2 ** (index + 3));

/**
 * @param {string} name
 * @param {number[]} values
 * @param {number} chosen
 */
function choice(name, values, chosen) {
  const options = values.map((value) => html("option", { value, selected: value === chosen }, grouped(value)));
  return html("select", { name }, ...options);
}

/** @type {NonNullable<GameScript["createSetup"]>} */
export function createSetup(start, current) {
  const width = choice("width", SIDES, current?.options.width ?? 4);
  const height = choice("height", SIDES, current?.options.height ?? 4);
  const goal = choice("goal", GOALS, current?.options.goal ?? 2048);
  const note = html("p", { class: "muted", role: "status" });
  const chosen = () => ({ width: Number(width.value), height: Number(height.value), goal: Number(goal.value) });

  function explainChoice() {
    const { width, height, goal } = chosen();
    const ranking = Math.max(width, height) <= LARGEST_RANKED_SIDE
      ? `Ranked: this plays for the ${width} × ${height} leaderboard, whatever the goal.`
      : `Unranked: only boards up to ${LARGEST_RANKED_SIDE} × ${LARGEST_RANKED_SIDE} have a leaderboard.`;
    // At best every square holds a different tile, counting up from a spawned 4.
    const largest = 2 ** (width * height + 1);
    note.textContent = goal > largest ? `${ranking} No tile over ${grouped(largest)} can be made on it.` : ranking;
  }

  function onsubmit() {
    start({ options: chosen() });
  }

  explainChoice();
  return html("form", { class: "stack", onchange: explainChoice, onsubmit },
    html("div", { class: "tile-setup" }, html("label", { class: "field" }, "Width", width),
      html("label", { class: "field" }, "Height", height), html("label", { class: "field" }, "Goal", goal)), note,
    html("button", { class: "primary" }, "Start"));
}
