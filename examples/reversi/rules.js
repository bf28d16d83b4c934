// Reversi: two players and a board of cells. The page supplies the seats, the waiting room and the clock,
// and board.css makes discs of the cells.

/** @typedef {{board: (number | null)[], turn: number, last: number | null}} State Each square, in rows from a1, holds a seat's disc or null. */
/** @typedef {State & {you: number | null}} View */

const DISCS = [
  { colour: "black", text: "●", tone: 1, latest: { text: "◉", tone: 4 } },
  { colour: "white", text: "○", tone: 5, latest: { text: "◎", tone: 7 } },
];
const NAMES = Array.from({ length: 64 }, (_, square) => "abcdefgh"[square % 8] + (Math.floor(square / 8) + 1));

/** For each square, the lines that lead from it to the edge and are long enough to trap a disc. */
const RAYS = NAMES.map((_, square) =>
  [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]].map(([dx, dy]) => {
    const ray = [];
    for (let x = (square % 8) + dx, y = Math.floor(square / 8) + dy; x >= 0 && x < 8 && y >= 0 && y < 8; x += dx, y += dy) {
      ray.push(y * 8 + x);
    }
    return ray;
  }).filter((ray) => ray.length > 1)
);

/** @type {(board: State["board"], ray: number[], seat: number) => number} How many discs the seat would turn along a ray. */
function trapped(board, ray, seat) {
  let count = 0;
  while (count < ray.length - 1 && board[ray[count]] === 1 - seat) count += 1;
  return board[ray[count]] === seat ? count : 0;
}

/** @type {(board: State["board"], square: number, seat: number) => boolean} */
function canPlace(board, square, seat) {
  if (board[square] !== null) return false;
  const rays = RAYS[square];
  // Bots call this most, so a ray that begins with no opposing disc costs no call.
  for (let n = 0; n < rays.length; n++) {
    if (board[rays[n][0]] === 1 - seat && trapped(board, rays[n], seat) > 0) return true;
  }
  return false;
}

/** @type {(board: State["board"], seat: number) => boolean} */
const canMove = (board, seat) => board.some((_, square) => canPlace(board, square, seat));

/** @type {(board: State["board"]) => number[]} */
const discCounts = (board) => [0, 1].map((seat) => board.filter((disc) => disc === seat).length);

/** @type {import("../../src/cli/template/turnkeep.js").Rules<State, View>} */
export default {
  id: "reversi",
  name: "Reversi",
  description: "Trap discs to turn them to your colour. " +
    "Place a disc so that it traps a straight line of the other colour against one of yours, and that line becomes yours. " +
    "Black begins. A player who cannot trap anything is skipped. When neither can, whoever has more discs wins.",
  moveHelp: "A square from a1, at the top left, to h8.",
  players: 2,
  secrets: false,
  onTimeout: "move",

  start() {
    const board = Array(64).fill(null);
    board[28] = board[35] = 0;
    board[27] = board[36] = 1;
    return { board, turn: 0, last: null };
  },

  turn: (state) => state.turn,
  legalMoves: ({ board, turn }) => NAMES.filter((_, square) => canPlace(board, square, turn)),

  play(state, move, { seat }) {
    const { board } = state;
    const square = NAMES.indexOf(move);
    board[square] = seat;
    state.last = square;
    for (const ray of RAYS[square]) {
      for (let n = trapped(board, ray, seat) - 1; n >= 0; n--) board[ray[n]] = seat;
    }
    if (canMove(board, 1 - seat)) state.turn = 1 - seat;
  },

  // `play` passes the turn only to a seat that can move, so if the seat on turn cannot, neither can.
  result({ board, turn }) {
    if (canMove(board, turn)) return null;
    const [black, white] = discCounts(board);
    return { winners: black === white ? [] : [black > white ? 0 : 1] };
  },

  // Nothing is hidden. The view only tells `draw` who is looking.
  view: (state, seat) => ({ ...state, you: seat }),

  draw({ board, last, you }) {
    const tally = discCounts(board).map((count, seat) => {
      const { text, tone, colour } = DISCS[seat];
      const suffix = seat === you ? " (you)" : "";
      return { text: `${text} ${count}${suffix}`, tone, label: `${colour}${suffix} has ${count}` };
    });
    const cells = board.map((disc, square) => {
      if (disc === null) return { text: "·", move: NAMES[square], label: `${NAMES[square]}: empty` };
      const { text, tone, colour, latest } = DISCS[disc];
      if (square === last) return { ...latest, label: `${NAMES[square]}: ${colour}, the last move` };
      return { text, tone, label: `${NAMES[square]}: ${colour}` };
    });
    const coordinate = (/** @type {string} */ text) => ({ text, tone: 0 });
    const rows = Array.from({ length: 8 }, (_, y) => [coordinate(`${y + 1}`), ...cells.slice(y * 8, y * 8 + 8)]);
    return [tally, [..." abcdefgh"].map(coordinate), ...rows];
  },
};
