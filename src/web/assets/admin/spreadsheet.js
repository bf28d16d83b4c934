// Names pasted from a spreadsheet, and a CSV file that is safe to open in one.

/** A cell and what ends it. A spreadsheet quotes a cell that holds a tab, a line break or a quote. */
const CELL = /(?:"(?<quoted>(?:[^"]|"")*)"|(?<bare>[^\t\r\n]*))(?<end>\t|\r\n?|\n|$)/gy;
/** Byte-order marks, spaces of no width and direction marks, which copying picks up. */
const INVISIBLE = /[\ufeff\u200b\p{Bidi_Control}]/gu;
const HEADING = /^((first|last|full|given|family|sur|fore|user|student|pupil|player)[ _]?)?names?$|^(student|pupil|player)s?$/i;
/** Where a spreadsheet may begin a formula: it may split at any of these separators, and strips quotes and spaces. */
const FORMULA = /(?<=(?:^|[,;\t])["\s]*)[=+\-@＝＋－＠]/g;

/**
 * The rows that hold anything, each as its cells that do.
 * @param {string} text
 */
function readRows(text) {
  /** @type {string[][]} */
  const rows = [[]];
  for (const match of text.replace(INVISIBLE, "").matchAll(CELL)) {
    const { quoted, bare, end } = match.groups ?? {};
    const cell = (quoted?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim().normalize();
    if (cell) rows[rows.length - 1].push(cell);
    if (end !== "\t") rows.push([]);
  }
  return rows.filter((cells) => cells.length > 0);
}

/**
 * A name for each row, with its cells joined, as for a first and a last name. A first row of headings is left out.
 * @param {string} text
 */
export function readNames(text) {
  const rows = readRows(text);
  const hasHeadings = rows[0]?.every((cell) => HEADING.test(cell));
  return rows.slice(hasHeadings ? 1 : 0).map((cells) => cells.join(" "));
}

/**
 * With a byte-order mark, without which Excel does not read UTF-8.
 * @param {string[][]} rows
 */
export function writeCsv(rows) {
  const writeCell = (/** @type {string} */ cell) => `"${cell.replace(FORMULA, "'$&").replaceAll('"', '""')}"`;
  return `\ufeff${rows.map((cells) => `${cells.map(writeCell).join(",")}\r\n`).join("")}`;
}
