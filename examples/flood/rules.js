// Flood: a puzzle that hides nothing, so its seed is open, and its page runs these rules too, through `playLocally`.
// `bot` gives the hints, and board.js draws it.

/** @typedef {{size: keyof typeof SIDES, colours: number}} Options */
/** @typedef {{side: number, squares: string[], movesLeft: number}} State Each square's colour, in rows from the top left. */

const SIDES = { small: 9, medium: 13, large: 17 };
const TONES = { red: 3, yellow: 7, green: 2, blue: 1, purple: 4, orange: 5 };
const COLOURS = Object.keys(TONES);
/** The moves that a player gets beyond those that the bot needs. */
const SPARE_MOVES = 1;

/**
 * The squares that are joined to the top left corner, through its own colour or through `next`.
 * @param {State} state
 * @param {string} [next]
 */
function flooded({ side, squares }, next) {
  const found = new Set([0]);
  // A loop over a Set also visits what is added on the way.
  for (const square of found) {
    const x = square % side;
    for (const other of [square - side, square + side, x > 0 ? square - 1 : -1, x < side - 1 ? square + 1 : -1]) {
      if (squares[other] === squares[square] || (next && squares[other] === next)) found.add(other);
    }
  }
  return found;
}

/** @type {(state: State, colour: string) => void} */
function pour(state, colour) {
  for (const square of flooded(state)) state.squares[square] = colour;
}

/** @type {(state: State) => boolean} */
const isFull = ({ squares }) => squares.every((colour) => colour === squares[0]);

/** @type {(state: State, ctx: {options: Options}) => string[]} */
const otherColours = ({ squares }, { options }) => COLOURS.slice(0, options.colours).filter((colour) => colour !== squares[0]);

/** @type {(state: State, colours: string[]) => string} The colour that gains the most squares. */
function greediest(state, colours) {
  const sizes = colours.map((colour) => flooded(state, colour).size);
  return colours[sizes.indexOf(Math.max(...sizes))];
}

/** @type {import("../../src/cli/template/turnkeep.js").Rules<State, State, Options>} */
export default {
  id: "flood",
  name: "Flood",
  description: "Fill the board with one colour. " +
    "Your flood starts in the top left corner. Each move gives it a new colour, and it takes in the squares of that " +
    "colour that it touches. Fill the board before your moves run out. Every board can be won.",
  moveHelp: `A colour: ${COLOURS.join(", ")}.`,
  options: {
    size: { default: "small", oneOf: ["small", "medium", "large"] },
    colours: { default: 6, min: 3, max: 6 },
  },
  openSeed: true,
  leaderboard: { order: ["moves"], wonOnly: true },

  start({ options, random }) {
    const side = SIDES[options.size];
    const squares = Array.from({ length: side * side }, () => COLOURS[random.below(options.colours)]);
    // The bot plays a copy first, so that the limit is one that can be met.
    const trial = { side, squares: [...squares], movesLeft: SPARE_MOVES };
    for (; !isFull(trial); trial.movesLeft += 1) pour(trial, greediest(trial, otherColours(trial, { options })));
    return { side, squares, movesLeft: trial.movesLeft };
  },

  legalMoves: otherColours,

  play(state, colour) {
    pour(state, colour);
    state.movesLeft -= 1;
  },

  result: (state) => (isFull(state) || state.movesLeft === 0 ? { won: isFull(state) } : null),
  score: (state) => flooded(state).size,
  bot: greediest,

  // For `?format=text`, and for the page should board.js fail.
  draw({ side, squares }) {
    const cells = squares.map((colour) => ({ text: colour[0], move: colour, tone: TONES[/** @type {keyof TONES} */ (colour)] }));
    return Array.from({ length: side }, (_, y) => cells.slice(y * side, (y + 1) * side));
  },
};
