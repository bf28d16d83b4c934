// The page on which packs of levels are designed or uploaded.

import { loadBoard } from "../ui/game-modules.js";
import { html } from "../lib/dom.js";
import { explainRefusal } from "../packs/refusals.js";
import { refusal } from "../packs/report.js";
import { createUploadCard } from "../packs/upload.js";
import { fetchHelpRefusal } from "../ui/help.js";
import { canvasHelp } from "./canvas.js";
import { askedDraft, createDraftPicker } from "./draft-picker.js";
import { createLevelEditor } from "./level-editor.js";
import { createLevelList } from "./level-list.js";
import { Draft } from "./model/draft.js";
import { Drafts } from "./model/drafts.js";
import { createSolver } from "./model/solver.js";
import { createPackForm } from "./pack-form.js";
import { createSettings } from "./settings.js";
/** @import { DesignContext } from "./model/context.js" */

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const { kind = "", name = "", builtIn, search } = app.dataset;
const upload = createUploadCard([{ id: kind, name }]);
upload.open = !builtIn;

/** @param {DesignContext} context */
function createLevelCard(context) {
  const { editor, draft } = context;
  const heading = html("h2");
  draft.watch(() => (heading.textContent = `Level ${draft.index + 1}`));
  return html("section", { class: "card stack" }, heading, createSettings(context),
    html("p", { class: "muted" }, "Click or drag to place a piece, and again to remove it. ", editor.advice), canvasHelp(editor));
}

async function createDesigner() {
  const [{ editor }, script, noHelp] = await Promise.all([import(`../games/${builtIn}/editor.js`), loadBoard(app.dataset),
    fetchHelpRefusal({ kind })]);
  const drafts = new Drafts(kind, editor);
  const draft = new Draft(drafts, await askedDraft({ kind, editor, drafts }));
  const context = { kind, editor, script, drafts, draft, solver: createSolver(kind, search !== undefined && !noHelp) };
  return html("div", { class: "designer" },
    html("div", { class: "stack design-main" }, createDraftPicker(context), createLevelEditor(context),
      noHelp && html("p", { class: "muted" }, noHelp)),
    html("div", { class: "stack" }, createLevelList(context), createLevelCard(context), createPackForm(context), upload));
}

/** @param {unknown} error */
function createFailure(error) {
  return html("div", { class: "card stack notice", role: "alert" }, refusal(explainRefusal(error)),
    html("div", { class: "row" }, html("a", { class: "button primary", href: `/design/${kind}` }, "Open your drafts"),
      html("a", { class: "button", href: "/packs" }, "All packs")));
}

app.replaceChildren(builtIn ? await createDesigner().catch(createFailure) : upload);
