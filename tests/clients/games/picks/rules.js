// A game in which all seats move at the same time. In each of two rounds, a seat picks two numbers, and scores their sum.

const turn = ({ left }) => [...left.keys()].filter((seat) => left[seat] > 0);

export default {
  id: "picks",
  name: "Picks",
  players: [2, 4],
  start: ({ players }) => ({ round: 1, left: Array(players).fill(2), scores: Array(players).fill(0) }),
  turn,
  legalMoves: () => ["1", "2", "3"],
  play(state, move, { seat, emit }) {
    state.scores[seat] += Number(move);
    state.left[seat] -= 1;
    emit({ seat, move });
    if (turn(state).length > 0) return;
    state.round += 1;
    state.left.fill(2);
  },
  result({ round, scores }) {
    return round > 2 ? { winners: [...scores.keys()].filter((seat) => scores[seat] === Math.max(...scores)), scores } : null;
  },
};
