// What the server's policy of help refuses, which the pages then hide.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { explainCause } from "../lib/problem.js";

/**
 * Fetches why the server gives no help. Null if it does give help, or cannot be asked.
 * @param {{kind: string} | {game: string}} query
 * @returns {Promise<string | null>}
 */
export async function fetchHelpRefusal(query) {
  const answer = await call("GET", "/v1/help", undefined, { query }).catch(() => null);
  return answer?.refusal ? explainCause(answer.refusal) : null;
}

/**
 * A line that takes the place of a button for bots if the server would refuse them.
 * @param {{kind: string} | {game: string}} query
 * @param {HTMLElement} button
 */
export function hideBotsIfRefused(query, button) {
  const line = html("p", { class: "muted", hidden: true });
  fetchHelpRefusal(query).then((why) => {
    if (!why) return;
    button.hidden = true;
    line.textContent = `There are no bots. ${why}`;
    line.hidden = false;
  });
  return line;
}
