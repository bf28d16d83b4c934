// The library's public names.

export { playContest, playTurns } from "./bots.js";
export { Client } from "./client.js";
export { TurnkeepError } from "./error.js";
export { GameSession } from "./session.js";
export { simulate } from "./simulate.js";
export * from "./types.js";

/** @typedef {import("./session.js").GameSession} LocalGame The session that `playLocally` gives. */
/** @typedef {import("./simulate.js").Simulation} Simulation The game that `simulate` gives. */
