// Mines: one player and hidden state. The mines are in the state, and `view` keeps them from the player.

/** @typedef {{difficulty: keyof typeof FIELDS}} Options */
/** @typedef {"dig" | "flag"} Tool */
/** @typedef {{mines: number[], open: number[], flags: number[], tool: Tool}} State The minefield, whose squares count in rows from 0. */
/** @typedef {number | "covered" | "flag" | "mine" | "blast"} Square What a square shows. A number counts the mines around an open square. */
/** @typedef {{squares: Square[], tool: Tool}} View */
/** @typedef {{width: number, height: number, mines: number}} Field */

const FIELDS = {
  easy: { width: 8, height: 8, mines: 8 },
  medium: { width: 10, height: 11, mines: 17 },
  hard: { width: 12, height: 13, mines: 32 },
};

const LOOKS = {
  covered: { text: "", tone: 0 },
  flag: { text: "⚑", tone: 7 },
  mine: { text: "✹", tone: 0 },
  blast: { text: "✹", tone: 3 },
};

/** @type {(field: Field) => number[]} */
const squaresOf = ({ width, height }) => [...Array(width * height).keys()];

/** @type {(square: number, field: Field) => string} */
const nameOf = (square, { width }) => "abcdefghijkl"[square % width] + (Math.floor(square / width) + 1);

/** @type {(square: number, field: Field) => number[]} Lists a square and the squares that touch it. */
function around(square, { width, height }) {
  const near = (/** @type {number} */ at, /** @type {number} */ size) => [at - 1, at, at + 1].filter((n) => n >= 0 && n < size);
  return near(Math.floor(square / width), height).flatMap((y) => near(square % width, width).map((x) => y * width + x));
}

/** @type {(state: State, square: number, field: Field) => number} */
const minesAround = ({ mines }, square, field) => around(square, field).filter((other) => mines.includes(other)).length;

/** @type {(state: State, square: number, field: Field) => void} */
function dig(state, square, field) {
  if (state.open.includes(square)) return;
  state.open.push(square);
  state.flags = state.flags.filter((flag) => flag !== square);
  if (minesAround(state, square, field) === 0) around(square, field).forEach((other) => dig(state, other, field));
}

/** @type {(state: State) => number} */
const safeSquaresOpen = ({ open, mines }) => open.filter((square) => !mines.includes(square)).length;

/** @type {(state: State, field: Field) => {won: boolean} | null} */
function resultOf(state, { width, height, mines }) {
  if (safeSquaresOpen(state) < state.open.length) return { won: false };
  return state.open.length === width * height - mines ? { won: true } : null;
}

/** @type {import("../../src/cli/template/turnkeep.js").Rules<State, View, Options>} */
export default {
  id: "mines",
  name: "Mines",
  description: "Dig up every square that hides no mine. A number counts the mines that touch its square. " +
    "Your first dig is always safe. Switch to Flag to mark a mine, so that you cannot dig there by mistake. " +
    "Wins are ranked by time, which runs from the start of the game.",
  moveHelp: "A square such as c4, on which the tool in hand is used, or dig or flag to change the tool.",
  options: { difficulty: { default: "easy", oneOf: ["easy", "medium", "hard"] } },
  secrets: true,
  // The server measures `time`. A board keeps its order for good, so a game that was ranked another way before needs a new season.
  leaderboard: { order: ["time"], wonOnly: true, season: "timed" },

  start: () => ({ mines: [], open: [], flags: [], tool: "dig" }),

  legalMoves({ open, flags, tool }, { options }) {
    const field = FIELDS[options.difficulty];
    const squares = squaresOf(field).filter((square) => !open.includes(square) && (tool === "flag" || !flags.includes(square)));
    return [...squares.map((square) => nameOf(square, field)), tool === "dig" ? "flag" : "dig"];
  },

  // The server has checked the move against `legalMoves`.
  play(state, move, { options, random }) {
    const field = FIELDS[options.difficulty];
    const square = squaresOf(field).findIndex((square) => nameOf(square, field) === move);
    if (move === "dig" || move === "flag") {
      state.tool = move;
    } else if (state.tool === "flag") {
      state.flags = state.flags.includes(square) ? state.flags.filter((flag) => flag !== square) : [...state.flags, square];
    } else {
      // The mines are laid at the first dig, and away from it.
      if (state.mines.length === 0) {
        const spared = around(square, field);
        state.mines = random.shuffle(squaresOf(field).filter((other) => !spared.includes(other))).slice(0, field.mines);
      }
      dig(state, square, field);
    }
  },

  result: (state, { options }) => resultOf(state, FIELDS[options.difficulty]),
  score: safeSquaresOpen,

  view(state, _seat, { options }) {
    const field = FIELDS[options.difficulty];
    const result = resultOf(state, field);
    const squares = squaresOf(field).map((square) => {
      const isMine = state.mines.includes(square);
      if (state.open.includes(square)) return isMine ? "blast" : minesAround(state, square, field);
      if (result && isMine) return result.won || state.flags.includes(square) ? "flag" : "mine";
      return !result && state.flags.includes(square) ? "flag" : "covered";
    });
    return { squares, tool: state.tool };
  },

  draw({ squares, tool }, { options }) {
    const field = FIELDS[options.difficulty];
    const cells = squares.map((square, index) => {
      const look = typeof square === "string" ? LOOKS[square] : square ? { text: `${square}`, tone: Math.min(square, 6) } : { text: "·" };
      return { ...look, move: nameOf(index, field), label: `${nameOf(index, field)}: ${square}` };
    });
    const unflagged = field.mines - squares.filter((square) => square === "flag").length;
    const tools = [
      tool === "dig" ? { text: "● Dig", tone: 6 } : { text: "○ Dig", move: "dig", label: "Switch to Dig" },
      tool === "flag" ? { text: "● Flag", tone: 7 } : { text: "○ Flag", move: "flag", label: "Switch to Flag" },
      { text: `✹ ${unflagged}`, label: `${unflagged} mines without a flag` },
    ];
    return [...Array.from({ length: field.height }, (_, y) => cells.slice(y * field.width, (y + 1) * field.width)), tools];
  },
};
