// Makes a pack of a draft, or brings its pack up to date, after checking its levels and asking about what would be lost.

import { call, ensurePlayer } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { counted, series } from "../lib/words.js";
import { newestPackTime, packLink, packsAfter } from "../packs/own-packs.js";
import { refusal } from "../packs/report.js";
import { confirm } from "../table/dialogs.js";
import { fetchPublished, isSameContent, levelFile, levelName, levelsOnlyIn, withLevels } from "./published.js";

/** @typedef {import("./types.js").Content} Content */
/** @typedef {import("./types.js").Level} Level */
/** @typedef {import("./published.js").Published} Published */

/**
 * @param {import("./types.js").Workshop} workshop
 * @param {AbortSignal} signal
 * @param {(progress: string) => void} say
 * @returns {Promise<import("../lib/dom.js").Child[]>} The outcome, or nothing if the visitor backed out.
 */
export async function publish({ kind, editor, draft, solver }, signal, say) {
  const { id, content, published, unanswered } = draft.stored;
  /** @type {(levels: Level[], pack?: Content) => string} */
  const named = (levels, pack = content) => series(levels.map((level) => levelName(pack, level)));

  /** @type {(level: Level, reason: string) => HTMLElement[]} */
  function refuse(level, reason) {
    draft.select(level.key);
    return [refusal(`Not published, because of ${named([level])}. ${reason}`)];
  }

  /** The pack that the draft was published as, even if the answer to that was lost. */
  async function findPack() {
    if (!unanswered) return published && fetchPublished(editor, published.id);
    for (const pack of await packsAfter(unanswered.after, kind)) {
      const found = pack.level_count === unanswered.content.levels.length && (await withLevels(editor, pack));
      if (found && isSameContent(editor, found.content, unanswered.content)) return found;
    }
    return null;
  }

  /** @param {Published} pack */
  async function mayReplace(pack) {
    const gone = levelsOnlyIn(editor, pack.content, content);
    const wasChanged = !unanswered && published && !isSameContent(editor, pack.content, published.content);
    const losses = [
      wasChanged && "The pack has been changed elsewhere since this draft last saw it, and those changes will be lost.",
      gone.length > 0 && `This changes or removes the map of ${named(gone, pack.content)}. A changed map starts a new leaderboard.`,
    ].filter(Boolean);
    return losses.length === 0 || confirm("Replace the published pack?", losses.join(" "), "Yes, replace");
  }

  /** @param {Published | null} pack */
  async function send(pack) {
    const file = levelFile(editor, content);
    if (!pack) {
      const after = await newestPackTime();
      draft.update(() => ({ unanswered: { after, content } }), id);
      return call("POST", `/v1/packs?kind=${kind}`, file);
    }
    // A file without an author would keep the pack's.
    if (pack.content.author && !file.author) await call("PATCH", `/v1/packs/${pack.id}`, { author: null });
    return call("PUT", `/v1/packs/${pack.id}`, file);
  }

  /** @type {(pack: {id: string, name: string, uploader: string}, undecided?: Level[]) => import("../lib/dom.js").Child[]} */
  function succeed(pack, undecided = []) {
    draft.update(() => ({ published: { id: pack.id, uploader: pack.uploader, content }, unanswered: null }), id);
    return [
      html("p", {}, "Published ", packLink(pack), ` with ${counted(content.levels.length, "level")}.`),
      undecided.length > 0 && html("p", {}, `The solver could not decide whether ${named(undecided)} can be won.`),
      html("a", { class: "button", href: `/play/${kind}?level=${pack.id}/1` }, "Play it now"),
    ];
  }

  if (!content.name.trim()) return [refusal("The pack needs a name.")];
  for (const level of content.levels) {
    const fault = editor.fault(level.map);
    if (fault) return refuse(level, fault);
  }

  const player = await ensurePlayer();
  const found = await findPack();
  const pack = found?.uploader === player.id ? found : null;
  if (pack && isSameContent(editor, pack.content, content)) return succeed({ ...pack, name: pack.content.name });
  if (published && !pack && !unanswered) {
    const cause = found ? "belongs to another player than the one you are now" : "has been withdrawn";
    if (!(await confirm("Publish as a new pack?", `The pack that this draft was published as ${cause}.`, "Yes, publish"))) return [];
  }

  const undecided = [];
  for (const level of levelsOnlyIn(editor, content, pack?.content)) {
    say(`Checking that ${named([level])} can be won…`);
    const status = await solver.status(level.map, signal);
    if (status === "unsolvable") return refuse(level, "It cannot be won: the solver has ruled out every way.");
    if (status === "unknown") undecided.push(level);
  }
  say("Publishing…");
  const doubt = `The solver could not decide whether ${named(undecided)} can be won. Winning a playtest would settle it.`;
  if (undecided.length > 0 && !(await confirm("Publish without proof?", doubt, "Publish anyway"))) return [];
  if (pack && !(await mayReplace(pack))) return [];
  return succeed(await send(pack), undecided);
}
