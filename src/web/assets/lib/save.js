// Files for the visitor to keep.

import { sitePath } from "./address.js";
import { Problem } from "./api.js";
import { html } from "./dom.js";

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Saves what a route answers. A plain link cannot send a token.
 * @param {string} name
 * @param {string} path
 * @param {string} token
 */
export async function download(name, path, token) {
  const response = await fetch(sitePath(path), { headers: { Authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Problem(await response.json());
  saveFile(name, await response.blob());
}
