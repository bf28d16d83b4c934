// The map being designed, with its undo history. The browser keeps the map, so it survives a reload.

import { keep, recall } from "../lib/storage.js";

const UNDO_DEPTH = 500;

export class Draft extends EventTarget {
  /** @type {unknown[]} */
  #earlier = [];
  /** @type {unknown[]} */
  #undone = [];
  /** @type {object | undefined} */
  #lastStroke;
  #key;

  /**
   * @param {string} kind
   * @param {import("./types.js").Editor} editor
   */
  constructor(kind, editor) {
    super();
    this.#key = `draft.${kind}`;
    /** @type {any} */
    this.map = drawable(editor, recall(this.#key)) ?? editor.starter;
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /**
   * @param {unknown} map
   * @param {object} [stroke] Changes in a row that give the same stroke are undone together.
   */
  change(map, stroke) {
    if (JSON.stringify(map) === JSON.stringify(this.map)) return;
    if (!stroke || stroke !== this.#lastStroke) this.#earlier = [...this.#earlier.slice(-UNDO_DEPTH), this.map];
    this.#undone = [];
    this.#become(map, stroke);
  }

  undo() {
    if (!this.canUndo) return;
    this.#undone.push(this.map);
    this.#become(this.#earlier.pop());
  }

  redo() {
    if (!this.canRedo) return;
    this.#earlier.push(this.map);
    this.#become(this.#undone.pop());
  }

  /** @param {() => void} listener Called now, and after each change. */
  watch(listener) {
    this.addEventListener("change", listener);
    listener();
  }

  /**
   * @param {unknown} map
   * @param {object} [stroke]
   */
  #become(map, stroke) {
    this.map = map;
    this.#lastStroke = stroke;
    keep(this.#key, map);
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * A kept draft that the editor cannot read must not break the page on every visit.
 * @param {import("./types.js").Editor} editor
 * @param {unknown} map
 */
function drawable(editor, map) {
  try {
    return editor.size(map).width > 0 && editor.draw(map) ? map : null;
  } catch {
    return null;
  }
}
