// The two ways to a new pack: publishing the draft, and uploading a level file.

import { call, ensurePlayer } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { keep, recall } from "../lib/storage.js";
import { counted, createReport, refusal } from "./report.js";

/** @typedef {{number: number, line: number | null, title: string | null, reason: string}} Skipped */

/**
 * @param {string} kind
 * @param {Blob} file
 * @param {string} [name] Overrides the name in the file.
 */
async function createPack(kind, file, name) {
  await ensurePlayer();
  return call("POST", `/v1/packs?${new URLSearchParams(name ? { kind, name } : { kind })}`, file);
}

/** @param {{id: string, name: string, level_count: number}} pack */
function published({ id, name, level_count }) {
  const link = html("a", { href: `/packs/${id}` }, html("bdi", {}, name));
  return html("p", {}, "Published ", link, ` with ${counted(level_count, "level")}.`);
}

/** @param {Skipped[]} skipped */
function skippedList(skipped) {
  const items = skipped.map(({ number, line, title, reason }) =>
    html("li", {},
      html("b", {}, `Level ${number}`, line != null && `, line ${line}`),
      title ? html("span", {}, " (", html("bdi", {}, title), ")") : null,
      `: ${reason}`));
  return [
    html("h3", {}, `${counted(skipped.length, "level")} skipped`),
    html("ul", { class: "design-skipped", tabindex: 0, "aria-label": "Skipped levels" }, ...items),
  ];
}

/**
 * @param {string} heading
 * @param {() => void} submit
 * @param {...import("../lib/dom.js").Child} children
 */
function formCard(heading, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { class: "card stack", "aria-label": heading, onsubmit }, html("h2", {}, heading), ...children);
}

/**
 * A text field that survives a reload, as the map does.
 * @param {string} key
 * @param {boolean} required
 */
function keptInput(key, required) {
  const input = html("input", { value: recall(key), required, maxlength: 60, autocomplete: "off" });
  input.addEventListener("input", () => keep(key, input.value));
  return input;
}

/**
 * @param {string} kind
 * @param {import("./draft.js").Draft} draft
 * @param {{obstacle: (map: unknown) => Promise<string | null>, wordsFor: (error: unknown) => string}} judge
 *   `obstacle` says why a map should not be published.
 */
export function createPublishForm(kind, draft, { obstacle, wordsFor }) {
  const name = keptInput(`draft.${kind}.name`, true);
  const title = keptInput(`draft.${kind}.title`, false);
  const report = createReport(wordsFor);
  // A refusal is about the map as it was, while the link to a pack stays good.
  draft.watch(() => report.element.querySelector(".error") && report.clear());

  const publish = () => report.run("Publishing…", async () => {
    const level = { title: title.value.trim() || undefined, map: draft.map };
    const reason = await obstacle(level.map);
    if (reason) return [refusal(reason)];
    const pack = await createPack(kind, new Blob([JSON.stringify({ levels: [level] })]), name.value.trim());
    const play = html("a", { class: "button", href: `/play/${kind}?level=${pack.id}/1` }, "Play it now");
    return [published(pack), play];
  });

  return formCard("Publish your level", publish,
    html("div", { class: "design-fields" },
      html("label", { class: "field" }, "Pack name", name), html("label", { class: "field" }, "Level title", title)),
    html("p", { class: "muted" }, "Anyone can then play it, and it cannot be changed."),
    html("button", { class: "primary" }, "Publish"),
    report.element);
}

/** @param {string} kind */
export function createUploadForm(kind) {
  const chooser = html("input", { type: "file", required: true });
  const name = html("input", { maxlength: 60, autocomplete: "off", placeholder: "As in the file" });
  const report = createReport();

  const upload = () => report.run("Uploading…", async () => {
    const pack = await createPack(kind, chooser.files?.[0] ?? new Blob(), name.value.trim());
    const guessed = pack.encoding === "UTF-8" ? [] : [html("p", { class: "muted" }, `Read as ${pack.encoding}.`)];
    return [published(pack), ...guessed, ...(pack.skipped.length > 0 ? skippedList(pack.skipped) : [])];
  });

  return formCard("Upload a collection", upload,
    html("label", { class: "field" }, "Level file", chooser),
    html("label", { class: "field" }, "Collection name", name),
    html("button", {}, "Upload"),
    report.element);
}
