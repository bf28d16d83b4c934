// A place for the answer to a request: that it is under way, how it went, or why it was refused.

import { explain } from "../lib/api.js";
import { html } from "../lib/dom.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} words */
export function refusal(words) {
  return html("p", { class: "error" }, words);
}

/** @param {(error: unknown) => string} [wordsFor] */
export function createReport(wordsFor = explain) {
  const element = html("div", { class: "design-report", role: "status" });
  /** @type {AbortController | null} */
  let running = null;

  /** @param {Child[]} children */
  const show = (children) => element.replaceChildren(html("div", { class: "stack" }, ...children));

  return {
    element,

    /** Drops the answer, even one that is yet to come. */
    clear() {
      running?.abort();
      running = null;
      element.replaceChildren();
    },

    /**
     * Does nothing while an earlier request runs, so a double click publishes once.
     * @param {string} meanwhile
     * @param {(signal: AbortSignal) => Promise<Child[]>} request
     */
    async run(meanwhile, request) {
      if (running) return;
      const { signal } = (running = new AbortController());
      show([html("p", {}, meanwhile)]);
      const answer = await request(signal).catch((error) => [refusal(wordsFor(error))]);
      if (signal.aborted) return;
      running = null;
      if (answer.length > 0) show(answer);
      else element.replaceChildren();
    },
  };
}
