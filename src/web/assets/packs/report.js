// A place for the answer to a request: that it is under way, how it went, or why it was refused.

import { html } from "../lib/dom.js";
import { explainRefusal } from "./refusals.js";
/** @import { Child } from "../lib/dom.js" */

/** @param {string} words */
export function refusal(words) {
  return html("p", { class: "error" }, words);
}

/**
 * A form that a script sends.
 * @param {string} name
 * @param {() => void} submit
 * @param {...Child} children
 */
export function scriptedForm(name, submit, ...children) {
  return html("form", { class: "stack", "aria-label": name, onsubmit: () => submit() }, ...children);
}

export function createReport() {
  const element = html("div", { class: "report", role: "status" });
  /** @type {AbortController | null} */
  let running = null;

  /** @param {Child[]} children */
  const show = (children) => element.replaceChildren(html("div", { class: "stack" }, ...children));

  return {
    element,

    /** Clears the report, and aborts a request under way. */
    clear() {
      running?.abort();
      running = null;
      element.replaceChildren();
    },

    /** Clears an answer that has come, and lets a request under way run on. */
    clearAnswer() {
      if (!running) element.replaceChildren();
    },

    /**
     * Runs a request and shows its answer. It does nothing while an earlier one runs, so a double click publishes once.
     * @param {string} meanwhile
     * @param {(signal: AbortSignal, say: (progress: string) => void) => Promise<Child[]>} request
     */
    async run(meanwhile, request) {
      if (running) return;
      const { signal } = (running = new AbortController());
      const say = (/** @type {string} */ progress) => signal.aborted || show([html("p", {}, progress)]);
      say(meanwhile);
      const answer = await request(signal, say).catch((error) => [refusal(explainRefusal(error))]);
      if (signal.aborted) return;
      running = null;
      if (answer.length > 0) show(answer);
      else element.replaceChildren();
    },
  };
}
