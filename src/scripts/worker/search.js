// A Monte Carlo tree search, which needs nothing of a game but its legal moves and its result.
//
// It sees the whole state, so it is only for games without secrets. Its chance is its own, so it knows nothing of what
// the seed will bring. A playout changes one live state, and nothing checks it: the server plays the chosen move anew.

import { host } from "./globals.js";
import { contextOf, placesOf, rules, withClock } from "./harness.js";

/**
 * @typedef {object} Node
 * @property {number} visits
 * @property {number} reward The sum of the results of all visits, for the seat that made the move to this node.
 * @property {Map<string, Node>} children
 */

/** The weight of trying a move against that of its results so far, which lie between 0 and 1. */
const EXPLORATION = 0.7;
/** The most moves in a playout. A longer one counts as a draw. */
const MAX_PLAYOUT = 400;
/** The fewest moves that a search simulates. On a busy machine it runs past its time for them, up to the longest time. */
const LEAST_MOVES = 100;
const LONGEST_MILLISECONDS = 1000;

/** @returns {Node} */
const newNode = () => ({ visits: 0, reward: 0, children: new Map() });

/**
 * The move with the highest upper confidence bound. One that was never tried comes first.
 * @param {Node} parent
 * @param {string[]} moves
 */
function choose(parent, moves) {
  const untried = moves.filter((move) => !parent.children.has(move));
  if (untried.length > 0) {
    const move = untried[host.word() % untried.length];
    parent.children.set(move, newNode());
    return move;
  }
  const logVisits = Math.log(parent.visits);
  const bounds = moves.map((move) => {
    const { visits, reward } = /** @type {Node} */ (parent.children.get(move));
    return reward / visits + EXPLORATION * Math.sqrt(logVisits / visits);
  });
  return moves[bounds.indexOf(bounds.reduce((best, bound) => Math.max(best, bound)))];
}

/**
 * The share of the other seats that `seat` is ahead of, with a tie as a half.
 * @param {number[]} places
 * @param {number} seat
 */
function shareBeaten(places, seat) {
  const halves = places.reduce((sum, other) => sum + Math.sign(other - places[seat]) + 1, -1);
  return halves / (2 * (places.length - 1));
}

/**
 * @param {string} options
 * @param {string} rootState
 * @param {string} milliseconds
 * @param {string} rootSeat The seat on turn to find a move for.
 * @param {import("./harness.js").Moment} moment
 * @returns {string} The best move that was found, or null, as JSON.
 */
export function search(options, rootState, milliseconds, rootSeat, ...moment) {
  const ctx = contextOf(options);
  const refuse = () => {
    throw new Error("refused");
  };
  const contexts = Array.from({ length: ctx.players }, (_, seat) => withClock({ ...ctx, seat, refuse, emit() {} }, moment));
  const root = newNode();
  const time = Number(milliseconds);
  let played = 0;
  const isTimeUp = () => host.elapsed() >= (played < LEAST_MOVES ? LONGEST_MILLISECONDS : time);

  // Rules may change the copy of the state that they are asked about. Those that do so get a copy here too.
  const trial = JSON.parse(rootState);
  for (const name of ["result", "turn", "legalMoves"]) rules[name](trial, contexts[+rootSeat]);
  const needsCopies = JSON.stringify(trial) !== rootState;
  const copy = (/** @type {unknown} */ state) => JSON.parse(JSON.stringify(state));

  /** Follows the tree to a move that is new to it, plays on at random, and counts the result along the way. */
  function playOut() {
    const state = JSON.parse(rootState);
    /** @type {[Node, number][]} */
    const path = [];
    /** @type {Node | undefined} */
    let node = root;
    let result;
    for (let length = 0; length < MAX_PLAYOUT && !isTimeUp(); length++, played++) {
      result = rules.result(needsCopies ? copy(state) : state, ctx);
      if (result) break;
      const turn = length === 0 ? +rootSeat : rules.turn(needsCopies ? copy(state) : state, ctx);
      const seat = typeof turn === "number" ? turn : Math.min(...turn);
      const moves = rules.legalMoves(needsCopies ? copy(state) : state, contexts[seat]);
      if (moves.length === 0) break;
      /** @type {string} */
      const move = node ? choose(node, moves) : moves[host.word() % moves.length];
      if (node) {
        /** @type {Node} */
        const child = /** @type {Node} */ (node.children.get(move));
        path.push([child, seat]);
        node = child.visits > 0 ? child : undefined;
      }
      rules.play(state, move, contexts[seat]);
    }
    const places = (result?.winners || result?.places) && placesOf(result, ctx);
    root.visits += 1;
    for (const [visited, seat] of path) {
      visited.visits += 1;
      visited.reward += places ? shareBeaten(places, seat) : Number(result?.won ?? 0.5);
    }
  }

  host.enter("play");
  try {
    while (!isTimeUp()) playOut();
  } catch {
    // A move that the rules fail on ends the search, which then goes by what it has.
  }
  // Among few playouts, the number of visits tells little, so the results break its ties.
  const merit = (/** @type {Node} */ { visits, reward }) => visits + reward / visits;
  const tried = [...root.children].filter(([, node]) => node.visits > 0);
  return JSON.stringify(tried.sort(([, one], [, other]) => merit(other) - merit(one))[0]?.[0] ?? null);
}
