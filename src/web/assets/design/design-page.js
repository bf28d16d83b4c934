// The page on which levels are designed or uploaded.

import { sitePath } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { createUploadForm } from "./packs.js";
import { createWorkshop } from "./workshop.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const { kind = "", editor: editorPath, script: scriptPath = "", search } = app.dataset;

if (editorPath) {
  const [{ editor }, script] = await Promise.all([import(sitePath(editorPath)), import(sitePath(scriptPath))]);
  const { stage, cards } = createWorkshop({ kind, editor, script, hasSolver: search !== undefined });
  const sidebar = html("div", { class: "stack" }, ...cards, createUploadForm(kind));
  app.replaceChildren(html("div", { class: "designer" }, stage, sidebar));
} else {
  app.replaceChildren(createUploadForm(kind));
}
