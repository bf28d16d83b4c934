// A short game that uses every sort of chance, and shows only a view of its state.

export default {
  id: "draws",
  name: "Draws",
  openSeed: true,
  options: { cards: { default: 20, min: 2, max: 60 }, turns: { default: 6, min: 1, max: 1000 } },
  start: ({ options, random }) => ({ deck: random.shuffle([...Array(options.cards).keys()]), drawn: [Math.random()], turns: 0 }),
  legalMoves: () => ["roll", "wide", "shuffle", "Fraction", "dare", "crash"],
  play(state, move, { random, emit, refuse, seat }) {
    if (move === "roll") state.drawn.push(random.below(1), random.below(6));
    // Almost half of all words are too high for the first of these.
    if (move === "wide") state.drawn.push(random.below(2 ** 31 + 1), random.below(2 ** 32));
    if (move === "shuffle") state.drawn.push(...random.shuffle(Uint8Array.of(1, 2, 3)), random.shuffle(state.deck)[0]);
    if (move === "Fraction") state.drawn.push(Math.random(), random.below(10), Math.random());
    state.turns += 1;
    if (move === "dare" && random.below(2) === 0) refuse("the coin fell badly");
    if (move === "crash" && !globalThis.process) throw new Error("this move fails only on the server");
    emit({ move, seat, drawn: state.drawn });
    state.drawn.push(state.deck[state.turns % state.deck.length]);
  },
  result: ({ turns, deck }, { options }) => (turns < options.turns ? null : { won: deck[0] % 2 === 0 }),
  score: ({ drawn }) => Math.floor(drawn.reduce((sum, number) => sum + number)),
  secrets: false,
  view: ({ drawn, turns }, seat) => ({ drawn, turns, seat }),
};
