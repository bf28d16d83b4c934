// Flood's own board: squares that change colour in a wave, and a button for each colour. It imports nothing.

/** @import { Options, State } from "./rules.js" */
/** @typedef {Required<import("../../src/cli/template/turnkeep.js").BoardScript<State, Options>>} BoardScript */

/** A shape for each colour, for players who cannot tell colours apart. */
const SHAPES = new Map([["red", "●"], ["yellow", "▲"], ["green", "■"], ["blue", "◆"], ["purple", "★"], ["orange", "✚"]]);

/**
 * @param {string} tag
 * @param {Partial<HTMLElement>} properties
 */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(element: HTMLElement, colour: string) => void} */
function paint(element, colour) {
  element.dataset.colour = colour;
  element.textContent = SHAPES.get(colour) ?? "";
}

/** @type {BoardScript["createBoard"]} */
export function createBoard({ state: { side }, options }, actions) {
  const squares = Array.from({ length: side * side }, (_, index) => {
    const square = create("span", { onclick: () => actions?.move(square.dataset.colour ?? "") });
    // The page's security policy forbids a style attribute, but not this.
    square.style.setProperty("--distance", String((index % side) + Math.floor(index / side)));
    return square;
  });
  const field = create("div", { className: "flood-field", role: "img" });
  field.style.setProperty("--side", String(side));
  field.append(...squares);

  const buttons = [...SHAPES.keys()].slice(0, options.colours).map((colour) => {
    const button = create("button", { ariaLabel: colour, onclick: () => actions?.move(colour) });
    paint(button, colour);
    return button;
  });
  // Without actions the game is only watched.
  const palette = create("div", { className: "flood-palette", hidden: !actions });
  palette.append(...buttons);

  const element = create("div", { className: "flood" });
  element.append(field, palette);

  return {
    element,
    show({ state, score, legal_moves }) {
      squares.forEach((square, index) => paint(square, state.squares[index]));
      field.ariaLabel = `A ${state.squares[0]} flood covers ${score} of ${squares.length} squares`;
      for (const button of buttons) {
        button.ariaDisabled = String(!legal_moves.includes(button.dataset.colour ?? ""));
        button.classList.remove("hinted");
      }
    },
    showHint(colour) {
      buttons.find((button) => button.dataset.colour === colour)?.classList.add("hinted");
    },
  };
}

/** @type {BoardScript["facts"]} */
export function facts({ state, score }) {
  return [["Moves left", state.movesLeft], ["Flooded", `${Math.floor((100 * (score ?? 0)) / state.squares.length)}%`]];
}
