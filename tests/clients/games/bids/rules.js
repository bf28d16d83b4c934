// A short game of all that a table can have: hidden hands, bids at the same time, chance in each step, the clock, and seats that leave.

const turn = ({ bids, out }) => [...bids.keys()].filter((seat) => bids[seat] === null && !out.includes(seat));

function settle(state, { random, emit, options }) {
  if (turn(state).length > 0) return;
  const winner = state.bids.indexOf(Math.max(...state.bids));
  state.points[winner] += options.double ? 2 * state.prize : state.prize;
  emit({ winner, bids: state.bids });
  Object.assign(state, { bids: state.bids.map(() => null), prize: random.below(3), round: state.round + 1 });
}

export default {
  id: "bids",
  name: "Bids",
  players: [2, 4],
  secrets: true,
  options: { rounds: { default: 2, min: 1, max: 3 }, double: { default: false }, end: { default: "places", oneOf: ["places", "shared"] } },
  start: ({ players, random }) => ({
    hands: Array.from({ length: players }, () => random.shuffle([1, 2, 3, 4, 5])),
    bids: Array(players).fill(null),
    points: Array(players).fill(0),
    prize: random.below(3),
    round: 0,
    out: [],
    trace: [Date.now()],
  }),
  turn,
  legalMoves: ({ hands }, { seat }) => hands[seat].map((_, index) => String(index)),
  play(state, move, ctx) {
    [state.bids[ctx.seat]] = state.hands[ctx.seat].splice(Number(move), 1);
    state.trace.push(Math.random(), ctx.elapsed, new Date().toISOString());
    ctx.emit({ bid: state.bids[ctx.seat] }, [ctx.seat]);
    settle(state, ctx);
  },
  onRetire(state, seat, ctx) {
    state.out.push(seat);
    state.trace.push(Math.random(), ctx.elapsed);
    ctx.emit({ hand: state.hands[seat] }, [...state.bids.keys()]);
    settle(state, ctx);
  },
  result({ round, points }, { options }) {
    if (round < options.rounds) return null;
    return options.end === "shared" ? { won: points[0] > 0 } : { places: points.map((own) => 20 - own), scores: points };
  },
  score: ({ round }) => round,
  view: (state, seat, { options }) => ({
    hand: seat === null ? null : state.hands[seat],
    options,
    // The digest lets any one view vouch for the whole state.
    digest: [...JSON.stringify(state)].reduce((hash, character) => (Math.imul(hash, 31) + character.charCodeAt(0)) | 0, 0),
  }),
};
