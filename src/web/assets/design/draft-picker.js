// Chooses, makes and deletes drafts, and opens the one that the page's address asks for.

import { call, me } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { InputError } from "../ui/forms.js";
import { isEqual } from "./model/draft.js";
import { fetchPublished, isAllPublished, isSameContent, MOST_LEVELS, withLevels } from "./model/published.js";
/** @import { DesignContext } from "./model/context.js" */
/** @import { StoredDraft } from "./model/types.js" */

const UNSAVED = "This browser is not keeping your draft: its storage is full or blocked. Publish before you leave the page.";

/** @param {StoredDraft} draft */
const nameOf = ({ content }) => content.name.trim() || "Unnamed draft";

/** @param {StoredDraft} draft */
const captionOf = (draft) =>
  `${isolated(nameOf(draft))} · ${counted(draft.content.levels.length, "level")}${draft.published ? " · published" : ""}`;

/**
 * The draft that `?draft=` names, or else the last one changed. For `?pack=`, that of the visitor's published pack.
 * @param {Pick<DesignContext, "kind" | "editor" | "drafts">} context
 * @returns {Promise<StoredDraft>}
 */
export async function askedDraft({ kind, editor, drafts }) {
  const query = new URLSearchParams(location.search);
  const [all, packId] = [drafts.all(), query.get("pack")];
  if (!packId) return all.find(({ id }) => id === query.get("draft")) ?? all[0] ?? drafts.create();
  const existing = all.find(({ published }) => published?.id === packId);
  if (existing) return existing;
  const pack = await call("GET", `/v1/packs/${encodeURIComponent(packId)}`);
  if (pack.kind !== kind) throw new InputError("That pack is for another game.");
  if (pack.uploader !== me()?.id) throw new InputError("Only the player who published that pack can change it.");
  if (pack.level_count > MOST_LEVELS) {
    throw new InputError(
      `The designer holds up to ${counted(MOST_LEVELS, "level")}. Download this pack, and replace its levels from the file.`,
    );
  }
  const published = await withLevels(editor, pack);
  return drafts.create(published.content, published);
}

/** @param {DesignContext} context */
export function createDraftPicker({ editor, drafts, draft }) {
  const warning = html("p", { class: "error", role: "alert" }, UNSAVED);
  const choice = html("select", { "aria-label": "Draft" });

  function listDrafts() {
    const others = drafts.all().filter(({ id }) => id !== draft.stored.id);
    const all = [draft.stored, ...others].sort((a, b) => nameOf(a).localeCompare(nameOf(b)) || a.id.localeCompare(b.id));
    choice.replaceChildren(...all.map((each) => html("option", { value: each.id, selected: each === draft.stored }, captionOf(each))));
  }

  async function deleteDraft() {
    const { id, content, published } = draft.stored;
    const changes = isAllPublished(editor, draft.stored) ? "Nothing is lost" : "The changes that you have not published are lost for good";
    const loss = published
      ? `${changes}. The published pack stays, and its page opens it here again.`
      : `You lose its ${counted(content.levels.length, "level")} for good.`;
    if (!(await confirm(`Delete “${isolated(nameOf(draft.stored))}”?`, loss, "Yes, delete"))) return;
    drafts.delete(id);
    draft.open(drafts.all()[0] ?? drafts.create());
  }

  /** Updates the draft with changes made to its pack elsewhere, if that loses nothing. Otherwise publishing asks. */
  async function catchUp() {
    const { id, published: seen } = draft.stored;
    if (!seen) return;
    const published = await fetchPublished(editor, seen.id).catch(() => seen);
    if (published && (published.content.levels.length > MOST_LEVELS || isSameContent(editor, published.content, seen.content))) return;
    draft.update((stored) => {
      if (!isEqual(stored.published, seen)) return {};
      if (!published) return { published };
      return isAllPublished(editor, stored) ? { published, content: published.content } : {};
    }, id);
  }

  choice.addEventListener("change", () => draft.open(drafts.find(choice.value) ?? draft.stored));
  addEventListener("storage", listDrafts);
  addEventListener("beforeunload", (event) => {
    if (drafts.all().some((each) => drafts.isUnsaved(each) && !isAllPublished(editor, each))) event.preventDefault();
  });
  draft.watch(() => (warning.hidden = !drafts.isUnsaved(draft.stored)));
  draft.watchValue(() => [draft.stored.id, captionOf(draft.stored)], listDrafts);
  draft.watchValue(() => draft.stored.id, () => {
    history.replaceState(history.state, "", `?draft=${draft.stored.id}`);
    catchUp();
  });

  return html("div", { class: "stack design-drafts" },
    html("div", { class: "row" }, choice, html("button", { "aria-label": "New draft", onclick: () => draft.open(drafts.create()) }, "New"),
      html("button", { "aria-label": "Delete draft", onclick: deleteDraft }, "Delete")), warning);
}
