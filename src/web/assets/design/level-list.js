// The draft's levels in their order, with the buttons that add, move and remove them.

import { html } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { confirm } from "../ui/dialogs.js";
import { isEqual } from "./model/draft.js";
import { newLevel } from "./model/drafts.js";
import { levelName, MOST_LEVELS } from "./model/published.js";
/** @import { DesignContext } from "./model/context.js" */
/** @import { Level } from "./model/types.js" */

/** @param {DesignContext} context */
export function createLevelList({ editor, draft }) {
  const heading = html("h2");
  const list = html("div", { class: "design-levels", role: "radiogroup", "aria-label": "Levels" });
  /** @type {ReturnType<typeof createEntry>[]} The list's rows, one for each place, so that moving a level does not take the focus from the list. */
  const entries = [];

  // A long pack's miniatures are drawn only as they scroll into view.
  const viewer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) entries.find(({ element }) => element === target)?.setInView(isIntersecting);
  }, { root: list });

  /** @param {number} index */
  function createEntry(index) {
    const level = () => draft.content.levels[index];
    const radio = html("input", { type: "radio", name: "level", onchange: () => draft.select(level().key) });
    const picture = html("span", { class: "design-sample", "aria-hidden": "true" });
    const title = html("bdi");
    const element = html("label", {}, radio, picture, html("span", { class: "design-caption" }, html("b", {}, index + 1), " ", title));
    let isInView = false;
    /** @type {unknown} */
    let drawn = null;

    function refresh() {
      radio.checked = index === draft.index;
      if (title.textContent !== level().title) title.textContent = level().title;
      if (!isInView || isEqual(drawn, level().map)) return;
      drawn = level().map;
      picture.replaceChildren(editor.draw(drawn));
    }

    /** @param {boolean} isSeen */
    function setInView(isSeen) {
      isInView = isSeen;
      refresh();
    }

    viewer.observe(list.appendChild(element));
    return { element, refresh, setInView };
  }

  /** @param {Level} level The level to insert after the current one. */
  function add(level) {
    draft.edit(({ levels }) => ({ levels: levels.toSpliced(draft.index + 1, 0, level) }));
    draft.select(level.key);
  }

  /** @param {number} places */
  function move(places) {
    draft.edit(({ levels }) => ({ levels: levels.toSpliced(draft.index, 1).toSpliced(draft.index + places, 0, draft.level) }));
  }

  async function remove() {
    const { content, level } = draft;
    if (!(await confirm(`Remove ${levelName(content, level)}?`, "Its map and title leave this draft. Undo does not bring them back.",
      "Yes, remove"))) return;
    draft.edit(({ levels }) => (levels.length > 1 ? { levels: levels.filter(({ key }) => key !== level.key) } : {}));
  }

  /**
   * @param {string} label
   * @param {(count: number) => boolean} isAvailable
   * @param {() => unknown} act
   */
  function tool(label, isAvailable, act) {
    const button = html("button", { onclick: () => isAvailable(draft.content.levels.length) && act() }, label);
    draft.watch(() => (button.ariaDisabled = String(!isAvailable(draft.content.levels.length))));
    return button;
  }

  draft.watch(() => {
    const { length } = draft.content.levels;
    heading.textContent = counted(length, "level");
    for (const { element } of entries.splice(length)) {
      viewer.unobserve(element);
      element.remove();
    }
    while (entries.length < length) entries.push(createEntry(entries.length));
    for (const entry of entries) entry.refresh();
  });
  // `scrollIntoView` would move the page too.
  draft.watchValue(() => draft.index, () => {
    const { offsetTop, offsetHeight } = entries[draft.index].element;
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  });

  const hasRoom = (/** @type {number} */ count) => count < MOST_LEVELS;
  return html("section", { class: "card stack" },
    html("div", { class: "row spread" }, heading, tool("Add a level", hasRoom, () => add(newLevel(editor.starter)))), list,
    html("div", { class: "row design-buttons" }, tool("Earlier", () => draft.index > 0, () => move(-1)),
      tool("Later", (count) => draft.index < count - 1, () => move(1)),
      tool("Copy", hasRoom, () => add(newLevel(draft.map, draft.level.title, draft.level.author))),
      tool("Remove", (count) => count > 1, remove)));
}
