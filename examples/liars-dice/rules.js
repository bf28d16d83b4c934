// Liar's Dice: secrets, and seats that go out. `onRetire` takes a leaver's dice off the table, and the others play on.

/** @typedef {{dice: number, wild_ones: boolean}} Options */
/** @typedef {{count: number, face: number}} Claim That the table has at least so many dice of a face. */
/** @typedef {Claim & {seat: number}} Bid */
/** @typedef {{type: "reveal", bid: Bid, caller: number, cups: number[][], found: number, loser: number}} Reveal */
/** @typedef {Reveal | {type: "left", seat: number}} Ending How a round ended. */
/** @typedef {{cups: number[][], bids: Bid[], turn: number, out: number[], last: Ending | null}} State `out` is in the order of going. */
/** @typedef {{you: number | null, cup: number[], counts: number[], bids: Bid[], last: Ending | null}} View `counts` has each seat's number of dice. */
/** @typedef {import("../../src/cli/template/turnkeep.js").Random} Random */

/** A bot bluffs in one move of this many. */
const BLUFFS = 5;

/** @type {(count: number, random: Random) => number[]} */
const roll = (count, random) => Array.from({ length: count }, () => 1 + random.below(6)).sort();

/** @type {(dice: number[], face: number, options: Options) => number} */
const matching = (dice, face, { wild_ones }) => dice.filter((die) => die === face || (wild_ones && die === 1)).length;

/** @type {(claim: Claim) => string} */
const moveOf = ({ count, face }) => `${count}x${face}`;

/** @type {(move: string) => Claim} */
function claimOf(move) {
  const [count, face] = move.split("x").map(Number);
  return { count, face };
}

/** @type {(state: State, seat: number) => void} Gives the turn to a seat, or to the next one that has dice. */
function passTo(state, seat) {
  state.turn = seat % state.cups.length;
  if (state.cups[state.turn].length === 0) passTo(state, seat + 1);
}

/** @type {(state: State, ending: Ending, opener: number, random: Random) => void} */
function nextRound(state, ending, opener, random) {
  state.cups = state.cups.map((cup) => roll(cup.length, random));
  state.bids = [];
  state.last = ending;
  passTo(state, opener);
}

/** @type {(claim: Claim, cup: number[], unseen: number, options: Options) => number} The chance that a claim is true, to one who sees a cup. */
function odds({ count, face }, cup, unseen, options) {
  const hit = options.wild_ones ? 1 / 3 : 1 / 6;
  const needed = count - matching(cup, face, options);
  let chance = 1;
  for (let hits = 0, exactly = Math.pow(1 - hit, unseen); hits < needed; hits++) {
    chance -= exactly;
    exactly *= ((unseen - hits) / (hits + 1)) * (hit / (1 - hit));
  }
  return chance;
}

/** @type {(ending: Ending) => string[]} */
function tell(ending) {
  if (ending.type === "left") return [`Seat ${ending.seat} left, so the dice were rolled again.`];
  const { bid, caller, cups, found, loser } = ending;
  return [
    `Seat ${caller} called seat ${bid.seat}'s ${moveOf(bid)}, and the table had ${found}. Seat ${loser} lost a die.`,
    ...cups.flatMap((cup, seat) => (cup.length > 0 ? [`  Seat ${seat} had ${cup.join(" ")}`] : [])),
  ];
}

/** @type {import("../../src/cli/template/turnkeep.js").Rules<State, View, Options>} */
export default {
  id: "liars-dice",
  name: "Liar's Dice",
  description: "Bluff about your dice, or call the bluff. " +
    "Everyone rolls their dice, and sees only their own. A bid such as “four 5s” claims that the whole table has at least " +
    "four dice that show 5. Ones are wild, unless you turn that off: they count as any face, and cannot be bid. On your turn, bid more " +
    "dice, or as many of a higher face, or call the last bidder a liar. Then all dice are shown. If the bid was true, the caller loses " +
    "a die, and otherwise the bidder does. The loser opens the next round. The last player with dice wins.",
  moveHelp: "A bid such as 4x5, for four 5s, or liar.",
  players: [2, 6],
  options: { dice: { default: 5, min: 1, max: 5 }, wild_ones: { default: true } },
  secrets: true,
  onTimeout: "move",

  start: ({ options, players, random }) => ({
    cups: Array.from({ length: players }, () => roll(options.dice, random)),
    bids: [],
    turn: 0,
    out: [],
    last: null,
  }),

  turn: (state) => state.turn,

  legalMoves({ cups, bids }, { options }) {
    const bid = bids.at(-1);
    const faces = options.wild_ones ? [2, 3, 4, 5, 6] : [1, 2, 3, 4, 5, 6];
    const claims = cups.flat().flatMap((_, index) => faces.map((face) => ({ count: index + 1, face })));
    if (!bid) return claims.map(moveOf);
    return ["liar", ...claims.filter(({ count, face }) => count > bid.count || (count === bid.count && face > bid.face)).map(moveOf)];
  },

  play(state, move, { seat, options, random, emit }) {
    if (move !== "liar") {
      state.bids.push({ seat, ...claimOf(move) });
      emit({ type: "bid", seat, ...claimOf(move) });
      return passTo(state, seat + 1);
    }
    const bid = state.bids[state.bids.length - 1];
    const found = matching(state.cups.flat(), bid.face, options);
    const loser = found >= bid.count ? seat : bid.seat;
    /** @type {Reveal} */
    const reveal = { type: "reveal", bid, caller: seat, cups: state.cups.map((cup) => [...cup]), found, loser };
    emit(reveal);
    state.cups[loser].pop();
    if (state.cups[loser].length === 0) state.out.push(loser);
    nextRound(state, reveal, loser, random);
  },

  // The bids so far counted on the leaver's dice, so the round begins again.
  onRetire(state, seat, { random, emit }) {
    if (state.out.includes(seat)) return;
    state.cups[seat] = [];
    state.out.push(seat);
    emit({ type: "left", seat });
    nextRound(state, { type: "left", seat }, state.turn, random);
  },

  result({ cups, out }) {
    if (out.length < cups.length - 1) return null;
    return { places: cups.map((_, seat) => (out.includes(seat) ? cups.length - out.indexOf(seat) : 1)) };
  },

  view: ({ cups, bids, last }, you) => ({ you, cup: you === null ? [] : cups[you], counts: cups.map((cup) => cup.length), bids, last }),

  bot({ cup, counts, bids }, legalMoves, { options, random }) {
    const unseen = counts.reduce((sum, count) => sum + count) - cup.length;
    const chance = (/** @type {Claim} */ claim, held = cup) => odds(claim, held, unseen, options);
    const raises = legalMoves.filter((move) => move !== "liar").map(claimOf);
    const bid = bids.at(-1);
    if (bid) {
      // A bidder tends to hold what they bid, so a bid is likelier than the dice alone would say.
      const trust = (2 * chance(bid) + chance({ ...bid, count: bid.count - 1 })) / 3;
      if (raises.every((raise) => chance(raise) < 1 - trust)) return "liar";
    }
    // A bluff is the bid that other dice would have made.
    const held = random.below(BLUFFS) === 0 ? roll(cup.length, random) : cup;
    const chances = raises.map((raise) => chance(raise, held));
    const enough = Math.min(0.7, Math.max(...chances));
    const boldest = raises.filter((_, index) => chances[index] >= enough).slice(-2);
    return moveOf(boldest[random.below(boldest.length)]);
  },

  draw({ you, cup, counts, bids, last }, { options }) {
    const rows = counts.map((count, seat) => {
      const dice = (seat === you ? cup : Array(count).fill("?")).join(" ") || "out";
      const said = bids.filter((bid) => bid.seat === seat).map(moveOf).join(" ");
      return `${seat}${seat === you ? " (you)" : "      "}  ${dice.padEnd(9)}  ${said}`.trimEnd();
    });
    const bid = bids.at(-1);
    return [
      ...(last ? [...tell(last), ""] : []),
      "Seat     Dice       Bids",
      ...rows,
      "",
      `Dice in play: ${counts.reduce((sum, count) => sum + count)}${options.wild_ones ? ", and ones are wild" : ""}.`,
      ...(bid ? [`The bid to beat is ${moveOf(bid)}, by seat ${bid.seat}.`] : []),
    ].join("\n");
  },
};
