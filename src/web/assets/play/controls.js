// A player's buttons, and the keys that stand for them. Those that the moment needs are at hand, and the rest are in the menu.

import { html } from "../lib/dom.js";
import { load, save } from "../lib/storage.js";
import { hasRetired } from "../lib/unfinished.js";
import { nextDeal } from "../stage/contest.js";
import { guarded, script, words } from "../stage/script.js";
import { touchHelp } from "../stage/stage.js";
import { ANOTHER_TABLE, isStuck, kind, offersUndo } from "../table/kind.js";
import { button, icon, keyLegend, setAvailable } from "../table/parts.js";
import { fetchHelpRefusal } from "../ui/help.js";
import { bindKeys } from "../ui/input.js";
import { createMenu } from "./menu.js";
/** @import { IconName } from "../table/parts.js" */
/** @import { Game } from "../turnkeep/index.js" */
/** @import { Commands } from "./commands.js" */

export const DIRECTIONS = /** @type {const} */ ([
  { move: "up", label: "Up", letter: "w" },
  { move: "left", label: "Left", letter: "a" },
  { move: "down", label: "Down", letter: "s" },
  { move: "right", label: "Right", letter: "d" },
]);

/**
 * Gives a parent these children, and leaves it alone if it has them, since moving a button takes the focus from it.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
function arrange(parent, children) {
  const isSame = children.length === parent.children.length && children.every((child, index) => parent.children[index] === child);
  if (!isSame) parent.replaceChildren(...children);
}

/**
 * @param {Game} first
 * @param {Commands} commands
 * @param {() => boolean} isBusy
 */
export function createControls(first, commands, isBusy) {
  /** @type {Parameters<typeof bindKeys>[0]} */
  const bindings = {};
  /** @type {[string, string][]} */
  const legend = [];

  /**
   * Makes a key's listener that repeats only as fast as the server answers, so that play stops when the key is let go.
   * @param {() => void} command
   */
  const repeating = (command) => (/** @type {KeyboardEvent} */ event) => !(event.repeat && isBusy()) && command();

  /**
   * @param {string} label
   * @param {IconName} picture
   * @param {() => void} command
   * @param {{key?: string, repeats?: boolean}} [shortcut]
   */
  function tool(label, picture, command, { key, repeats } = {}) {
    if (key) {
      bindings[key.toLowerCase()] = repeats ? repeating(command) : (event) => event.repeat || control.hidden || command();
      legend.push([key, label.toLowerCase()]);
    }
    const control = button(icon(picture), command, { "aria-keyshortcuts": key });
    control.append(label);
    return control;
  }

  const arrows = (script.directional ? DIRECTIONS : []).map(({ move, label, letter }) => {
    bindings[letter] = bindings[`arrow${move}`] = repeating(() => commands.move(move));
    return button(icon(move), () => commands.move(move), { "aria-label": label, "data-direction": move });
  });
  if (script.directional) legend.push(["Arrows", "or"], ["WASD", "move"]);

  const hasUndo = offersUndo(first);
  const rewinds = hasUndo && kind.isSolo;
  const hasHints = rewinds && kind.hasHints;
  const undo = hasUndo && tool(words.undo, "undo", commands.undo, { key: "Z", repeats: true });
  const redo = rewinds && tool(words.redo, "redo", commands.redo, { key: "Y", repeats: true });
  const hint = hasHints && tool("Hint", "hint", commands.hint, { key: "H" });
  const autoplay = hasHints && tool("Autoplay", "play", commands.autoplay, { key: "P" });
  const restart = rewinds && tool("Restart", "restart", commands.restart, { key: "R" });
  const newGame = kind.isSolo && !first.contest && tool("New game", "plus", commands.newGame, { key: "N" });
  const options = newGame && script.createSetup && tool("Other options", "options", commands.otherOptions);
  const stop = hasHints && tool("Stop", "pause", commands.stopAutoplay);
  const next = kind.isSolo && first.contest && tool("Next deal", "forward", commands.nextDeal);
  if (next) {
    next.hidden = true;
    // Without an answer, the contest's page has the same button.
    nextDeal(first).then((deal) => (next.hidden = !deal), () => {});
  }
  const resign = tool("Resign", "flag", commands.resign);
  const leave = !kind.isSolo && tool("Leave", "leave", commands.leave);
  const another = !kind.isSolo && !first.contest && html("a", { class: "button", href: ANOTHER_TABLE }, "Another table");
  const pad = html("div", { class: "direction-pad", hidden: !script.directional || !load("arrows") }, ...arrows);
  const padSwitch = script.directional && tool("Arrow buttons", "arrows", switchPad);
  if (padSwitch) padSwitch.ariaPressed = String(!pad.hidden);
  let [shown, isAutoplaying] = [first, false];
  bindKeys(bindings);
  const keys = legend.length > 0 && keyLegend(legend);
  const noHelp = html("p", { class: "muted", hidden: true });

  /** @param {string | null} why */
  function hideHelp(why) {
    if (!why || !hint || !autoplay) return;
    [hint.hidden, autoplay.hidden, noHelp.hidden, noHelp.textContent] = [true, true, false, why];
    if (keys) keys.replaceWith(keyLegend(legend.filter(([key]) => key !== "H" && key !== "P")));
  }
  if (hasHints) fetchHelpRefusal({ game: first.id }).then(hideHelp);

  const menu = createMenu((key) => key in bindings);
  if (script.directional) menu.notes.append(html("p", { class: "by-touch muted" }, touchHelp(first)));
  menu.notes.append(noHelp, keys || "");
  const row = html("div", { class: "stage-tools" });

  function switchPad() {
    save("arrows", pad.hidden);
    if (padSwitch) padSwitch.ariaPressed = String(pad.hidden);
    pad.hidden = !pad.hidden;
  }

  function placeControls() {
    const atHand = [undo, isAutoplaying ? stop : hint, kind.hasLevels && restart ? restart : newGame, next, leave,
      isStuck(shown) && !undo && !newGame && resign, resign.hidden && another, menu.opener].filter((control) => !!control);
    const all = [redo, autoplay, restart, newGame, options, padSwitch, another, resign].filter((control) => !!control);
    const focused = row.contains(document.activeElement);
    arrange(row, atHand);
    arrange(menu.items, all.filter((control) => !atHand.includes(control)));
    if (focused && !row.contains(document.activeElement)) menu.opener.focus({ preventScroll: true });
  }

  return {
    element: html("div", { class: "stage-at-hand stack" }, pad, row, menu.element),
    /** The part of the menu for what there is to say about the game. */
    notes: menu.notes,

    /** @param {Game} game */
    update(game) {
      const isWaiting = game.status === "waiting";
      resign.hidden = game.state === null || hasRetired(game) || !guarded(() => script.canResign(game));
      if (leave) leave.hidden = !isWaiting;
      if (another) another.hidden = isWaiting;
      if (undo) undo.hidden = isWaiting || hasRetired(game);
      if (keys && undo) keys.hidden = undo.hidden;
      if (undo) setAvailable(undo, game.can_undo);
      if (restart) setAvailable(restart, game.can_undo);
      if (redo) setAvailable(redo, game.can_redo);
      menu.opener.hidden = isWaiting || hasRetired(game);
      shown = game;
      placeControls();
    },

    /** @param {string} [move] */
    markHint(move) {
      for (const arrow of arrows) arrow.classList.toggle("hinted", arrow.dataset.direction === move);
    },

    /** @param {boolean} isOn */
    markAutoplay(isOn) {
      isAutoplaying = isOn;
      placeControls();
    },
  };
}
