// What the uploader of a pack can do on its page.

import { redirect } from "../lib/address.js";
import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { field } from "../ui/forms.js";
import { labelInput, withdraw } from "./own-packs.js";
import { loadFaults } from "./refusals.js";
import { createReport, refusal, scriptedForm } from "./report.js";
import { describeUpload, readableFile } from "./upload.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @param {Schemas["Pack"]} pack */
function createRenameForm(pack) {
  const name = labelInput({ value: pack.name, required: true });
  const author = labelInput({ value: pack.author });
  const report = createReport();
  const save = () => report.run("Saving…", async () => {
    if (!name.value.trim()) return [refusal("The pack needs a name.")];
    await call("PATCH", `/v1/packs/${pack.id}`, { name: name.value, author: author.value.trim() || null });
    location.reload();
    return [];
  });
  return scriptedForm("Name and author", save, field("Pack name", name), field("Author", author), html("button", {}, "Save"),
    report.element);
}

/** @param {Schemas["Pack"]} pack */
function createReplaceForm({ id, kind }) {
  const chooser = html("input", { type: "file", required: true });
  const report = createReport();
  const replace = () => report.run("Uploading…", async () => {
    const file = await readableFile(chooser);
    const { level_count } = await call("GET", `/v1/packs/${id}`);
    const levels = counted(level_count, "level");
    const loss =
      `The file takes the place of the pack's ${levels}. Any level that it lacks leaves the pack, and a changed one starts a new leaderboard.`;
    if (!(await confirm("Replace the levels?", loss, "Yes, replace"))) return [];
    await loadFaults(kind);
    const pack = await call("PUT", `/v1/packs/${id}`, file);
    chooser.value = "";
    if (pack.skipped.length > 0) return describeUpload(pack);
    redirect(`/packs/${id}`);
    return [];
  });
  return scriptedForm("Replace the levels", replace, field("Level file", chooser), html("button", {}, "Replace the levels"),
    report.element);
}

/**
 * @param {Schemas["Pack"]} pack
 * @param {boolean} hasEditor Whether the levels of the pack's game can be drawn in the designer.
 */
export function createOwnerTools(pack, hasEditor) {
  const report = createReport();
  const remove = () => report.run("Withdrawing…", async () => {
    if (await withdraw(pack, "This cannot be undone, so download the pack first if you have no copy.")) redirect("/packs");
    return [];
  });
  return html("section", { class: "card stack", "aria-label": "Your pack" },
    html("div", { class: "row spread" }, html("h2", {}, "Your pack"),
      html("div", { class: "row" },
        hasEditor && html("a", { class: "button primary", href: `/design/${pack.kind}?pack=${pack.id}` }, "Edit the levels"),
        html("button", { onclick: remove }, "Withdraw"))), report.element,
    html("details", {}, html("summary", {}, "Rename, or replace from a file"),
      html("div", { class: "columns" }, createRenameForm(pack), createReplaceForm(pack))));
}
