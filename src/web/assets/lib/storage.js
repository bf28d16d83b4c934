// What the browser keeps. Where it refuses to keep anything, values last as long as the page,
// and those that its scripts go on to.

import { seatHost } from "./frame.js";

const PREFIX = `turnkeep.${seatHost?.storagePrefix ?? ""}`;

/** @type {Map<string, unknown>} */
const fallback = new Map(history.state?.unkept);

/**
 * @param {string} key
 * @returns {any} The saved value, or null if there is none.
 */
export function load(key) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function save(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, value);
  }
}

/** @param {string} key */
export function remove(key) {
  fallback.delete(key);
  if (storedKeys().includes(key)) localStorage.removeItem(PREFIX + key);
}

/** @param {string} prefix */
export function keysStartingWith(prefix) {
  return [...new Set([...fallback.keys(), ...storedKeys()])].filter((key) => key.startsWith(prefix));
}

/**
 * Whether the browser has refused to save a key's value.
 * @param {string} key
 */
export function isUnsaved(key) {
  return fallback.has(key);
}

/** The values that the browser has refused to save, as the state of a history entry, which only this site can read. Null if there are none. */
export function unsavedState() {
  return fallback.size > 0 ? { unkept: [...fallback] } : null;
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
