// A game in which three seats vote at the same time, each from a long list of its own.

export default {
  id: "ballot",
  name: "Ballot",
  players: 3,
  start: () => ({ votes: [null, null, null] }),
  turn: ({ votes }) => [0, 1, 2].filter((seat) => votes[seat] === null),
  legalMoves: (_state, { seat }) => Array.from({ length: 100 }, (_, number) => `${"abc"[seat]}${number}`),
  play(state, move, { seat }) {
    state.votes[seat] = move;
  },
  result: ({ votes }) => (votes.includes(null) ? null : { won: true }),
  draw: ({ votes }) => [votes.map((vote, seat) => ({ text: vote ?? "?", move: `${"abc"[seat]}0` }))],
};
