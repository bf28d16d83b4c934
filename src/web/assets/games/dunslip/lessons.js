// Teaches each rule when it first matters. The browser remembers those that the player has seen at work.

import { load, save } from "../../lib/storage.js";
import { encountersOf, outcomeOf } from "./moves.js";
/** @import { Game } from "../../turnkeep/index.js" */
/** @import { Happening } from "./scene.js" */

const STORAGE_KEY = "dunslip.learned";

const RULES = {
  slide: "You slide until something stops you.",
  pit: "A pit does not stop you: slide onto one, and you fall in.",
  goblin: "Slide at a goblin to kill it. You stop one square short.",
  treasure: "Slide at a treasure to take it. You stop one square short.",
  fright: "Stop beside a goblin, and it runs straight away from you.",
  scatter: "A kill sends the goblins next to it running.",
  closedExit: "While the exit is closed, you slide over it.",
  goblinInPit: "A goblin that runs into a pit is gone for good.",
  turnLimit: "Every move spends a turn. Get out before none is left.",
};

/** @typedef {keyof typeof RULES} Rule */

/**
 * @param {Game} game
 * @param {Happening[]} events
 * @returns {Rule[]} The rules that the move has just shown at work.
 */
function rulesAtWork({ state }, events) {
  const { slid, took, killed, frightened, scattered, drivenIntoPits } = outcomeOf(events);
  return chosen({
    slide: slid,
    pit: state.failed === "pit",
    goblin: killed,
    treasure: took,
    fright: frightened > 0,
    scatter: scattered > 0,
    goblinInPit: drivenIntoPits > 0,
    turnLimit: state.failed === "out_of_turns",
  });
}

/**
 * @param {Game} game
 * @returns {Rule[]} The rules to teach, the most pressing first: a limit on the whole plan, what the next move could meet, and the rest.
 */
function rulesThatMatter(game) {
  const { state, options: { map }, legal_moves } = game;
  const ahead = new Set(/** @type {Rule[]} */ (legal_moves.flatMap((move) => encountersOf(game, move))));
  const [hasPits, hasGoblins] = [map.pits.length > 0, state.goblins.length > 0];
  return [
    ...chosen({ turnLimit: state.turns_left !== null && game.move_count === 0 }),
    ...chosen(RULES).filter((rule) => ahead.has(rule)),
    ...chosen({ pit: hasPits, goblin: hasGoblins, treasure: state.treasures.length > 0, goblinInPit: hasPits && hasGoblins }),
  ];
}

/** @param {Partial<Record<Rule, unknown>>} choices */
function chosen(choices) {
  return /** @type {Rule[]} */ (Object.keys(choices)).filter((rule) => choices[rule]);
}

export function createTutor() {
  /** @type {Set<Rule>} The rules shown in this game. A player who wins has understood them, such as a pit that they never fell into. */
  const taught = new Set();

  return {
    /**
     * @param {Game} game
     * @param {Happening[]} events The events of the move that led to the game.
     * @returns {string} What the player should know at this position, if anything.
     */
    lessonAfter(game, events) {
      /** @type {Rule[]} */
      const before = load(STORAGE_KEY) ?? [];
      const learned = new Set([...before, ...rulesAtWork(game, events), ...(game.outcome === "won" ? taught : [])]);
      if (learned.size > before.length) save(STORAGE_KEY, [...learned]);
      if (game.legal_moves.length === 0) return "";
      const rule = rulesThatMatter(game).find((each) => !learned.has(each));
      if (rule) taught.add(rule);
      return [!learned.has("slide") && RULES.slide, rule && RULES[rule]].filter(Boolean).join(" ");
    },
  };
}
