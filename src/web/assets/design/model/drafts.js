// The drafts that the browser keeps for one game. Each has a key of its own, so that tabs never write over each other's.

import { isUnsaved, keysStartingWith, load, remove, save } from "../../lib/storage.js";
/** @import { Content, Editor, Level, StoredDraft } from "./types.js" */

/** Makes a random id, without `crypto.randomUUID`, which is missing on a site without HTTPS. */
export function randomKey() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * @param {unknown} map
 * @returns {Level}
 */
export function newLevel(map, title = "", author = "") {
  return { key: randomKey(), title, author, map };
}

export class Drafts {
  #prefix;
  #editor;

  /**
   * @param {string} kind
   * @param {Editor} editor
   */
  constructor(kind, editor) {
    this.#prefix = `drafts.${kind}.`;
    this.#editor = editor;
    this.#adoptSingleLevel(`draft.${kind}`);
  }

  /** Lists the game's drafts, the last one changed first. */
  all() {
    const stored = keysStartingWith(this.#prefix).map(load).filter((draft) => this.#isReadable(draft));
    return /** @type {StoredDraft[]} */ (stored).sort((a, b) => b.savedAt - a.savedAt);
  }

  /**
   * @param {string} id
   * @returns {StoredDraft | null}
   */
  find(id) {
    return load(this.#prefix + id);
  }

  /**
   * @param {Content} [content]
   * @param {StoredDraft["published"]} [published]
   */
  create(content = { name: "", author: "", levels: [newLevel(this.#editor.starter)] }, published = null) {
    return this.save({ id: randomKey(), content, published, unanswered: null });
  }

  /**
   * @param {Omit<StoredDraft, "revision" | "savedAt">} draft
   * @returns {StoredDraft}
   */
  save(draft) {
    const saved = { ...draft, revision: randomKey(), savedAt: Date.now() };
    save(this.#prefix + draft.id, saved);
    return saved;
  }

  /**
   * Whether the browser refused to store a draft, which then lasts only as long as the page.
   * @param {StoredDraft} draft
   */
  isUnsaved({ id }) {
    return isUnsaved(this.#prefix + id);
  }

  /** @param {string} id */
  delete(id) {
    remove(this.#prefix + id);
  }

  /**
   * Whether a stored draft is whole, since a damaged one must not break the page on every visit.
   * @param {any} draft
   */
  #isReadable(draft) {
    try {
      const { levels } = /** @type {Content} */ (draft.content);
      return levels.length > 0 && levels.every(({ map }) => this.#editor.size(this.#editor.tidy(map)).width > 0);
    } catch {
      return false;
    }
  }

  /**
   * Makes a draft of the single map, pack name and title that release 1 stored under three keys.
   * @param {string} key
   */
  #adoptSingleLevel(key) {
    const keys = [key, `${key}.name`, `${key}.title`];
    const [map, name, title] = keys.map(load);
    if (!map && !name && !title) return;
    const content = { name: name ?? "", author: "", levels: [newLevel(map ?? this.#editor.starter, title ?? "")] };
    if (!this.#isReadable({ content })) return;
    if (!this.isUnsaved(this.create(content))) keys.forEach(remove);
  }
}
