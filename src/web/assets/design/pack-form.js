// The pack's name and author, whether it is published, and the buttons that publish and withdraw it.

import { html } from "../lib/dom.js";
import { labelInput, packLink, withdraw } from "../packs/own-packs.js";
import { createReport, scriptedForm } from "../packs/report.js";
import { isAllPublished } from "./model/published.js";
import { publish } from "./publishing.js";
import { textField } from "./settings.js";
/** @import { DesignContext } from "./model/context.js" */

/** @param {DesignContext} context */
export function createPackForm(context) {
  const { editor, draft } = context;
  const report = createReport();
  const standing = html("p", { class: "muted" });
  const publishButton = html("button", { class: "primary" });
  const withdrawButton = html("button", { type: "button", onclick: withdrawPack }, "Withdraw");

  function withdrawPack() {
    const { id, published } = draft.stored;
    if (!published) return;
    const pack = { id: published.id, name: published.content.name, level_count: published.content.levels.length };
    report.run("Withdrawing…", async () => {
      if (!(await withdraw(pack, "This draft stays, and can be published again."))) return [];
      draft.update(() => ({ published: null }), id);
      return [html("p", {}, "The pack has been withdrawn.")];
    });
  }

  /** @param {"name" | "author"} field */
  const packField = (field, /** @type {string} */ label) =>
    textField(draft, label, labelInput({ required: field === "name" }), () => draft.content[field],
      (text) => draft.edit(() => ({ [field]: text })));

  draft.watchValue(() => draft.stored.id, report.clear);
  draft.watchValue(() => [draft.stored.published?.id, draft.stored.published?.content.name, isAllPublished(editor, draft.stored)], () => {
    const { published } = draft.stored;
    const isCurrent = isAllPublished(editor, draft.stored);
    publishButton.textContent = published ? "Publish changes" : "Publish";
    withdrawButton.hidden = !published;
    if (!published) return standing.replaceChildren("Once it is published, anyone can play it. You can change or withdraw it later.");
    standing.replaceChildren(packLink({ id: published.id, name: published.content.name }),
      isCurrent ? " is up to date." : " does not have your latest changes yet.");
  });
  draft.watchValue(() => draft.content, report.clearAnswer);

  return html("section", { class: "card" },
    scriptedForm("The pack", () => report.run("Publishing…", (signal, say) => publish(context, signal, say)), html("h2", {}, "The pack"),
      packField("name", "Pack name"), packField("author", "Author"), standing,
      html("div", { class: "row design-buttons" }, publishButton, withdrawButton), report.element));
}
