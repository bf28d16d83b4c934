// A published pack as a draft sees it, and how the two differ.

import { allItems, call } from "../../lib/api.js";
import { isolated } from "../../lib/dom.js";
import { nullIfGone } from "../../packs/own-packs.js";
import { isEqual } from "./draft.js";
import { newLevel } from "./drafts.js";
/** @import { Schemas } from "../../turnkeep/index.js" */
/** @import { Content, Editor, Level, StoredDraft } from "./types.js" */

/** @typedef {NonNullable<StoredDraft["published"]>} Published */
/** @typedef {Published & {numbers: number[]}} Numbered A published pack with its levels' numbers, which have gaps where an upload skipped one. */

/** The most levels in a draft. It is stored whole after each stroke, and a browser keeps only a few megabytes. */
export const MOST_LEVELS = 1000;

/**
 * @param {Editor} editor
 * @param {Schemas["Pack"]} pack
 * @returns {Promise<Numbered>}
 */
export async function withLevels(editor, { id, name, author, uploader }) {
  const items = await allItems(`/v1/packs/${id}/levels`, { maps: true });
  const levels = items.map((level) => newLevel(editor.tidy(level.map), level.title ?? "", (level.author !== author && level.author) || ""));
  const numbers = items.map(({ number }) => number);
  return { id, uploader: uploader ?? "", content: { name, author: author ?? "", levels }, numbers };
}

/**
 * @param {Editor} editor
 * @param {string} id
 * @returns {Promise<Numbered | null>} The pack with its levels, or null if it has been withdrawn.
 */
export function fetchPublished(editor, id) {
  return call("GET", `/v1/packs/${id}`).then((pack) => withLevels(editor, pack)).catch(nullIfGone);
}

/**
 * The level file that publishes a draft.
 * @param {Editor} editor
 * @param {Content} content
 */
export function levelFile(editor, { name, author, levels }) {
  const label = (/** @type {string} */ text) => text.replace(/\p{Cc}/gu, " ").trim() || undefined;
  return {
    name: label(name),
    author: label(author),
    levels: levels.map((level) => ({
      title: label(level.title),
      author: label(level.author) === label(author) ? undefined : label(level.author),
      map: editor.tidy(level.map),
    })),
  };
}

/**
 * Whether two packs would look the same to players.
 * @param {Editor} editor
 * @param {Content} one
 * @param {Content} other
 */
export function isSameContent(editor, one, other) {
  return isEqual(levelFile(editor, one), levelFile(editor, other));
}

/**
 * Whether a draft holds nothing that its pack lacks.
 * @param {Editor} editor
 * @param {StoredDraft} draft
 */
export function isAllPublished(editor, { content, published }) {
  return published !== null && isSameContent(editor, content, published.content);
}

/**
 * The levels of one pack whose maps are nowhere in another.
 * @param {Editor} editor
 * @param {Content} one
 * @param {Content} [other]
 */
export function levelsOnlyIn(editor, one, other) {
  const spelling = (/** @type {Level} */ { map }) => JSON.stringify(editor.tidy(map));
  const shared = new Set(other?.levels.map(spelling));
  return one.levels.filter((level) => !shared.has(spelling(level)));
}

/**
 * Names a level for a message, as in `level 3 (“Corner”)`.
 * @param {Content} content
 * @param {Level} level
 */
export function levelName({ levels }, level) {
  return `level ${levels.indexOf(level) + 1}${level.title.trim() && ` (“${isolated(level.title.trim())}”)`}`;
}
