// The choice of what to place.

import { html, svg } from "../lib/dom.js";
/** @import { Editor } from "./model/types.js" */

/** @typedef {import("./model/types.js").Piece<any>} Piece */

function eraserPicture() {
  return svg("svg", { viewBox: "0 0 24 24", class: "design-eraser" }, svg("path", { d: "M9 20 3.5 14.5 14 4l7 7-9 9zM8 10l7 7M12 20h9" }));
}

/** @param {Editor} editor */
export function createPalette(editor) {
  const choices = [...editor.pieces, null];
  const radios = choices.map((_, index) => html("input", { type: "radio", name: "piece", checked: index === 0 }));
  const labels = choices.map((piece, index) =>
    html("label", {}, radios[index],
      html("span", { class: "design-sample", "aria-hidden": "true" }, piece ? editor.draw(piece.sample) : eraserPicture()),
      piece?.name ?? "Erase", html("kbd", { "aria-hidden": "true" }, index + 1))
  );

  return {
    element: html("div", { class: "design-palette", role: "radiogroup", "aria-label": "Piece" }, ...labels),

    /** @returns {Piece | null} The chosen piece, or null for the eraser. */
    chosen: () => choices[radios.findIndex((radio) => radio.checked)],

    /**
     * @param {number} number The piece's number on its label, from 1.
     * @returns {boolean} Whether there is such a choice.
     */
    choose(number) {
      const radio = radios[number - 1];
      if (radio) radio.checked = true;
      return Boolean(radio);
    },
  };
}
