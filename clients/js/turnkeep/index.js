// The library's public names.

export { Client } from "./client.js";
export { TurnkeepError } from "./error.js";
export * from "./types.js";
