// The picture of the current level, on which pieces are placed by pointer or by keyboard.

import { html, svg } from "../lib/dom.js";
import { ARROWS, outline, placesOn, sideAt, squareAt, STEPS, trail } from "./model/spots.js";
/** @import { Draft } from "./model/draft.js" */
/** @import { Editor, Spot } from "./model/types.js" */

/** @typedef {import("./model/types.js").Piece<any>} Piece */
/** @typedef {(map: any, spot: Spot) => any} Brush */

/**
 * @param {Editor} editor
 * @param {Draft} draft
 * @param {ReturnType<typeof import("./palette.js").createPalette>} palette
 */
export function createCanvas(editor, draft, palette) {
  const sidePiece = editor.pieces.find((piece) => piece.onSides);
  const size = () => editor.size(draft.map);
  /** @type {Spot} */
  let cursor = { x: 1, y: 1 };
  /** @type {{brush: Brush, last: Spot} | null} */
  let stroke = null;

  const picture = html("div", { "aria-hidden": "true" });
  const grid = svg("path", { class: "design-grid" });
  const marker = svg("g", { class: "design-cursor" });
  const overlay = svg("svg", { class: "design-overlay", "aria-hidden": "true" }, grid, marker);
  const position = html("p", { class: "design-position muted", "aria-live": "polite" });
  const surface = html("div", {
    class: "design-canvas",
    tabindex: 0,
    role: "application",
    "aria-label": "Map",
    "aria-describedby": "design-keys",
    onpointerdown: startStroke,
    onpointermove: movePointer,
    onlostpointercapture: () => (stroke = null),
    onkeydown: pressKey,
  }, picture, overlay);

  /** @type {Brush} */
  function erase(map, square) {
    return placesOn(editor, square).reduce((rest, { piece, spot }) => piece.remove(rest, spot), map);
  }

  /**
   * Chooses what a stroke does: one that starts on its own piece removes that piece, and any other places it.
   * @param {Piece | null} piece
   * @param {Spot} start
   * @returns {Brush}
   */
  function brushFor(piece, start) {
    if (!piece) return erase;
    return piece.isAt(draft.map, start) ? piece.remove : piece.place;
  }

  /** @param {Spot} spot */
  function moveCursor(spot) {
    cursor = { ...spot, ...squareAt(spot, size()) };
    const box = { ...outline(cursor), rx: 0.08 };
    marker.replaceChildren(svg("rect", box), svg("rect", box));
    const contents = placesOn(editor, cursor)
      .filter(({ piece, spot }) => piece.isAt(draft.map, spot))
      .map(({ piece, spot }) => `${piece.name.toLowerCase()} ${spot.side ?? ""}`.trim());
    const words = `Column ${cursor.x + 1}, row ${cursor.y + 1}: ${contents.join(", ") || "empty"}`;
    if (position.textContent !== words) position.textContent = words;
  }

  /** @param {PointerEvent} event */
  function spotUnder({ clientX, clientY }) {
    const { left, top, width } = overlay.getBoundingClientRect();
    const scale = size().width / width;
    const point = { x: (clientX - left) * scale, y: (clientY - top) * scale };
    return (palette.chosen()?.onSides ? sideAt : squareAt)(point, size());
  }

  /** @param {PointerEvent} event */
  function startStroke(event) {
    if (!event.isPrimary) return dropStroke();
    if (event.button !== 0) return;
    const [spot, before] = [spotUnder(event), JSON.stringify(size())];
    // Leaving a field applies what was typed in it, which may move the squares from under the pointer or ask a question.
    surface.focus({ preventScroll: true });
    if (JSON.stringify(size()) !== before || document.activeElement !== surface) return;
    surface.setPointerCapture(event.pointerId);
    moveCursor(spot);
    stroke = { brush: brushFor(palette.chosen(), cursor), last: cursor };
    draft.change(stroke.brush(draft.map, cursor), stroke);
  }

  /** Takes back the current stroke, since a second finger means that the first came to zoom. */
  function dropStroke() {
    if (stroke) draft.retract(stroke);
    stroke = null;
  }

  /** @param {PointerEvent} event */
  function movePointer(event) {
    if (!event.isPrimary) return;
    if (!stroke) return moveCursor(spotUnder(event));
    const spots = trail(stroke.last, spotUnder(event));
    stroke.last = spots.at(-1) ?? stroke.last;
    moveCursor(stroke.last);
    draft.change(spots.reduce(stroke.brush, draft.map), stroke);
  }

  /**
   * @param {Piece | null} piece
   * @param {Spot} spot
   */
  function toggle(piece, spot) {
    moveCursor(spot);
    draft.change(brushFor(piece, spot)(draft.map, spot));
  }

  /** @param {KeyboardEvent} event */
  function pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [{ x, y }, side, piece] = [cursor, ARROWS[event.key], palette.chosen()];
    if (side && event.shiftKey && sidePiece) toggle(sidePiece, { x, y, side });
    else if (side) moveCursor({ x: x + STEPS[side][0], y: y + STEPS[side][1] });
    else if (event.key === " " || event.key === "Enter") {
      toggle(piece, { x, y, side: piece?.onSides ? (cursor.side ?? "right") : undefined });
    } else if (event.key === "Delete" || event.key === "Backspace") toggle(null, { x, y });
    else if (palette.choose(Number(event.key))) position.textContent = `${palette.chosen()?.name ?? "Erase"} chosen`;
    else return;
    event.preventDefault();
  }

  draft.watchMap(() => {
    const { width, height } = size();
    const columns = Array.from({ length: width + 1 }, (_, x) => `M${x} 0V${height}`);
    const rows = Array.from({ length: height + 1 }, (_, y) => `M0 ${y}H${width}`);
    grid.setAttribute("d", [...columns, ...rows].join(""));
    overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    picture.replaceChildren(editor.draw(draft.map));
    surface.style.aspectRatio = `${width} / ${height}`;
    surface.style.maxWidth = `clamp(${width}rem, var(--tallest-map) * ${width / height}, ${width * 5}rem)`;
    moveCursor(cursor);
  });

  return html("div", { class: "design-easel" }, surface, position);
}

/** @param {Editor} editor */
export function canvasHelp(editor) {
  const sideName = editor.pieces.find((piece) => piece.onSides)?.name.toLowerCase();
  const keys = [
    ["Arrows", "Move the cursor on the map"],
    [`1 to ${editor.pieces.length + 1}`, "Choose a piece"],
    ["Space", "Place or remove it"],
    ...(sideName ? [["Shift + arrow", `Place or remove a ${sideName} on that side`]] : []),
    ["Delete", "Empty the square"],
    ["Ctrl + Z", "Undo; with Shift, redo"],
  ];
  return html("details", { class: "design-help" }, html("summary", {}, "Keys"),
    html("dl", { id: "design-keys" }, ...keys.flatMap(([key, effect]) => [html("dt", {}, html("kbd", {}, key)), html("dd", {}, effect)])));
}
