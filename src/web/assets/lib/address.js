// The site may be served under a path, so every address that a script builds goes through here.

import { unsavedState } from "./storage.js";

const ROOT = document.body.dataset.root ?? "";

/**
 * Prefixes a path with the site's sub-path. Anything that does not start with one slash is left as it is.
 * @param {string} path A path of the site, such as `/games/ID`.
 */
export function sitePath(path) {
  return /^\/(?!\/)/.test(path) ? ROOT + path : path;
}

/** @param {string} path */
export function visit(path) {
  if (unsavedState()) redirect(path);
  else location.assign(sitePath(path));
}

/**
 * Goes to a path, and leaves no entry in the browser's history.
 * @param {string} path
 */
export function redirect(path) {
  const state = unsavedState();
  if (!state) return location.replace(sitePath(path));
  // Only a reload keeps a history entry's state.
  history.replaceState(state, "", sitePath(path));
  location.reload();
}
