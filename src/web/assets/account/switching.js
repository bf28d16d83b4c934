// Becoming a player that exists already, by a link code or a token.

import { call } from "../lib/api.js";
import { html, isolated } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { adopt, refreshProfile } from "./profile.js";
/** @import { Schemas } from "../turnkeep/index.js" */

const TOKEN = /tk_[\w-]*/;
const WRONG_TOKEN = "That token is unknown. Check that you have all of it, and that it has not been replaced.";
const WRONG_CODE = "That code is wrong, used or over 10 minutes old. Get a new one on your other device.";

/** @param {string} code */
function redeem(code) {
  return call("POST", "/v1/sessions", { code }, { token: null });
}

/**
 * Makes another session for a token's player. Signing one of them out leaves the other working.
 * @param {string} token
 */
export async function anotherSession(token) {
  const { code } = await call("POST", "/v1/players/me/link", {}, { token });
  return redeem(code);
}

/** @param {string} token */
export async function endSession(token) {
  const { items } = await call("GET", "/v1/players/me/sessions?limit=1000", undefined, { token });
  await call("DELETE", `/v1/players/me/sessions/${items.find(({ current }) => current)?.id}`, undefined, { token });
}

/**
 * Says in words what the visitor loses by leaving their player in this browser. Null if that player has no game or pack.
 * @param {Schemas["Account"]} player
 */
export async function costOfLeaving({ id, name, signed_in }) {
  const lists = await Promise.all([call("GET", `/v1/games?player=${id}&limit=1`), call("GET", `/v1/packs?uploader=${id}&limit=1`)]);
  if (lists.every(({ items }) => items.length === 0)) return null;
  const recovery = signed_in ? "Sign in again to get back to them." : "Without another device or a token, you cannot get back to them.";
  return `This browser plays as ${isolated(name)}. That player's games, ranks and levels stay behind, and are not merged. ${recovery}`;
}

/**
 * Switches to another player, after asking if results would be left behind. Resolves to whether the visitor went on.
 * @param {string} text A link code, the link that holds one, or a token.
 */
export async function switchPlayer(text) {
  const token = text.match(TOKEN)?.[0];
  const code = text.replace(/.*#link=/, "").trim();
  if (!code) throw new InputError("Type a link code, or paste a token.");
  const current = await refreshProfile();
  // Only the new session says whose the code is.
  const session = await (token ? anotherSession(token) : redeem(code)).catch((error) => {
    throw isRefusal(error, "unauthorized") ? new InputError(token ? WRONG_TOKEN : WRONG_CODE) : error;
  });
  const isSamePlayer = current?.id === session.player.id;
  const cost = current && !isSamePlayer && (await costOfLeaving(current));
  const isAgreed = !cost || (await confirm(`Switch to ${isolated(session.player.name)}?`, cost, "Switch"));
  if (isAgreed && !isSamePlayer) adopt(session);
  else await endSession(session.token);
  return isAgreed;
}

/**
 * @param {() => void} onSwitched
 * @param {string | null} [code] A link code to submit at once.
 */
export function createSwitchForm(onSwitched, code) {
  const outcome = createOutcome();
  const input = exactInput({ required: true, value: code });
  const submit = async () => (await switchPlayer(input.value)) && onSwitched();
  if (code) outcome.run(submit);
  return html("div", { class: "stack" }, outcome.form("fields", submit, field("Link code or token", input), html("button", {}, "Continue")),
    outcome.element);
}
