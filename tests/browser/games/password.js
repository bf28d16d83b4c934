// A game that is drawn as text and played by typing. All its words look like markup, and the move "crash" throws.

export default {
  id: "password",
  name: "<i>Password</i>",
  options: {
    word: { default: "Sesame", min: 1, max: 12 },
    maxTries: { default: 3, min: 1, max: 9 },
    loud: { default: false },
    door: { default: "oak", oneOf: ["oak", "iron"] },
  },
  start: () => ({ tries: [] }),
  play({ tries }, move, { refuse }) {
    if (move === "crash") throw new Error("on purpose");
    if (tries.includes(move)) refuse(`<b>${move}</b> was tried already!`);
    tries.push(move);
  },
  result({ tries }, { options }) {
    const won = tries.includes(options.word);
    return won || tries.length === options.maxTries ? { won } : null;
  },
  score: ({ tries }) => tries.length,
  draw: ({ tries }) => ["<u>Who goes there?</u>", ...tries].join("\n"),
};
