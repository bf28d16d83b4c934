// @ts-check
// A game for turnkeep. `turnkeep dev` serves this folder, and reloads this file whenever you save it.

const SIZE = 5;
const JUMPS = 8;
const GOAL = 50;

/** @typedef {{ coins: number[], knight: number, jumps: number, purse: number }} State */

const SQUARES = Array.from({ length: SIZE * SIZE }, (_, square) => square);
const row = (/** @type {number} */ square) => Math.floor(square / SIZE);
const column = (/** @type {number} */ square) => square % SIZE;
const NAMES = SQUARES.map((square) => "abcdefgh"[column(square)] + (row(square) + 1));

/** The squares with coins that are a knight's jump away. */
const targets = (/** @type {State} */ { coins, knight }) =>
  SQUARES.filter((to) => coins[to] > 0 && Math.abs((row(to) - row(knight)) * (column(to) - column(knight))) === 2);

/** @type {import("./turnkeep.js").Rules<State>} */
export default {
  id: "GAME_ID",
  name: "GAME_NAME",
  description: `Jump like a knight in chess, and take the coins where you land. Collect ${GOAL} in ${JUMPS} jumps to win.`,
  moveHelp: "A square, counted from a1 at the top left",

  // The state is plain JSON, and holds all that changes. Chance comes from the game's seed, so a game can be replayed.
  start(ctx) {
    const knight = ctx.random.below(SQUARES.length);
    const coins = SQUARES.map((square) => (square === knight ? 0 : 1 + ctx.random.below(9)));
    return { coins, knight, jumps: JUMPS, purse: 0 };
  },

  // The server refuses every move that is not in this list, so `play` need not check.
  legalMoves: (state) => targets(state).map((square) => NAMES[square]),

  // Change the state in place, and return nothing.
  play(state, move) {
    state.knight = NAMES.indexOf(move);
    state.purse += state.coins[state.knight];
    state.coins[state.knight] = 0;
    state.jumps -= 1;
  },

  // Null means that the game goes on.
  result: (state) => (state.jumps > 0 && targets(state).length > 0 ? null : { won: state.purse >= GOAL }),

  // A game with a score has a leaderboard.
  score: (state) => state.purse,

  // Rows of cells make the board, in the browser and in the terminal. A click on a cell plays its `move`.
  draw(state) {
    const reachable = targets(state);
    const cells = SQUARES.map((square) => {
      if (square === state.knight) return { text: "N", label: "Your knight", tone: 1 };
      const text = String(state.coins[square] || ".");
      if (!reachable.includes(square)) return text;
      return { text, move: NAMES[square], label: `Take ${text} on ${NAMES[square]}`, tone: 2 };
    });
    return Array.from({ length: SIZE }, (_, y) => cells.slice(y * SIZE, (y + 1) * SIZE));
  },
};
