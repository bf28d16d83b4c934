// The seats count up to ten, all on turn at first. Alone, there is a time limit.
export default {
  id: "count-up",
  name: "Count up",
  players: [1, 3],
  timeLimit: (options) => (options.players === 1 ? 2 : null),
  start: () => ({ total: 0, last: 0 }),
  turn: (state, { players }) => (state.total ? (state.last + 1) % players : [...Array(players).keys()]),
  legalMoves: () => ["1", "4"],
  play(state, move, { seat }) {
    state.total += Number(move);
    state.last = seat;
  },
  result: (state) => (state.total < 10 ? null : { winners: [state.last] }),
};
