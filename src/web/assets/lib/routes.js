// The type of each route's answer, from the types that are generated from the OpenAPI document. This module has no code.

/** @import { paths } from "../openapi.js" */
/** @import { Game, HistoryEntry, Schemas } from "../turnkeep/index.js" */

/**
 * A route as the type of a template string, with `${string}` for each parameter.
 * @template R
 * @typedef {R extends `${infer Head}{${string}}${infer Tail}` ? `${Head}${string}${Pattern<Tail>}` : R} Pattern
 */
/**
 * The operations of the route that a path is written for. The path has a placeholder for each parameter, and may have a query.
 * @template P
 * @typedef {P extends `${infer Path}?${string}` ? Route<Path>
 *   : {[R in keyof paths]: [P, Pattern<R>] extends [Pattern<R>, P] ? paths[R] : never}[keyof paths]} Route
 */
/**
 * A generated shape with the library's types for games and history entries, whose states a board may read.
 * @template T
 * @typedef {T extends Schemas["Game"] ? Game : T extends Schemas["HistoryItem"] ? HistoryEntry
 *   : T extends {items: (infer I)[]} ? Omit<T, "items"> & {items: Refined<I>[]} : T} Refined
 */
/**
 * The JSON of a response, or a file if it has any other content.
 * @template R
 * @typedef {R extends {content: infer C} ? (C extends {"application/json": infer T} ? Refined<T> : Blob) : never} Content
 */
/**
 * The body of a successful answer to a method and a path.
 * @template {string} M
 * @template P
 * @typedef {[Route<P>] extends [never] ? unknown
 *   : Route<P> extends Record<Lowercase<M>, {responses: infer R}> ? Content<R[keyof R & (200 | 201)]> : unknown} Answer
 */
/**
 * An item of the list at a path.
 * @template P
 * @typedef {Answer<"GET", P> extends {items: (infer I)[]} ? I : never} Item
 */

export {};
