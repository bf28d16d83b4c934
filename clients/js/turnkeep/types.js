// The API's shapes, from the types that are generated from its OpenAPI document. This module has no code.

/** @typedef {import("../openapi.js").components["schemas"]} Schemas */

/** @typedef {"token" | "applied" | "rejected" | "events" | "hint"} OccasionalField */

/**
 * A game as the API gives it. Name its kind's types to have them checked, as in `Game<MyState>`.
 * @template [State=any]
 * @template [Options=any]
 * @template [Event=any]
 * @typedef {Required<Omit<Schemas["Game"], OccasionalField | "state" | "options" | "players">>
 *   & Pick<Schemas["Game"], Exclude<OccasionalField, "events">>
 *   & {status: "waiting" | "active" | "finished", players: Required<Schemas["Seated"]>[]}
 *   & {state: State, options: Options, events?: Event[]}} Game
 */

/** @typedef {Problem["code"] | "no_answer" | "gateway" | "rules_differ"} Code The server's error codes, and the library's own. */
/**
 * Something that a player has asked for and the server has not confirmed. A string is a move. A `plan` stands for moves
 * that are not known until their turn.
 * @typedef {string | {type: "undo" | "redo", count: number | "all"} | {type: "plan"}} Step
 */
/** @typedef {Record<string, any>} Rules The default export of a rules.js. */
/** @typedef {{id: string, version: number}} GameVersion The part of a game that a write needs. */
/** @typedef {Omit<Schemas["HistoryItem"], "events" | "state"> & {events: any[], state?: any}} HistoryEntry */
/** @typedef {Schemas["Problem"] & {game?: Game, limit?: number, dropped?: Step[]}} Problem */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query A request's query. Null and undefined values are left out. */

/**
 * One game's part of the answer to `moveMany`.
 * @typedef {(Pick<Game, "version" | "status" | "outcome" | "score" | "state" | "legal_moves"> & {game: string, error?: undefined})
 *   | {game: string, error: Problem}} MoveResult
 */

export {};
