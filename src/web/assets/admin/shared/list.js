// A list of the API, shown a page at a time.

import { html } from "../../lib/dom.js";
import { explainFailure } from "../../ui/forms.js";
import { admin } from "./client.js";
/** @import { Item } from "../../lib/routes.js" */

const PAGE_SIZE = 25;

/**
 * @template {string} P
 * @param {P} path
 * @param {(item: Item<P>) => HTMLLIElement} drawItem
 * @param {string} noneText
 * @param {(total: number, query: Record<string, string>) => void} [onCount] Told how many items match, if the route counts them.
 */
export function createList(path, drawItem, noneText, onCount) {
  const rows = html("ul", { class: "admin-rows" });
  const foot = html("div", { class: "row" });
  /** @type {Record<string, string>} */
  let query = {};
  let requests = 0;

  /** @param {string} [cursor] */
  async function loadPage(cursor) {
    const request = ++requests;
    foot.replaceChildren(html("p", { class: "muted" }, "Loading…"));
    const [result] = await Promise.allSettled([admin("GET", path, undefined, { query: { ...query, limit: PAGE_SIZE, cursor } })]);
    // A later search has taken over.
    if (request !== requests) return;
    if (result.status === "rejected") {
      const retry = html("button", { onclick: () => loadPage(cursor) }, "Try again");
      return void foot.replaceChildren(html("p", { class: "error", role: "alert" }, explainFailure(result.reason)), retry);
    }
    const page = /** @type {{items: Item<P>[], next_cursor?: string, total?: number | null}} */ (result.value);
    if (typeof page.total === "number") onCount?.(page.total, query);
    rows.append(...page.items.map(drawItem));
    if (page.next_cursor) foot.replaceChildren(html("button", { onclick: () => loadPage(page.next_cursor) }, "Show more"));
    else foot.replaceChildren(rows.hasChildNodes() ? "" : html("p", { class: "muted", role: "status" }, noneText));
  }

  return {
    element: html("div", { class: "stack" }, rows, foot),

    /** @param {Record<string, string>} [asked] The query to load the list with, by default the last one. */
    load(asked = query) {
      query = asked;
      rows.replaceChildren();
      return loadPage();
    },
  };
}
