// The form that makes a pack of a level file, and what it says of the file.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { counted } from "../lib/words.js";
import { field, InputError } from "../ui/forms.js";
import { labelInput, newestPackTime, packLink, packsAfter } from "./own-packs.js";
import { levelFault, loadFaults, TOO_LARGE } from "./refusals.js";
import { createReport, scriptedForm } from "./report.js";
/** @import { Game, Schemas } from "../turnkeep/index.js" */

const LARGEST_FILE_BYTES = 8 << 20;

/**
 * The chosen file, unless it is too large or was edited since. Sending either would look like a lost connection.
 * @param {HTMLInputElement} chooser
 */
export async function readableFile(chooser) {
  const file = chooser.files?.[0];
  if (file && file.size > LARGEST_FILE_BYTES) throw new InputError(TOO_LARGE);
  if (file && (await file.slice(0, 1).arrayBuffer().catch(() => null))) return file;
  chooser.value = "";
  throw new InputError("The file has changed or moved since you chose it. Choose it again.");
}

/** @param {Schemas["Skipped"][]} skipped */
function skippedList(skipped) {
  const items = skipped.map(({ number, line, title, reason, problem }) =>
    html("li", {}, html("b", {}, `Level ${number}`, line != null && `, line ${line}`),
      title ? html("span", {}, " (", html("bdi", {}, title), ")") : null, `: ${levelFault(problem) ?? reason}.`)
  );
  return [
    html("h3", {}, `${counted(skipped.length, "level")} skipped`),
    html("ul", { class: "skipped-levels", tabindex: 0, "aria-label": "Skipped levels" }, ...items),
  ];
}

/** @param {Schemas["Pack"] & {encoding?: string, skipped?: Schemas["Skipped"][]}} pack */
export function describeUpload(pack) {
  const { level_count, encoding = "UTF-8", skipped = [] } = pack;
  return [
    html("p", {}, "Published ", packLink(pack), ` with ${counted(level_count, "level")}.`),
    !encoding.startsWith("UTF") &&
    html("p", { class: "muted" },
      `Its letters were read as ${encoding}. If titles look wrong, save the file as UTF-8, and replace the levels from the pack's page.`),
    ...(skipped.length > 0 ? skippedList(skipped) : []),
  ];
}

/**
 * @param {{id: string, name: string}[]} kinds The games to upload levels for. With several, the form asks which.
 * @param {() => void} [onPublished]
 */
export function createUploadCard(kinds, onPublished) {
  const game = html("select", {}, ...kinds.map(({ id, name }) => html("option", { value: id }, name)));
  const chooser = html("input", { type: "file", required: true });
  const name = labelInput({ placeholder: "As in the file" });
  const report = createReport();
  /** @type {{file: File, after: string} | null} A file whose upload got no answer. */
  let unanswered = null;

  /** @param {File} file */
  async function send(file) {
    const [arrived] = unanswered?.file === file ? await packsAfter(unanswered.after, game.value) : [];
    if (arrived) return arrived;
    unanswered = { file, after: await newestPackTime() };
    const query = new URLSearchParams({ kind: game.value, fallback_name: file.name.replace(/(?<=.)\.\w+$/, "") });
    if (name.value.trim()) query.set("name", name.value);
    return call("POST", `/v1/packs?${query}`, file).catch((error) => {
      if (isRefusal(error, "invalid")) unanswered = null;
      throw error;
    });
  }

  const upload = () => report.run("Uploading…", async () => {
    await loadFaults(game.value);
    const pack = await send(await readableFile(chooser));
    chooser.value = name.value = "";
    onPublished?.();
    return describeUpload(pack);
  });

  const form = scriptedForm("Upload a level file", upload, kinds.length > 1 && field("Game", game), field("Level file", chooser),
    field("Collection name", name), html("button", {}, "Upload"), report.element);
  return html("details", { class: "card" }, html("summary", {}, "Upload a level file"), form);
}
