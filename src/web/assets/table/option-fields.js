// Fields made from the schema of a game's options, and the form for a new game of one player.

import { html } from "../lib/dom.js";
import { capitalized } from "../lib/words.js";
import { kind } from "./kind.js";
/** @import { GameScript } from "../lib/types.js" */
/** @import { OptionSchema, Value } from "./kind.js" */

/**
 * Makes a label of an option's name: "turn_seconds" and "turnSeconds" are both "Turn seconds".
 * @param {string} name
 */
export function inWords(name) {
  return capitalized(name.replace(/[_-]/g, " ").replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
}

/** @type {(value: Value) => string} */
export const shownValue = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : JSON.stringify(value));

/**
 * @param {OptionSchema} schema
 * @param {Value} value
 * @returns {{control: HTMLElement, read: () => Value}}
 */
function createControl({ type, enum: choices, minimum, maximum, minLength, maxLength }, value) {
  if (choices) {
    const control = html("select", {}, ...choices.map((choice) => html("option", { selected: choice === value }, String(choice))));
    return { control, read: () => choices[control.selectedIndex] };
  }
  if (type === "boolean") {
    const control = html("input", { type: "checkbox", checked: value });
    return { control, read: () => control.checked };
  }
  if (type === "integer") {
    const control = html("input", { type: "number", value, required: true, min: minimum, max: maximum });
    return { control, read: () => control.valueAsNumber };
  }
  const control = html("input", { value, required: Boolean(minLength), minlength: minLength, maxlength: maxLength });
  return { control, read: () => control.value };
}

/**
 * @param {Record<string, OptionSchema>} schemas
 * @param {Record<string, Value>} [values] The values to begin with, if not the defaults.
 */
export function createOptionFields(schemas, values = {}) {
  const fields = Object.entries(schemas).map(([name, schema]) => {
    const { control, read } = createControl(schema, values[name] ?? schema.default);
    return { name, read, label: html("label", { class: "field" }, inWords(name), control) };
  });
  return {
    labels: fields.map(({ label }) => label),
    read: () => Object.fromEntries(fields.map(({ name, read }) => [name, read()])),
  };
}

/**
 * Says whether chosen options are ranked. Each choice from a list has a leaderboard, and any other option only at its default.
 * @param {Record<string, Value>} chosen
 */
function rankingNote(chosen) {
  const free = Object.keys(kind.options).filter((name) => !kind.options[name].enum);
  const changed = free.filter((name) => chosen[name] !== kind.options[name].default);
  const atDefault = (/** @type {string} */ name) => `${inWords(name)} is ${shownValue(kind.options[name].default)}`;
  if (changed.length > 0) return `Unranked: a game is ranked only if ${new Intl.ListFormat("en").format(changed.map(atDefault))}.`;
  if (free.length === 0) return "";
  return `Changing ${new Intl.ListFormat("en", { type: "disjunction" }).format(free.map(inWords))} makes the game unranked.`;
}

/** @type {NonNullable<GameScript["createSetup"]>} */
export function createOptionsForm(start, current) {
  const fields = createOptionFields(kind.options, current?.options);
  const note = html("p", { class: "muted", role: "status" });

  function explainChoice() {
    note.textContent = rankingNote(fields.read());
    note.hidden = !note.textContent;
  }

  function onsubmit() {
    start({ options: fields.read() });
  }

  explainChoice();
  return html("form", { class: "stack", oninput: explainChoice, onsubmit }, html("div", { class: "option-fields" }, ...fields.labels), note,
    html("button", { class: "primary" }, "Start"));
}
