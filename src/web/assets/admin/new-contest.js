// The form that makes a contest.

import { html } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { counted } from "../lib/words.js";
import { choice, createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { createRoundRobinFields } from "./round-robin.js";
import { admin, adminItems } from "./shared/client.js";
import { ALLOW_HELP, ENTRY_CHOICES, filledIn, readTime, select, timeInput } from "./shared/parts.js";
/** @import { Schemas } from "../turnkeep/index.js" */
/** @import { Outcome } from "../ui/forms.js" */

const LONGEST_SUGGESTED_ID = 24;
const NAMED_SKIPS = 3;
const FILE_ADVICE =
  "Anyone can practise the levels of a pack. Those of a file are shown only to whoever begins that deal, until the close.";
const WEEK_MS = 7 * 24 * 3600 * 1000;

/**
 * Makes an id of a contest's name: "Class 9b: Zoë's cup" gives "class-9b-zoe-s-cup".
 * @param {string} name
 */
function suggestId(name) {
  const words = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, LONGEST_SUGGESTED_ID).replace(/-$/, "");
}

/** @param {string} text */
function readOptions(text) {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new InputError("The options are not JSON. Write them as in {\"width\": 5, \"height\": 5}.");
  }
}

/**
 * Creates the fields that say what a contest plays. A puzzle's deals are the levels of a secret file or of a pack, in order.
 * @param {Outcome} outcome
 * @param {(kind: Schemas["Kind"]) => void} onKind Called with the chosen game.
 */
function createDealFields(outcome, onKind) {
  const [kind, pack] = [html("select", { required: true, onchange: showPacks }), html("select", {})];
  const count = html("input", { type: "number", value: 1, min: 1, max: 1000, required: true });
  const countField = field("Deals", count);
  const first = html("input", { type: "number", value: 1, min: 1 });
  const options = exactInput({ placeholder: "{}" });
  const file = html("input", { type: "file", onchange: () => outcome.run(readFile) });
  const fileNote = html("p", { class: "muted", role: "status" }, FILE_ADVICE);
  const levelFields = html("div", { class: "stack", hidden: true },
    html("div", { class: "fields" }, field("A level file, which stays secret", file), field("Pack", pack), field("From level", first)),
    fileNote);
  /** @type {unknown[] | null} The maps of the chosen level file. */
  let maps = null;
  /** @type {Schemas["Pack"][]} */
  let packs = [];
  /** @type {Schemas["Kind"][]} */
  let kinds = [];

  function showPacks() {
    const chosen = kinds.find(({ id }) => id === kind.value);
    countField.hidden = count.disabled = chosen?.players.max !== 1;
    if (chosen) onKind(chosen);
    pack.replaceChildren(...packs.filter((each) => each.kind === kind.value).map(({ id, name }) => html("option", { value: id }, name)));
    levelFields.hidden = pack.length === 0;
    file.value = "";
    useMaps(null, FILE_ADVICE);
  }

  /**
   * @param {unknown[] | null} found
   * @param {string} note
   */
  function useMaps(found, note) {
    maps = found;
    pack.disabled = found !== null;
    fileNote.textContent = note;
  }

  async function readFile() {
    const [chosen] = file.files ?? [];
    useMaps(null, FILE_ADVICE);
    if (!chosen) return;
    const read = await admin("POST", "/v1/admin/maps", chosen, { query: { kind: kind.value } }).catch((error) => {
      file.value = "";
      throw error;
    });
    const skipped = read.skipped.slice(0, NAMED_SKIPS).map(({ number, reason }) => ` Level ${number} is left out: ${reason}.`);
    const more = read.skipped.length > NAMED_SKIPS ? ` In all, ${read.skipped.length} are left out.` : "";
    useMaps(read.maps, `The file has ${counted(read.maps.length, "level")} to play.${skipped.join("")}${more}`);
    count.valueAsNumber = Math.min(read.maps.length, Number(count.max));
  }

  async function load() {
    kinds = await adminItems("/v1/kinds");
    packs = await adminItems("/v1/packs");
    /** @type {(label: string, seats: number) => HTMLElement} */
    const group = (label, seats) =>
      html("optgroup", { label },
        ...kinds.filter(({ players }) => players.min === seats).map(({ id, name }) => html("option", { value: id }, name)));
    kind.replaceChildren(group("For one: everyone plays the same deals", 1), group("For two: a round robin", 2));
    showPacks();
  }

  async function levelDeals() {
    const from = first.valueAsNumber || 1;
    const deals = maps?.slice(from - 1).map((map) => ({ map })) ?? (await adminItems(`/v1/packs/${pack.value}/levels`))
      .filter(({ number }) => number >= from).map(({ number }) => ({ level: `${pack.value}/${number}` }));
    if (deals.length < count.valueAsNumber) {
      throw new InputError(`From that level on, the ${maps ? "file" : "pack"} has enough for ${deals.length} of the deals.`);
    }
    return deals.slice(0, count.valueAsNumber);
  }

  outcome.run(load);
  return {
    elements: [html("div", { class: "fields" }, field("Game", kind), countField, field("Options as JSON, if any", options)), levelFields],
    read: async () => ({ kind: kind.value, options: readOptions(options.value),
      deals: levelFields.hidden ? count.valueAsNumber : await levelDeals() }),
  };
}

/** @param {object} request */
function createContest(request) {
  return admin("POST", "/v1/admin/contests", request).catch((error) => {
    throw isRefusal(error, "name_taken")
      ? new InputError("A contest has that id already. Choose another, or reload to see the list.")
      : error;
  });
}

export function createContestForm() {
  const outcome = createOutcome();
  const name = html("input", { required: true });
  const id = exactInput({ required: true });
  // A field shows its default only until someone types in it.
  name.addEventListener("input", () => (id.defaultValue = suggestId(name.value)));
  const roundRobin = createRoundRobinFields(outcome);
  const deals = createDealFields(outcome, showFormat);
  const entry = select(ENTRY_CHOICES);
  const assists = html("input", { type: "checkbox" });
  const help = html("div", {}, choice(ALLOW_HELP, assists));
  const repeat = select({ "": "Never", day: "Every day", week: "Every week" });
  const turnsOver = html("input", { type: "time", value: "00:00", required: true, disabled: true });
  const turnsOverField = field("Turns over at, in UTC", turnsOver);
  turnsOverField.hidden = true;
  const [opens, closes] = [timeInput(), timeInput(new Date(Date.now() + WEEK_MS).toISOString())];
  closes.required = true;
  const admission = html("div", { class: "fields", onchange: showChoices }, field("Who may enter", entry), field("Repeats", repeat),
    turnsOverField);
  const paired = html("div", { hidden: true });

  function showChoices() {
    help.hidden = entry.value !== "listed";
    closes.disabled = repeat.value !== "";
    turnsOverField.hidden = turnsOver.disabled = !closes.disabled;
  }

  /** @param {Schemas["Kind"]} kind */
  function showFormat(kind) {
    const isPaired = kind.players.max > 1;
    [admission.hidden, paired.hidden] = [isPaired, !isPaired];
    // A hidden field could still keep the form from being sent.
    paired.replaceChildren(isPaired ? roundRobin.element : "");
    if (!isPaired) return;
    roundRobin.useKind(kind);
    [entry.value, repeat.value] = ["listed", ""];
    showChoices();
  }

  async function submit() {
    const ending = repeat.value ? { repeat: repeat.value, turns_over_at: turnsOver.value } : { closes_at: readTime(closes) };
    const times = { opens_at: readTime(opens), ...ending };
    const request = { id: id.value.trim(), name: name.value.trim(), entry: entry.value, assists: assists.checked, ...filledIn(times),
      ...(await deals.read()) };
    location.hash = `contests/${paired.hidden ? (await createContest(request)).series : await roundRobin.make(request, createContest)}`;
  }

  return outcome.form("stack", submit, html("div", { class: "fields" }, field("Name", name), field("Id, for its address", id)),
    ...deals.elements, paired, admission,
    html("div", { class: "fields" }, field("Opens (at once if empty)", opens), field("Closes", closes)), help,
    html("p", { class: "muted" }, "The opening and the close are in your own time zone."), outcome.element,
    html("p", {}, html("button", { class: "primary" }, "Make the contest")));
}
