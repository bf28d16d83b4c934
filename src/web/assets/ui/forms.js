// Forms and buttons that send one request at a time, and say why it failed.

import { html } from "../lib/dom.js";
import { explain } from "../lib/problem.js";
/** @import { Attributes, Child } from "../lib/dom.js" */

/** Input that the page itself refuses. Its message is for the visitor. */
export class InputError extends Error {}

/** @param {unknown} error */
export function explainFailure(error) {
  return error instanceof InputError ? error.message : explain(error);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return html("label", { class: "field" }, label, control);
}

/**
 * @param {Child} label
 * @param {HTMLInputElement} checkbox
 */
export function choice(label, checkbox) {
  return html("label", { class: "choice" }, checkbox, label);
}

/**
 * A field for a name, a code or an id, which the browser should neither correct nor remember.
 * @param {Attributes} [attributes]
 */
export function exactInput(attributes = {}) {
  return html("input", { autocomplete: "off", autocapitalize: "none", spellcheck: "false", ...attributes });
}

/**
 * Creates a status line, with the forms and buttons whose outcome it reports.
 * An action may resolve to words on its success. While one is under way, others are ignored.
 */
export function createOutcome() {
  const element = html("p", { role: "status", hidden: true });
  let isBusy = false;

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  function say(text, isError = false) {
    element.hidden = !text;
    element.classList.toggle("error", isError);
    element.textContent = text;
  }

  /** @param {() => unknown} act */
  async function run(act) {
    if (isBusy) return;
    isBusy = true;
    say("");
    try {
      const words = await act();
      say(typeof words === "string" ? words : "");
    } catch (error) {
      say(explainFailure(error), true);
    } finally {
      isBusy = false;
    }
    if (!element.hidden) element.scrollIntoView({ block: "nearest" });
  }

  return {
    element,
    say,
    run,

    /**
     * @param {string} label
     * @param {() => unknown} act
     * @param {Attributes} [attributes]
     */
    button: (label, act, attributes = {}) => html("button", { type: "button", onclick: () => run(act), ...attributes }, label),

    /**
     * @param {"fields" | "stack"} layout
     * @param {() => unknown} act
     * @param {...Child} children
     */
    form: (layout, act, ...children) => html("form", { class: layout, onsubmit: () => run(act) }, ...children),
  };
}

/** @typedef {ReturnType<typeof createOutcome>} Outcome */
