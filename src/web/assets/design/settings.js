// The fields for the map's size, and for the rules that its game lets a level set.

import { html } from "../lib/dom.js";

/** The server takes larger maps, but their squares would be too small to hit. */
const LONGEST_SIDE = 40;

/**
 * @param {string} text
 * @param {number} max
 * @returns {number | null} Null if the field is empty.
 */
function wholeNumber(text, max) {
  return text === "" ? null : Math.max(1, Math.min(max, Math.round(Number(text))));
}

/**
 * @param {import("./types.js").Editor} editor
 * @param {import("./draft.js").Draft} draft
 */
export function createSettings(editor, draft) {
  /**
   * @param {string} label
   * @param {HTMLInputElement | HTMLSelectElement} control
   * @param {() => unknown} read
   * @param {(text: string) => unknown} edited
   */
  function field(label, control, read, edited) {
    const refresh = () => void (control.value = String(read() ?? ""));
    control.addEventListener("change", () => {
      draft.change(edited(control.value));
      refresh();
    });
    draft.watch(refresh);
    return html("label", { class: "field" }, label, control);
  }

  /**
   * @param {string} label
   * @param {"width" | "height"} side
   */
  function sizeField(label, side) {
    const input = html("input", { type: "number", min: 1, max: LONGEST_SIDE });
    return field(label, input, () => editor.size(draft.map)[side], (text) => {
      const size = editor.size(draft.map);
      const wanted = { ...size, [side]: wholeNumber(text, LONGEST_SIDE) ?? size[side] };
      return editor.resize(draft.map, wanted.width, wanted.height);
    });
  }

  /** @param {import("./types.js").Setting} setting */
  function ruleField({ field: name, label, choices, max = Number.MAX_SAFE_INTEGER }) {
    const control = choices
      ? html("select", {}, ...Object.entries(choices).map(([value, words]) => html("option", { value }, words)))
      : html("input", { type: "number", min: 1, max, placeholder: "None" });
    const edited = (/** @type {string} */ text) => ({ ...draft.map, [name]: choices ? text : wholeNumber(text, max) });
    return field(label, control, () => draft.map[name], edited);
  }

  return html("div", { class: "design-fields" },
    sizeField("Width", "width"), sizeField("Height", "height"), ...editor.settings.map(ruleField));
}
