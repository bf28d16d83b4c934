// The API as the admin. The token, and all else that this page keeps, lasts as long as the tab.

import { call, isRefusal } from "../lib/api.js";
import { Mistake } from "../ui/forms.js";

const STORAGE_KEY = "turnkeep.admin";

/** @type {{token?: string, [key: string]: any}} */
let kept = restore();

function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {typeof kept} values */
function store(values) {
  kept = values;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
  } catch {
    // Where the browser refuses to keep anything, the values last as long as the page.
  }
}

/** @param {string} key */
export function recallInTab(key) {
  return kept[key];
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keepInTab(key, value) {
  store({ ...kept, [key]: value });
}

export function isUnlocked() {
  return Boolean(kept.token);
}

/**
 * Keeps the token if the server takes it.
 * @param {string} token
 */
export async function unlock(token) {
  await call("GET", "/v1/admin/players?limit=1", undefined, { token });
  keepInTab("token", token);
}

export function lock() {
  store({});
  dispatchEvent(new Event("adminlock"));
}

/**
 * Input that the server finds invalid is a `Mistake` in the server's own words, which `explain` would shorten for players.
 * @param {import("../turnkeep/connection.js").Method} method
 * @param {string} path
 * @param {object} [body]
 * @param {import("../lib/api.js").RequestOptions} [options]
 */
export async function admin(method, path, body, options) {
  try {
    return await call(method, path, body, { ...options, token: kept.token ?? null });
  } catch (error) {
    if (isRefusal(error, "invalid")) throw new Mistake(`Refused: ${error.message}`);
    // The server has another admin token. Players' tokens in this tab are kept for when that one is given.
    if (isRefusal(error, "unauthorized") && isUnlocked()) {
      keepInTab("token", undefined);
      dispatchEvent(new Event("adminlock"));
    }
    throw error;
  }
}

/**
 * Every item of a list, from all of its pages.
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @returns {Promise<any[]>}
 */
export async function allItems(path, query = {}) {
  const items = [];
  let cursor = null;
  do {
    const page = await admin("GET", path, undefined, { query: { ...query, limit: 1000, cursor } });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}
