// Text for the visitor to take elsewhere.

import { html } from "../lib/dom.js";

/**
 * Shows a text with a button that copies it.
 * @param {string} text
 * @param {string} label The button's label.
 */
export function copyable(text, label) {
  const shown = html("pre", { class: "command" }, text);
  const status = html("span", { class: "muted", role: "status" });

  async function onclick() {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied.";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection()?.selectAllChildren(shown);
      status.textContent = "Selected, for you to copy.";
    }
  }

  return html("div", { class: "stack" }, shown, html("div", { class: "row" }, html("button", { type: "button", onclick }, label), status));
}
