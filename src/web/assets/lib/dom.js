// Builds elements. Text is only ever added as text, so names and titles cannot become markup.

import { sitePath } from "./address.js";

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of its name: `{onclick}`. `href` and `src` may be paths of the site.
 * @param {Child[]} children
 * @returns {E}
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "string" && (name === "href" || name === "src")) element.setAttribute(name, sitePath(value));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  // A form with a listener is sent by its script, and never by the browser.
  if (attributes.onsubmit) element.addEventListener("submit", (event) => event.preventDefault());
  for (const child of children) {
    if (child !== false && child != null) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Animates an element, unless the visitor asks for less motion. It resolves when cancelled, too.
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} options
 * @returns {Promise<void>}
 */
export async function animate(element, keyframes, options) {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  await element.animate(keyframes, { easing: "ease-out", ...options }).finished.catch(() => {});
}

/**
 * Wraps a name in Unicode isolates, so that one in a right-to-left script does not reorder the sentence around it.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {AbortSignal} signal */
export async function aborted(signal) {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
}

/** Resolves once the tab is in sight. */
export async function untilSeen() {
  while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
