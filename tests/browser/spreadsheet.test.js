// The admin's names from a spreadsheet, and tokens for one. It needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { guessLayout, namesIn, readTable, writeCsv } from "../../src/web/assets/admin/shared/spreadsheet.js";

const readNames = (text) => namesIn(readTable(text), guessLayout(readTable(text)));

test("names read alike however they were copied", () => {
  for (const pasted of [
    "Ada Lovelace\nZoë O'Neil",
    "\ufeffName\r\nAda Lovelace\r\nZoë O'Neil\r\n",
    "\u202aAda Lovelace\u202c\n\u200b\nZoë O'Neil\u200e",
    "First name\tSurname\t\rAda\tLovelace\t\r\t\t\rZoe\u0308\tO'Neil\t",
    "\n Ada\u00a0 Lovelace \n\n\"Zoë\nO'Neil\"\n",
    "Name\tEmail\nAda Lovelace\tada@example.org\nZoë O'Neil\tzoe.o'neil@example.org",
    "No.,Vorname,Nachname,Klasse\n1,Ada,Lovelace,9b\n2,Zoë,O'Neil,9b",
    "1.;Ada;Lovelace;ada@example.org\r\n2.;Zoë;O'Neil;\r\n",
    "Oppilas\tPosti\nAda Lovelace\tada@example.org\nZoë O'Neil\tzoe@example.org",
    "Ada Lovelace <ada@example.org>\nzoe@example.org Zoë O'Neil",
  ]) {
    assert.deepEqual(readNames(pasted), ["Ada Lovelace", "Zoë O'Neil"], JSON.stringify(pasted));
  }
});

test("commas, quotes, namesakes and a heading below the first row are names", () => {
  const pasted = "Lovelace, Ada\n\"Bo \"\"B\"\" Li\"\n\"Cy\" Young\n\"Di\nEd\nEd\nName";
  assert.deepEqual(readNames(pasted), ["Lovelace, Ada", "Bo \"B\" Li", "\"Cy\" Young", "\"Di", "Ed", "Ed", "Name"]);
  assert.deepEqual(readNames(" \r\n\t\n"), []);
});

test("an address is no name even in a column that was chosen", () => {
  const rows = readTable("Ada\tada@example.org\n\tbo@example.org");
  assert.deepEqual(namesIn(rows, { hasHeadings: false, columns: [true, true] }), ["Ada", ""]);
});

test("no part of a cell can start a formula", () => {
  const cells = ["=1+1", " \"@a", "x;=1", "x, -1", "＋1", "Anne-Marie"];
  assert.equal(writeCsv([cells]), `\ufeff"'=1+1"," ""'@a","x;'=1","x, '-1","'＋1","Anne-Marie"\r\n`);
});
