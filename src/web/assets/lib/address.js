// The site may be served under a path, so every address that a script builds goes through here.

const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);

/**
 * Where the browser finds one of the site's paths. Anything that does not start with one slash is left as it is.
 * @param {string} path Such as `/games/ID`.
 */
export function sitePath(path) {
  return /^\/(?!\/)/.test(path) ? ROOT + path : path;
}

/** @param {string} path */
export function visit(path) {
  location.assign(sitePath(path));
}

/**
 * Leaves no entry in the browser's history.
 * @param {string} path
 */
export function redirect(path) {
  location.replace(sitePath(path));
}
