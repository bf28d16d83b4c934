// Names pasted from a spreadsheet, and a CSV file that is safe to open in one.

/** Byte-order marks, spaces of no width and direction marks, which copying picks up. */
const INVISIBLE = /[\ufeff\u200b\p{Bidi_Control}]/gu;
const NAME_HEADING =
  /^((first|last|full|given|family|sur|fore|user|student|pupil|player|vor|nach|familien)[ _]?)?names?$|^(student|pupil|player)s?$|^(pr[eé])?nom$|^nombre$|^apellidos?$|^(cog)?nome$|^(voor|achter)?naam$/i;
const OTHER_HEADING = /^(#|n[or]\.?|number|((student|user)[ _]?)?id|e?-?mail([ _-]?ad+ress?e?)?|class|klasse|group|grade)$/i;
/** An e-mail address, with any brackets and separators around it. */
const ADDRESS = /[,;]?\s*[<("]?[^\s@<>(),;"]+@[^\s@<>(),;"]+\.[^\s@<>(),;"]+[>)"]?[,;]?/g;
const NUMBER = /^[\d\s./)-]+$/;
/** Where a spreadsheet may begin a formula: it may split at any of these separators, and strips quotes and spaces. */
const FORMULA = /(?<=(?:^|[,;\t])["\s]*)[=+\-@＝＋－＠]/g;

/** @typedef {{hasHeadings: boolean, columns: boolean[]}} Layout How to read a pasted table. `columns` says of each column whether it is a part of the name. */

/**
 * Splits text into its non-empty rows of cells. A spreadsheet quotes a cell that holds its separator, a line break or a quote.
 * @param {string} text
 * @param {string} separator
 */
function split(text, separator) {
  const cells = new RegExp(`(?:"(?<quoted>(?:[^"]|"")*)"|(?<bare>[^${separator}\\r\\n]*))(?<end>${separator}|\\r\\n?|\\n|$)`, "gy");
  /** @type {string[][]} */
  const rows = [[]];
  for (const match of text.replace(INVISIBLE, "").matchAll(cells)) {
    const { quoted, bare, end } = match.groups ?? {};
    rows[rows.length - 1].push((quoted?.replaceAll("\"\"", "\"") ?? bare).replace(/\s+/g, " ").trim().normalize());
    if (end !== separator) rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}

const isHeading = (/** @type {string} */ cell) => NAME_HEADING.test(cell) || OTHER_HEADING.test(cell);
const withoutAddresses = (/** @type {string} */ cell) => cell.replace(ADDRESS, " ").replace(/\s+/g, " ").trim();
const isNoName = (/** @type {string} */ cell) => cell !== "" && (NUMBER.test(cell) || withoutAddresses(cell) === "");

/**
 * Reads pasted text as a table, split at tabs. Semicolons or commas split it only if that gives a heading, a number or an address,
 * since "Lovelace, Ada" is one name.
 * @param {string} text
 */
export function readTable(text) {
  const hasColumns = (/** @type {string[][]} */ rows) =>
    rows[0]?.length > 1 && (rows[0].some(isHeading) || rows.some((row) => row.length > 1 && row.some(isNoName)));
  const table = text.includes("\t") ? null : [";", ","].map((separator) => split(text, separator)).find(hasColumns);
  return table ?? split(text, "\t");
}

/**
 * @param {string[][]} rows
 * @returns {Layout}
 */
export function guessLayout([first = [], ...rest]) {
  const width = rest.reduce((most, row) => Math.max(most, row.length), first.length);
  const holdsNoNames = (/** @type {string[][]} */ rows, /** @type {number} */ column) =>
    rows.filter((row) => isNoName(row[column] ?? "")).length > rows.length / 2;
  const hasHeadings = first.some((cell, column) =>
    isHeading(cell) || (cell && !isNoName(cell) && first.length > 1 && holdsNoNames(rest, column))
  );
  const isName = (/** @type {number} */ column) => {
    const heading = hasHeadings ? (first[column] ?? "") : "";
    if (first.some((cell) => NAME_HEADING.test(cell))) return NAME_HEADING.test(heading);
    return !OTHER_HEADING.test(heading) && (width === 1 || !holdsNoNames(hasHeadings ? rest : [first, ...rest], column));
  };
  return { hasHeadings, columns: Array.from({ length: width }, (_, column) => isName(column)) };
}

/**
 * Joins each row's chosen cells into a name. E-mail addresses are left out, so some names may be empty.
 * @param {string[][]} rows
 * @param {Layout} layout
 */
export function namesIn(rows, { hasHeadings, columns }) {
  return rows.slice(hasHeadings ? 1 : 0).map((row) => withoutAddresses(row.filter((_, column) => columns[column]).join(" ")));
}

/**
 * Writes rows as CSV, with a byte-order mark, without which Excel does not read UTF-8.
 * @param {string[][]} rows
 */
export function writeCsv(rows) {
  const writeCell = (/** @type {string} */ cell) => `"${cell.replace(FORMULA, "'$&").replaceAll("\"", "\"\"")}"`;
  return `\ufeff${rows.map((cells) => `${cells.map(writeCell).join(",")}\r\n`).join("")}`;
}
