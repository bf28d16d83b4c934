// The open draft, and the current level with its undo history.
// Every change is made to the draft as it is stored at that moment, and changes made in another tab are followed.

/** @import { Drafts } from "./drafts.js" */
/** @import { Content, Level, StoredDraft } from "./types.js" */

/** @typedef {{earlier: unknown[], undone: unknown[], stroke?: object}} History */

const UNDO_DEPTH = 500;

/** @type {(a: unknown, b: unknown) => boolean} */
export const isEqual = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

export class Draft extends EventTarget {
  #drafts;
  /** @type {Map<string, History>} Each level's undo history, by its key. */
  #histories = new Map();
  /** The index of the current level, from 0. */
  index = 0;

  /**
   * @param {Drafts} drafts
   * @param {StoredDraft} stored
   */
  constructor(drafts, stored) {
    super();
    this.#drafts = drafts;
    this.stored = stored;
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.#followOtherTabs());
  }

  get content() {
    return this.stored.content;
  }

  get level() {
    return this.content.levels[this.index];
  }

  get map() {
    return this.level.map;
  }

  get canUndo() {
    return this.#history.earlier.length > 0;
  }

  get canRedo() {
    return this.#history.undone.length > 0;
  }

  get #history() {
    const history = this.#histories.get(this.level.key) ?? { earlier: [], undone: [] };
    this.#histories.set(this.level.key, history);
    return history;
  }

  /** @param {StoredDraft} stored Another draft, to open in this one's place. */
  open(stored) {
    this.index = 0;
    this.#become(stored);
  }

  /** @param {string} key The key of the level to make the current one. */
  select(key) {
    this.#become(this.stored, key);
  }

  /**
   * @param {(stored: StoredDraft) => Partial<StoredDraft>} changes
   * @param {string} [id] The draft to change. A request that is answered late names it, since another may be open by then.
   */
  update(changes, id = this.stored.id) {
    this.#followOtherTabs();
    const isOpen = id === this.stored.id;
    const stored = isOpen ? this.stored : this.#drafts.find(id);
    const saved = stored && this.#drafts.save({ ...stored, ...changes(stored) });
    if (saved && isOpen) this.#become(saved);
  }

  /** @param {(content: Content) => Partial<Content>} changes */
  edit(changes) {
    this.update(({ content }) => ({ content: { ...content, ...changes(content) } }));
  }

  /** @param {Partial<Level>} changes The fields to change in the current level. */
  editLevel(changes) {
    const { key } = this.level;
    this.edit(({ levels }) => ({ levels: levels.map((level) => (level.key === key ? { ...level, ...changes } : level)) }));
  }

  /**
   * @param {unknown} map
   * @param {object} [stroke] The stroke that the change is part of. A stroke's changes are undone together.
   */
  change(map, stroke) {
    this.#step((history) => {
      if (isEqual(map, this.map)) return;
      if (!stroke || stroke !== history.stroke) history.earlier = [...history.earlier.slice(-UNDO_DEPTH), this.map];
      history.undone = [];
      return map;
    }, stroke);
  }

  undo() {
    this.#travel("earlier", "undone");
  }

  redo() {
    this.#travel("undone", "earlier");
  }

  /** @param {object} stroke The stroke to take back with no redo, if it made the last change. */
  retract(stroke) {
    this.#step((history) => history.stroke === stroke && history.earlier.pop());
  }

  /** @param {() => void} listener A function to call now, and after each change of the draft. */
  watch(listener) {
    this.addEventListener("change", listener);
    listener();
  }

  /**
   * Calls a listener now, and whenever the value that `read` gives has changed.
   * @param {() => unknown} read
   * @param {() => void} listener
   */
  watchValue(read, listener) {
    /** @type {unknown} */
    let seen = Symbol();
    this.watch(() => {
      const before = seen;
      seen = read();
      if (!isEqual(seen, before)) listener();
    });
  }

  /** @param {() => void} listener */
  watchMap(listener) {
    this.watchValue(() => [this.level.key, this.map], listener);
  }

  /**
   * @param {"earlier" | "undone"} from
   * @param {"earlier" | "undone"} to
   */
  #travel(from, to) {
    this.#step((history) => {
      if (history[from].length > 0) history[to].push(this.map);
      return history[from].pop();
    });
  }

  /**
   * Takes a step in the current level's history, unless it was meant for a map that another tab has just changed.
   * @param {(history: History) => unknown} step Returns the next map, if there is one.
   * @param {object} [stroke]
   */
  #step(step, stroke) {
    const seen = this.map;
    this.#followOtherTabs();
    const map = isEqual(seen, this.map) && step(this.#history);
    if (!map) return;
    this.#history.stroke = stroke;
    this.editLevel({ map });
  }

  /** Takes in changes that other tabs have made to this draft. One that was deleted there stays open, and its next change stores it again. */
  #followOtherTabs() {
    const latest = this.#drafts.find(this.stored.id);
    if (!latest || latest.revision === this.stored.revision) return;
    const maps = new Map(latest.content.levels.map(({ key, map }) => [key, map]));
    // An undo must not bring back a map from before the other tab's work.
    for (const { key, map } of this.content.levels) {
      if (!isEqual(map, maps.get(key))) this.#histories.delete(key);
    }
    this.#become(latest);
  }

  /**
   * @param {StoredDraft} stored
   * @param {string} [key] The level to make the current one. If it is gone, the level in its place is taken.
   */
  #become(stored, key = this.level.key) {
    const { levels } = stored.content;
    const index = levels.findIndex((level) => level.key === key);
    this.stored = stored;
    this.index = index >= 0 ? index : Math.min(this.index, levels.length - 1);
    this.dispatchEvent(new Event("change"));
  }
}
