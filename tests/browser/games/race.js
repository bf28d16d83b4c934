// A game for two to four, in which the first to reach three wins.

export default {
  id: "race",
  name: "Race",
  players: [2, 4],
  start: ({ players }) => ({ steps: Array(players).fill(0), turn: 0 }),
  turn: ({ turn }) => turn,
  legalMoves: () => ["step"],
  play(state, _move, { seat, players }) {
    state.steps[seat] += 1;
    state.turn = (seat + 1) % players;
  },
  result: ({ steps }) => (steps.includes(3) ? { winners: [steps.indexOf(3)] } : null),
};
