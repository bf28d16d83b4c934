// The API as the admin. The token, and all else that this page keeps, lasts as long as the tab.

import { call, Problem } from "../lib/api.js";
import { download } from "../lib/save.js";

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
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 */
export async function admin(method, path, body) {
  try {
    return await call(method, path, body, { token: kept.token ?? "" });
  } catch (error) {
    // The server has another admin token. Players' tokens in this tab are kept for when that one is given.
    if (error instanceof Problem && error.status === 401 && isUnlocked()) {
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
    const page = await admin("GET", `${path}?${new URLSearchParams({ ...query, limit: "1000", ...(cursor && { cursor }) })}`);
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/**
 * @param {string} name
 * @param {string} path
 */
export function downloadAsAdmin(name, path) {
  return download(name, path, kept.token ?? "");
}
