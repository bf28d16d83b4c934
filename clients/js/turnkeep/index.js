// The library's public names.

export { Client } from "./client.js";
export { playContest } from "./contests.js";
export { TurnkeepError } from "./error.js";
export { GameSession } from "./session.js";
export { simulate } from "./simulate.js";
export { playTurns } from "./turns.js";
export * from "./types.js";

/** @typedef {import("./session.js").GameSession} LocalGame The session that `playLocally` gives. */
/** @typedef {import("./simulate.js").Simulation} Simulation The game that `simulate` gives. */
