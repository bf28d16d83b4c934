// Turns a list of names into a contest's entrants, in steps that can each be taken again after a failure.

import { isRefusal } from "../../lib/problem.js";
import { InputError } from "../../ui/forms.js";
import { admin, loadFromTab, saveInTab } from "./client.js";

const LONGEST_NAME = 32;
const MOST_NAMESAKES = 50;
const TAKEN = "Another player has that name";

/**
 * One entrant of a roster. The server cannot show a token again, so the tab saves each as soon as it arrives.
 * @typedef {object} Line
 * @property {string} listed The name as it was pasted.
 * @property {{bot: boolean, name_locked: boolean}} [settings] The flags to give the player. They are removed once the player has them and a name.
 * @property {string} [id]
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [note] Why `name` is not `listed`.
 * @property {boolean} [isEntered]
 */

/** @typedef {(done: number, all: number) => void} OnProgress */
/** @typedef {(ids: string[]) => Promise<unknown>} Enter */

let lastRun = Promise.resolve();

/** @returns {Record<string, Line[]>} The rosters that this tab has saved, by the contest's series. */
function rosters() {
  return loadFromTab("rosters") ?? {};
}

/** @param {string} series */
export function rosterOf(series) {
  return Object.hasOwn(rosters(), series) ? rosters()[series] : [];
}

/** @param {string} series The contest whose own lines prevail, among all that this tab has by player id. */
export function knownLines(series) {
  return new Map([...Object.values(rosters()).flat(), ...rosterOf(series)].map((line) => [line.id, line]));
}

/**
 * @param {string} series
 * @param {Line[]} lines
 */
export function saveRoster(series, lines) {
  saveInTab("rosters", { ...rosters(), [series]: lines });
}

/** @param {string} series */
export function forgetRoster(series) {
  saveRoster(series, []);
}

/**
 * Replaces a player's token in every roster, or with `undefined` forgets it.
 * @param {string} id
 * @param {string | undefined} token
 */
export function replaceTokenInRosters(id, token) {
  for (const [series, lines] of Object.entries(rosters())) {
    saveRoster(series, lines.map((line) => (line.id === id ? Object.assign(line, { token }) : line)));
  }
}

export function hasTokensInTab() {
  return Object.values(rosters()).flat().some(({ token }) => token);
}

/**
 * Changes a contest's entrants, starting from the server's list, since another tab may have changed it too.
 * @param {string} series
 * @param {(ids: string[]) => string[]} change
 */
export async function changeEntrants(series, change) {
  const { entrants } = await admin("GET", `/v1/contests/${series}`);
  await admin("PATCH", `/v1/admin/contests/${series}`, { entrants: [...new Set(change(entrants ?? []))] });
}

/**
 * Cuts a listed name to length, and appends `number` if that is above 1.
 * @param {string} listed
 * @param {number} number
 */
function numbered(listed, number) {
  const suffix = number > 1 ? ` ${number}` : "";
  return [...listed].slice(0, LONGEST_NAME - suffix.length).join("").trim() + suffix;
}

/**
 * Picks the pasted names that are not entered yet. Each known name cancels one, so two entrants can share a name.
 * Another tab knows only the names that the players were given, so a name also matches its numbered forms.
 * @param {string[]} pasted
 * @param {string[]} known
 */
export function newNames(pasted, known) {
  const key = (/** @type {string} */ name) => name.normalize("NFKC").toLowerCase();
  const left = Map.groupBy(known, key);
  const take = (/** @type {string} */ name) => left.get(key(name))?.pop() !== undefined;
  const numbers = Array.from({ length: MOST_NAMESAKES }, (_, index) => index + 1);
  return pasted.filter((name) => !take(name)).filter((name) => !numbers.some((number) => take(numbered(name, number))));
}

/**
 * Gives the player the nearest name that is free. If the server takes none, they keep their guest's name.
 * @param {Line} line
 * @returns {Promise<{name: string, note?: string}>}
 */
async function giveName({ id, listed, settings }) {
  const path = /** @type {const} */ (`/v1/admin/players/${id}`);
  let refusal = TAKEN;
  for (let number = 1; number <= MOST_NAMESAKES; number++) {
    try {
      const { name } = await admin("PATCH", path, { ...settings, name: numbered(listed, number) });
      return { name, note: number > 1 ? TAKEN : name === listed ? undefined : `A name has at most ${LONGEST_NAME} characters` };
    } catch (error) {
      if (isRefusal(error, "name_taken")) continue;
      if (!(error instanceof InputError)) throw error;
      refusal = error.message;
      break;
    }
  }
  return { name: (await admin("PATCH", path, settings)).name, note: refusal };
}

/**
 * @param {string} series
 * @param {OnProgress} onProgress
 * @param {Enter} enter
 */
async function takeMissingSteps(series, onProgress, enter) {
  const lines = rosterOf(series).filter(({ isEntered }) => !isEntered);
  /** @type {(line: Line, changes: Partial<Line>) => void} */
  const update = (line, changes) => {
    Object.assign(line, changes);
    saveRoster(series, rosterOf(series));
  };
  for (const [index, line] of lines.entries()) {
    onProgress(index, lines.length);
    // The name comes second, so that a lost answer cannot leave it with a player whose token nobody has.
    if (!line.id) update(line, await admin("POST", "/v1/players", {}).then(({ id, name, token }) => ({ id, name, token })));
    if (line.settings) update(line, { ...(await giveName(line)), settings: undefined });
  }
  await enter(lines.flatMap(({ id }) => id ?? []));
  for (const line of lines) update(line, { isEntered: true });
}

/**
 * Creates, names and enters the roster's remaining players. A run outlives its section of the page, so it waits for any other:
 * two at once would each make a player for one line.
 * @param {string} series
 * @param {OnProgress} onProgress
 * @param {Enter} [enter] Enters the players. By default it adds them to the contest's list.
 */
export function completeRoster(series, onProgress, enter = (added) => changeEntrants(series, (ids) => [...ids, ...added])) {
  lastRun = lastRun.catch(() => {}).then(() => takeMissingSteps(series, onProgress, enter));
  return lastRun;
}
