// The fields of the current level: its title, its size, and the rules that its game lets a level set.

import { html } from "../lib/dom.js";
import { counted, series } from "../lib/words.js";
import { labelInput } from "../packs/own-packs.js";
import { confirm } from "../ui/dialogs.js";
import { field } from "../ui/forms.js";
import { isEqual } from "./model/draft.js";
/** @import { DesignContext } from "./model/context.js" */
/** @import { Draft } from "./model/draft.js" */
/** @import { Editor, Setting } from "./model/types.js" */

/** The longest side that the designer offers. The server takes larger maps, but their squares would be too small to hit. */
const LONGEST_SIDE = 50;

/**
 * @param {string} text
 * @param {number} min
 * @param {number} max
 * @returns {number | null} The number, clamped to the range, or null if the field is empty.
 */
function wholeNumber(text, min, max) {
  return text === "" ? null : Math.max(min, Math.min(max, Math.round(Number(text))));
}

/**
 * The pieces of a map that are not in another of its size, each sort with its count.
 * @param {Editor} editor
 * @param {unknown} map
 * @param {unknown} other
 */
function missingPieces(editor, map, other) {
  const { width, height } = editor.size(map);
  const squares = Array.from({ length: width * height }, (_, index) => ({ x: index % width, y: Math.floor(index / width) }));
  return editor.pieces.flatMap(({ name, onSides, isAt }) => {
    const sides = onSides ? /** @type {const} */ (["right", "down"]) : [undefined];
    const spots = squares.flatMap((square) => sides.map((side) => ({ ...square, side })));
    const { length } = spots.filter((spot) => isAt(map, spot) && !isAt(other, spot));
    return length > 0 ? [counted(length, name.toLowerCase())] : [];
  });
}

/**
 * A field that changes the draft with each key.
 * @param {Draft} draft
 * @param {string} label
 * @param {HTMLInputElement} input
 * @param {() => string} read
 * @param {(text: string) => void} write
 */
export function textField(draft, label, input, read, write) {
  input.addEventListener("input", () => write(input.value));
  draft.watch(() => {
    // Writing the same text again would end a composition in an input method.
    if (input.value !== read()) input.value = read();
  });
  return field(label, input);
}

/** @param {DesignContext} context */
export function createSettings({ editor, draft }) {
  /** @type {{from: unknown, to: unknown} | null} The last resize. Sizes tried in a row all start from its first map, so going back restores that. */
  let resizing = null;
  /** @type {Promise<unknown> | null} The press of a button that is under way, which resolves just before its click. */
  let buttonPress = null;
  addEventListener("mousedown", ({ button, target }) => {
    if (button !== 0 || !(target instanceof Element && target.closest("button"))) return;
    buttonPress = new Promise((resolve) => addEventListener("mouseup", () => resolve(buttonPress = null), { once: true }));
  });

  /**
   * A field that changes the map once its value is complete.
   * @param {string} label
   * @param {HTMLInputElement | HTMLSelectElement} control
   * @param {() => unknown} read
   * @param {(text: string) => unknown} write
   */
  function mapField(label, control, read, write) {
    const refresh = () => void (control.value = String(read() ?? ""));
    control.addEventListener("change", async () => {
      const text = control.value;
      // A change can move the buttons, so the one whose press has ended the typing would miss its click.
      if (buttonPress) await buttonPress;
      await write(text);
      refresh();
    });
    // Any other change leaves alone what is being typed.
    draft.watchValue(() => [draft.level.key, read()], refresh);
    return field(label, control);
  }

  /**
   * @param {"width" | "height"} side
   * @param {string} text
   */
  async function resize(side, text) {
    const { map } = draft;
    const from = resizing && isEqual(resizing.to, map) ? resizing.from : map;
    const [size, longest] = [editor.size(map), Math.max(LONGEST_SIDE, editor.size(from)[side])];
    const wanted = { ...size, [side]: wholeNumber(text, editor.shortestSide, longest) ?? size[side] };
    const { width, height } = wanted;
    const to = editor.resize(from, width, height);
    const isSmaller = width < size.width || height < size.height;
    const lost = isSmaller ? missingPieces(editor, map, editor.resize(to, size.width, size.height)) : [];
    const loss = `That cuts off ${series(lost, Infinity)}.`;
    if (lost.length > 0 && !(await confirm(`Shrink the map to ${width} × ${height}?`, loss, "Yes, shrink"))) return;
    if (!isEqual(draft.map, map)) return;
    resizing = { from, to };
    draft.change(to);
  }

  /**
   * @param {string} label
   * @param {"width" | "height"} side
   */
  function sizeField(label, side) {
    const input = html("input", { type: "number", min: editor.shortestSide });
    return mapField(label, input, () => editor.size(draft.map)[side], (text) => resize(side, text));
  }

  /** @param {Setting} setting */
  function ruleField({ field: name, label, choices, max = Number.MAX_SAFE_INTEGER }) {
    const control = choices
      ? html("select", {}, ...Object.entries(choices).map(([value, words]) => html("option", { value }, words)))
      : html("input", { type: "number", min: 1, max, placeholder: "None" });
    return mapField(label, control, () => draft.map[name],
      (text) => draft.change({ ...draft.map, [name]: choices ? text : wholeNumber(text, 1, max) }));
  }

  return html("div", { class: "design-fields" },
    textField(draft, "Level title", labelInput(), () => draft.level.title, (title) => draft.editLevel({ title })),
    textField(draft, "Made by", labelInput({ placeholder: "Pack's author" }), () => draft.level.author,
      (author) => draft.editLevel({ author })), sizeField("Width", "width"), sizeField("Height", "height"),
    ...editor.settings.map(ruleField));
}
