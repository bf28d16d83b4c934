// Makes a pack of a draft, or brings its pack up to date, after checking its levels and asking about what would be lost.

import { call, me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { counted, series } from "../lib/words.js";
import { newestPackTime, packLink, packsAfter } from "../packs/own-packs.js";
import { refusal } from "../packs/report.js";
import { confirm } from "../ui/dialogs.js";
import { fetchPublished, isSameContent, levelFile, levelName, levelsOnlyIn, withLevels } from "./model/published.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { DesignContext } from "./model/context.js" */
/** @import { Numbered } from "./model/published.js" */
/** @import { Content, Level } from "./model/types.js" */

/**
 * @param {DesignContext} context
 * @param {AbortSignal} signal
 * @param {(progress: string) => void} say
 * @returns {Promise<Child[]>} The outcome, or nothing if the visitor backed out.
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

  /** @type {(pack: Numbered) => number[]} The level numbers that publishing would change, since a file cannot hold gaps. */
  const afterGap = ({ numbers }) => numbers.filter((number, index) => number !== index + 1);

  /** @type {(pack: Numbered) => boolean} Whether a pack has gaps in its numbers that can stay, since only its name or author changes. */
  const keepsGaps = (pack) => afterGap(pack).length > 0 && isSameContent(editor, { ...content, levels: pack.content.levels }, content);

  /** @param {Numbered} pack */
  async function mayReplace(pack) {
    const renumbered = keepsGaps(pack) ? [] : afterGap(pack);
    const gone = levelsOnlyIn(editor, pack.content, content);
    const wasChanged = !unanswered && published && !isSameContent(editor, pack.content, published.content);
    const count = counted(renumbered.length, "level");
    const losses = [
      wasChanged && "The pack has been changed elsewhere since this draft last saw it, and those changes will be lost.",
      gone.length > 0 && `This changes or removes the map of ${named(gone, pack.content)}. A changed map starts a new leaderboard.`,
      renumbered.length > 0 &&
      "The pack's numbers have gaps where its upload skipped a level. " +
        `Closing them renumbers ${count}, from number ${renumbered[0]} on, so older links may open another level.`,
    ].filter(Boolean);
    return losses.length === 0 || confirm("Replace the published pack?", losses.join(" "), "Yes, replace");
  }

  /** @param {Numbered | null} pack */
  async function send(pack) {
    const file = levelFile(editor, content);
    if (!pack) {
      const after = await newestPackTime();
      draft.update(() => ({ unanswered: { after, content } }), id);
      return call("POST", `/v1/packs?kind=${kind}`, file);
    }
    if (keepsGaps(pack)) return call("PATCH", `/v1/packs/${pack.id}`, { name: file.name, author: file.author ?? null });
    // A file without an author would keep the pack's.
    if (pack.content.author && !file.author) await call("PATCH", `/v1/packs/${pack.id}`, { author: null });
    return call("PUT", `/v1/packs/${pack.id}`, file);
  }

  /** @type {(pack: {id: string, name: string, uploader?: string | null}, first?: number, undecided?: Level[]) => Child[]} */
  function succeed(pack, first = 1, undecided = []) {
    draft.update(() => ({ published: { id: pack.id, uploader: pack.uploader ?? "", content }, unanswered: null }), id);
    return [
      html("p", {}, "Published ", packLink(pack), ` with ${counted(content.levels.length, "level")}.`),
      undecided.length > 0 && html("p", {}, `The solver could not decide whether ${named(undecided)} can be won.`),
      html("a", { class: "button", href: `/play/${kind}?level=${pack.id}/${first}` }, "Play it now"),
    ];
  }

  if (!content.name.trim()) return [refusal("The pack needs a name.")];
  for (const level of content.levels) {
    const fault = editor.fault(level.map);
    if (fault) return refuse(level, fault);
  }

  const found = await findPack();
  const pack = found?.uploader === me()?.id ? found : null;
  if (pack && isSameContent(editor, pack.content, content)) return succeed({ ...pack, name: pack.content.name }, pack.numbers[0]);
  if (published && !pack && !unanswered) {
    const owner = me() ? "another player than the one you are now" : "a player, and this device is signed out";
    const cause = found ? `belongs to ${owner}` : "has been withdrawn";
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
  return succeed(await send(pack), pack && keepsGaps(pack) ? pack.numbers[0] : 1, undecided);
}
