// Games in JavaScript: uploading them, and retiring them.

import { html, isolated } from "../lib/dom.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { admin } from "./shared/client.js";
import { createList } from "./shared/list.js";
import { card, row } from "./shared/parts.js";
/** @import { Schemas } from "../turnkeep/index.js" */

const RULES = "rules.js";
const PAGE_FILES = ["board.js", "board.css", "art.svg"];

/**
 * @param {string} id
 * @param {File[]} files
 */
async function upload(id, files) {
  const stray = files.find(({ name }) => name !== RULES && !PAGE_FILES.includes(name));
  if (stray) throw new InputError(`${stray.name} is not one of a game's files: ${[RULES, ...PAGE_FILES].join(", ")}.`);
  const path = /** @type {const} */ (`/v1/admin/kinds/${encodeURIComponent(id)}`);
  const rules = files.find(({ name }) => name === RULES);
  // The rules come first, since a new game can have no other file without them.
  const kind = rules && (await admin("PUT", path, rules));
  for (const file of files.filter((file) => file !== rules)) await admin("PUT", `${path}/files/${file.name}`, file);
  return kind ? `${isolated(kind.name)} is on offer, at version ${kind.rules} of its rules.` : "The files are stored.";
}

export function createScripts() {
  const outcome = createOutcome();
  const id = exactInput({ required: true, placeholder: "mines" });
  const files = html("input", { type: "file", multiple: true, required: true, accept: ".js,.css,.svg" });
  const list = createList("/v1/admin/kinds", drawScript, "No game has been uploaded.");

  /** @param {Schemas["Script"]} script */
  function drawScript({ id, name, rules, retired }) {
    const own = createOutcome();

    async function retire() {
      const cost = "It takes no new games until you upload its rules again. Its games go on, and its leaderboards stay.";
      if (!(await confirm(`Retire ${isolated(name)}?`, cost, "Retire"))) return;
      await admin("DELETE", `/v1/admin/kinds/${id}`);
      await list.load();
    }

    return row(
      [html("b", {}, html("bdi", {}, name)), retired && html("span", { class: "badge" }, "retired")],
      [`${id} · `, html("a", { href: `/v1/kinds/${id}/rules/${rules}` }, `version ${rules}`)],
      [!retired && own.button("Retire", retire, { class: "danger" })],
      own,
    );
  }

  async function submit() {
    try {
      return await upload(id.value.trim(), [...(files.files ?? [])]);
    } finally {
      // A browser cannot read a chosen file again once it has been edited.
      files.value = "";
      await list.load();
    }
  }

  list.load();
  return [
    card(
      html("h2", {}, "Upload a game in JavaScript"),
      html("p", { class: "muted" },
        `Choose its ${RULES}, and any of ${PAGE_FILES.join(", ")}. Under an id that exists, they replace that game's files.`),
      outcome.form("fields", submit, field("Id", id), field("Files", files), html("button", { class: "primary" }, "Upload")),
      outcome.element,
    ),
    card(html("h2", {}, "Uploaded games"), list.element),
  ];
}
