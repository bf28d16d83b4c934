// The API as the admin. The token, and all else that this page keeps, lasts as long as the tab.

import { allItems, call } from "../../lib/api.js";
import { isRefusal } from "../../lib/problem.js";
import { localTime } from "../../lib/words.js";
import { InputError } from "../../ui/forms.js";

const STORAGE_KEY = "turnkeep.admin";

/** @type {{token?: string, [key: string]: any}} */
let saved = restore();

function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {typeof saved} values */
function store(values) {
  saved = values;
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
  } catch {
    // Where the browser refuses to keep anything, the values last as long as the page.
  }
}

/** @param {string} key */
export function loadFromTab(key) {
  return saved[key];
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function saveInTab(key, value) {
  store({ ...saved, [key]: value });
}

export function isUnlocked() {
  return Boolean(saved.token);
}

/**
 * Saves the admin token in this tab, if the server accepts it.
 * @param {string} token
 */
export async function unlock(token) {
  await call("GET", "/v1/admin/acts?limit=1", undefined, { token });
  saveInTab("token", token);
}

export function lock() {
  store({});
  dispatchEvent(new Event("adminlock"));
}

/**
 * Rewords a refusal to match the forms, which show times in the admin's own zone.
 * @param {string} detail
 */
function inFormWords(detail) {
  return detail.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => localTime(time)).replaceAll("closes_at", "the closing time")
    .replaceAll("opens_at", "the opening time");
}

/**
 * Rethrows the failure of an admin's request: invalid input as a `InputError`, and a refused token after locking the page.
 * @param {unknown} error
 * @returns {never}
 */
function rethrow(error) {
  if (isRefusal(error, "invalid")) throw new InputError(`Refused: ${inFormWords(error.message)}`);
  // The server has another admin token. Players' tokens in this tab are kept for when that one is given.
  if (isRefusal(error, "unauthorized") && isUnlocked()) {
    saveInTab("token", undefined);
    dispatchEvent(new Event("adminlock"));
  }
  throw error;
}

/** @type {typeof call} Calls a route with the admin's token. */
export const admin = (method, path, body, options) => call(method, path, body, { ...options, token: saved.token ?? null }).catch(rethrow);

/** @type {typeof allItems} Fetches every page of a list with the admin's token. */
export const adminItems = (path, query) => allItems(path, query, { token: saved.token ?? null }).catch(rethrow);
