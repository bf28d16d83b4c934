// Goofspiel: moves at the same time. `turn` names every seat that has yet to bid, and `view` hides the bids until all are in.
// There is no `onRetire`, so `bot` plays on for a seat that leaves.

/** @typedef {{cards: number}} Options */
/** @typedef {{prize: number, pot: number, bids: number[], winner: number | null}} Round A finished round. Its pot is its prize and what ties had left. */
/** @typedef {{prizes: number[], rounds: Round[], bids: (number | null)[]}} State The prizes in the order in which they come, and the bids so far. */
/**
 * @typedef {object} View
 * @property {number | null} you
 * @property {number | null} bid The viewer's own bid in this round.
 * @property {number | null} prize The prize on offer, or null at the end.
 * @property {number} pot
 * @property {number[]} coming The prizes after this one, from the lowest, since their order is secret.
 * @property {{hand: number[], points: number, hasBid: boolean}[]} seats A card stays in its hand until the bids are shown.
 * @property {Round[]} rounds
 */

/** @type {(cards: number[]) => number[]} */
const ascending = (cards) => cards.toSorted((one, other) => one - other);

/** @type {(state: State, seat: number) => number[]} */
const handOf = ({ prizes, rounds }, seat) => ascending(prizes).filter((card) => rounds.every(({ bids }) => bids[seat] !== card));

/** @type {(state: State) => number[]} */
const pointsOf = ({ rounds, bids }) => bids.map((_, seat) => rounds.reduce((sum, { winner, pot }) => sum + (winner === seat ? pot : 0), 0));

/** @type {(state: State) => number} */
function potOf({ prizes, rounds }) {
  const last = rounds.at(-1);
  return (prizes[rounds.length] ?? 0) + (last?.winner === null ? last.pot : 0);
}

/** @type {(round: Round) => string} */
function tell({ pot, bids, winner }) {
  return `Last bids: ${bids.join(", ")}. ${winner === null ? "A tie, so nobody" : `Seat ${winner}`} took the pot of ${pot}.`;
}

/** @type {import("../../src/cli/template/turnkeep.js").Rules<State, View, Options>} */
export default {
  id: "goofspiel",
  name: "Goofspiel",
  description: "Outbid the others for prizes, in secret. " +
    "Everyone holds the same cards, from 1 up, and the prizes have those values too. Each round turns up one prize, " +
    "and everyone bids a card for it at the same time, in secret. The highest bid takes the prize, and every card that was bid is gone. " +
    "If the highest bid is tied, the prize is added to the next one, or lost in the last round. Whoever has the most points at the end wins.",
  moveHelp: "A card from your hand, such as 7.",
  players: [2, 5],
  options: { cards: { default: 13, min: 5, max: 13 } },
  secrets: true,
  onTimeout: "move",

  start: ({ options, players, random }) => ({
    prizes: random.shuffle(Array.from({ length: options.cards }, (_, index) => index + 1)),
    rounds: [],
    bids: Array(players).fill(null),
  }),

  turn: ({ bids }) => [...bids.keys()].filter((seat) => bids[seat] === null),
  legalMoves: (state, { seat }) => handOf(state, seat).map(String),

  play(state, move, { seat, emit }) {
    state.bids[seat] = Number(move);
    emit({ type: "bid", seat });
    const bids = state.bids.filter((bid) => bid !== null);
    if (bids.length < state.bids.length) return;
    const highest = Math.max(...bids);
    const winner = bids.indexOf(highest) === bids.lastIndexOf(highest) ? bids.indexOf(highest) : null;
    const round = { prize: state.prizes[state.rounds.length], pot: potOf(state), bids, winner };
    state.rounds.push(round);
    state.bids.fill(null);
    emit({ type: "reveal", ...round });
  },

  result(state) {
    if (state.rounds.length < state.prizes.length) return null;
    const scores = pointsOf(state);
    return { scores, places: scores.map((own) => 1 + scores.filter((other) => other > own).length) };
  },

  view: (state, you) => ({
    you,
    bid: you === null ? null : state.bids[you],
    prize: state.prizes[state.rounds.length] ?? null,
    pot: potOf(state),
    coming: ascending(state.prizes.slice(state.rounds.length + 1)),
    seats: pointsOf(state).map((points, seat) => ({ hand: handOf(state, seat), points, hasBid: state.bids[seat] !== null })),
    rounds: state.rounds,
  }),

  // The nth best pot is worth the nth best card. A bot that always bid that would be beaten by one more, so it varies.
  bot({ pot, coming, seats }, _legalMoves, { seat, random }) {
    const { hand } = seats[seat];
    const rivals = seats.flatMap((other, index) => (index === seat ? [] : other.hand));
    const rank = coming.filter((prize) => prize < pot).length;
    const isConceded = rank < hand.length / 2 && random.below(3) === 0;
    const most = Math.min(rank + 2, hand.length - 1);
    const card = hand[isConceded ? 0 : Math.max(0, most - random.below(seats.length + 1))];
    // The lowest card that is sure to win is enough, and one that is sure to lose may as well be the worst.
    const sure = hand.find((own) => own > Math.max(...rivals)) ?? card;
    const isHopeless = seats.some((other) => other.hand[0] > card);
    return String(isHopeless ? hand[0] : Math.min(card, sure));
  },

  draw({ you, bid, prize, pot, coming, seats, rounds }, { options }) {
    const last = rounds.at(-1);
    const offer = `Round ${rounds.length + 1} of ${options.cards}. The prize is ${prize}${pot === prize ? "" : `, and the pot ${pot}`}.`;
    const rows = seats.map(({ hand, points, hasBid }, seat) => {
      const status = prize === null ? "" : !hasBid ? "to bid" : seat === you ? `bid ${bid}` : "has bid";
      return `${seat}${seat === you ? " (you)" : "      "} ${String(points).padStart(4)}  ${status.padEnd(8)} ${hand.join(" ")}`.trimEnd();
    });
    return [
      ...(last ? [tell(last)] : []),
      ...(prize === null ? [] : [offer, `To come: ${coming.join(" ") || "nothing"}`]),
      "",
      prize === null ? "Seat  Points" : "Seat  Points  Now      Hand",
      ...rows,
    ].join("\n");
  },
};
