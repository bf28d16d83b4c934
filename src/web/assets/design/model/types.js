// What the designer asks of a game, and the shapes that its parts share. This module has no code.
// A map is in the API's form, but may be unfinished. It is never changed in place: each edit returns a new one.

/** @typedef {"up" | "right" | "down" | "left"} Side */

/**
 * A place on the map: a square, or for a piece that stands between squares, one of its sides.
 * @typedef {{x: number, y: number, side?: Side}} Spot
 */

/**
 * @template M
 * @typedef {object} Piece
 * @property {string} name
 * @property {M} sample A tiny, square map that shows the piece.
 * @property {boolean} [onSides] Whether the piece stands on a side of a square.
 * @property {(map: M, spot: Spot) => boolean} isAt
 * @property {(map: M, spot: Spot) => M} place
 * @property {(map: M, spot: Spot) => M} remove
 */

/**
 * A field of the map that is on no square: one of `choices`, or else a whole number that may be left out.
 * @typedef {object} Setting
 * @property {string} field
 * @property {string} label
 * @property {Record<string, string>} [choices] The label of each value that the field may have.
 * @property {number} [max]
 */

/**
 * The export `editor` of `games/KIND/editor.js`. A game without that file gets only the upload form.
 * @template [M=any]
 * @typedef {object} Editor
 * @property {M} starter A small level that can be won.
 * @property {string} advice What a level needs, in a sentence or two.
 * @property {number} shortestSide
 * @property {Piece<M>[]} pieces
 * @property {Setting[]} settings
 * @property {(map: M) => {width: number, height: number}} size
 * @property {(map: M, width: number, height: number) => M} resize
 * @property {(map: M) => SVGSVGElement} draw Draws a map, at one unit to a square and without a margin.
 * @property {(map: M) => M} tidy Normalises a map, the API's too, so that maps of the same level are equal.
 * @property {(map: M) => string | null} fault Why the map cannot be played, if it cannot.
 */

/**
 * @typedef {object} Level
 * @property {string} key An id that stays with the level when the order changes.
 * @property {string} title
 * @property {string} author The level's author, or empty if that is the pack's author.
 * @property {any} map
 */

/** @typedef {{name: string, author: string, levels: Level[]}} Content */

/**
 * A draft as the browser keeps it.
 * @typedef {object} StoredDraft
 * @property {string} id
 * @property {string} revision A random value that differs after each change, in whichever tab.
 * @property {number} savedAt
 * @property {Content} content
 * @property {{id: string, uploader: string, content: Content} | null} published The draft's pack, as last seen on the server.
 * @property {{after: string, content: Content} | null} unanswered What was sent as a new pack with no answer,
 *   and when the player's newest pack before it was made.
 */

export {};
