// A game of two rounds, in each of which every seat votes once, all at the same time. A yes is worth a point.

const turn = ({ due }) => [...due.keys()].filter((seat) => due[seat]);

export default {
  id: "vote",
  name: "Vote",
  players: [2, 4],
  start: ({ players }) => ({ round: 1, due: Array(players).fill(true), scores: Array(players).fill(0) }),
  turn,
  legalMoves: () => ["yes", "no"],
  play(state, move, { seat }) {
    state.scores[seat] += Number(move === "yes");
    state.due[seat] = false;
    if (turn(state).length > 0) return;
    state.round += 1;
    state.due.fill(true);
  },
  result({ round, scores }) {
    return round > 2 ? { winners: [...scores.keys()].filter((seat) => scores[seat] === Math.max(...scores)), scores } : null;
  },
};
