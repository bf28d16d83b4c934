// A game of 500 moves, of which cells offer two. It has a cell of each tone, and its words look like markup.

const TICKETS = Array.from({ length: 500 }, (_, number) => String(number));

export default {
  id: "lottery",
  name: "Lottery",
  start: () => ({ drawn: [] }),
  legalMoves: ({ drawn }) => TICKETS.filter((ticket) => !drawn.includes(ticket)),
  play: ({ drawn }, move) => void drawn.push(move),
  result: ({ drawn }) => (drawn.length === 5 ? { won: true } : null),
  bot: (_view, moves) => moves[0],
  draw({ drawn }) {
    if (drawn.at(-1) === "13") throw new Error("on purpose");
    const tones = [0, 1, 2, 3, 4, 5, 6, 7].map((tone) => ({ text: `tone ${tone}`, tone }));
    const first = { text: "<b>0</b>", move: "0", label: "<b>0</b> is first" };
    return [[first, { text: "1", move: "1" }, "drawn", drawn.at(-1) ?? ""], tones.slice(0, 4), tones.slice(4)];
  },
};
