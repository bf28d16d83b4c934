// Modal dialogs, which leave the page when they close.

import { html } from "../lib/dom.js";
/** @import { Child } from "../lib/dom.js" */

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {string | null} agreement The label of the button that says yes, if there is one.
 * @returns {Promise<boolean>} Whether the button that says yes closed the dialog.
 */
export function openDialog(title, content, agreement) {
  return new Promise((resolve) => {
    /** @param {boolean} isAgreed */
    function close(isAgreed) {
      dialog.close();
      dialog.remove();
      resolve(isAgreed);
    }
    const buttons = html("div", { class: "dialog-buttons" }, html("button", { type: "button", onclick: () => close(false) }, "Cancel"),
      agreement && html("button", { type: "button", class: "primary", onclick: () => close(true) }, agreement));
    const dialog = html("dialog", { "aria-label": title, class: "stage-dialog", onclose: () => close(false) },
      html("div", { class: "stack" }, html("h2", {}, title), ...content, buttons));
    document.body.append(dialog);
    dialog.showModal();
  });
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} agreement
 */
export function confirm(question, consequence, agreement) {
  return openDialog(question, [html("p", {}, consequence)], agreement);
}
