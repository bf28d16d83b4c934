// Numbers, lists and times as the pages write them.

/**
 * Writes a count with its noun, as in "1 game" or "1,200 games".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

/**
 * Joins items as in "A, B and C", or for a long list gives its start and how many more there are.
 * @param {string[]} items
 */
export function series(items, most = 5) {
  const named = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return new Intl.ListFormat("en-GB").format(named);
}

/**
 * Writes a time to the minute, in the visitor's time zone.
 * @param {string} time The time, in RFC 3339.
 */
export function localTime(time) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** @type {(text: string) => string} */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(value: string | number) => string} Writes a number with separators, as in "1,200", and leaves a text as it is. */
export const figure = (value) => (typeof value === "number" ? value.toLocaleString("en") : value);

/** @type {(milliseconds: number) => string} Writes a game's time as the server's pages do, as in "1:07.4". */
export function gameTime(milliseconds) {
  const tenths = Math.floor(milliseconds / 100);
  return `${Math.floor(tenths / 600)}:${String(Math.floor(tenths / 10) % 60).padStart(2, "0")}.${tenths % 10}`;
}

/** @type {(board: {by_clock?: boolean | null}, name: string, value: number) => string} Writes a value of a leaderboard's metric. */
export const metricValue = (board, name, value) => (board.by_clock && name === "time" ? gameTime(value) : figure(value));

/** @type {[string, number][]} */
const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60], ["second", 1]];

/** @type {(seconds: number) => string} Writes whole seconds in the largest unit that divides them, as in "5 minutes" or "90 seconds". */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size && seconds % size === 0) ?? ["second", 1];
  return counted(seconds / size, unit);
}
