// A game whose state holds the answers of built-ins that depend on the engine, the language or the time zone.

const { random } = Math;
const TEXTS = ["", "a", "B", "ab", "z", "é", "e\u0301", "\u212b", "Å", "10", "9", "\uffff", "😀", "\ud800", "İ", "ß"];
const NUMBERS = [1234567.891, 1e21, -0, 12345n, [1000, [2000], null], Uint16Array.of(1000, 2000)];
const TIMES = [0, 43_200_000, 1_000_050_000_000, -4e13, -1e14, 8e15, NaN];
const READERS = ["toString", "toDateString", "toTimeString", "toLocaleString", "toLocaleDateString", "toLocaleTimeString", "getHours",
  "getDay", "getTimezoneOffset"];

const ANSWERS = {
  random: () => [random(), Math.random(), random()],
  texts: () =>
    TEXTS.map((text) => [TEXTS.map((other) => text.localeCompare(other, "de", { numeric: true })), text.toLocaleUpperCase("tr").length]),
  numbers: () => NUMBERS.map((number) => number.toLocaleString("de")),
  dates: () => [...TIMES.slice(0, -1).map((time) => READERS.map((name) => new Date(time)[name]())), String(new Date(TIMES.at(-1)))],
  calendar: () => [new Date(2001, 1, 3).getTime(), new Date(0).setHours(5), "I".toLocaleLowerCase("tr")],
  clone(shared = {}) {
    const [one, other] = structuredClone([shared, shared]);
    return one === other;
  },
};

export default {
  id: "manners",
  name: "Manners",
  openSeed: true,
  start: () => ({}),
  legalMoves: (state) => Object.keys(ANSWERS).filter((name) => !(name in state)),
  play(state, move) {
    state[move] = ANSWERS[move]();
  },
  result: (state) => (Object.keys(state).length < Object.keys(ANSWERS).length ? null : { won: true }),
};
