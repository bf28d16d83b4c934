// Numbers and times as the pages write them.

/**
 * "1 game", "1,200 games".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The day and the minute, in the visitor's time zone.
 * @param {string} time In RFC 3339.
 */
export function localTime(time) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
