// What the browser keeps. Where it refuses to keep anything, values last as long as the page.

/** @type {Map<string, unknown>} */
const fallback = new Map();

/**
 * @param {string} key
 * @returns {any} Null if there is none.
 */
export function recall(key) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(`turnkeep.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    localStorage.setItem(`turnkeep.${key}`, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, value);
  }
}
