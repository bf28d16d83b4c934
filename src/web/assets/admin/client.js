// The API as the admin. The token, and all else that this page keeps, lasts as long as the tab.

import { allItems, call } from "../lib/api.js";
import { isRefusal } from "../lib/problem.js";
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
 * Saves the admin token in this tab, if the server accepts it.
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
 * Rethrows the failure of an admin's request: invalid input as a `Mistake`, and a refused token after locking the page.
 * @param {unknown} error
 * @returns {never}
 */
function rethrow(error) {
  if (isRefusal(error, "invalid")) throw new Mistake(`Refused: ${error.message}`);
  // The server has another admin token. Players' tokens in this tab are kept for when that one is given.
  if (isRefusal(error, "unauthorized") && isUnlocked()) {
    keepInTab("token", undefined);
    dispatchEvent(new Event("adminlock"));
  }
  throw error;
}

/** @type {typeof call} Calls a route with the admin's token. */
export const admin = (method, path, body, options) => call(method, path, body, { ...options, token: kept.token ?? null }).catch(rethrow);

/** @type {typeof allItems} Fetches every page of a list with the admin's token. */
export const adminItems = (path, query) => allItems(path, query, { token: kept.token ?? null }).catch(rethrow);
