// /admin: asks for the admin token, and shows the section that the address's `#` names.

import { html } from "../lib/dom.js";
import { problemOf } from "../lib/problem.js";
import { confirm } from "../ui/dialogs.js";
import { createOutcome, exactInput, field, InputError } from "../ui/forms.js";
import { isUnlocked, lock, unlock } from "./shared/client.js";
import { createContests } from "./contests.js";
import { createGames } from "./games.js";
import { createHistory } from "./history.js";
import { createPacks } from "./packs.js";
import { card } from "./shared/parts.js";
import { createPlayers } from "./players.js";
import { hasTokensInTab } from "./shared/roster.js";
import { createScripts } from "./scripts.js";

const WRONG_TOKEN = "That is not this server's admin token.";

/** The sections of the admin's page. Each `create` gets the id after the section's name in the address, if there is one. */
const SECTIONS = [
  { name: "players", label: "Players", create: createPlayers },
  { name: "games", label: "Games", create: createGames },
  { name: "packs", label: "Packs", create: createPacks },
  { name: "scripts", label: "Scripts", create: createScripts },
  { name: "contests", label: "Contests", create: createContests },
  { name: "history", label: "History", create: createHistory },
];

const place = /** @type {HTMLElement} */ (document.getElementById("admin"));

function createUnlockForm() {
  const outcome = createOutcome();
  const input = exactInput({ type: "password", required: true, autocomplete: "current-password" });

  async function submit() {
    const token = input.value.trim();
    // Other characters cannot be sent in a header.
    if (!/^[!-~]+$/.test(token)) throw new InputError(WRONG_TOKEN);
    await unlock(token).catch((error) => {
      throw [401, 403].includes(problemOf(error)?.status ?? 0) ? new InputError(WRONG_TOKEN) : error;
    });
    show();
  }

  return card(
    outcome.form("fields", submit, field("Admin token", input), html("button", { class: "primary" }, "Unlock")),
    outcome.element,
    html("p", { class: "muted" }, "The command ", html("code", {}, "turnkeep admin-token"), " makes one, or the server was started with ",
      html("code", {}, "--admin-token"), ". This tab keeps it until you lock or close it."),
  );
}

async function askToLock() {
  const cost = "This tab also forgets the tokens that it made for entrants. Download them first, if you have not.";
  if (!hasTokensInTab() || (await confirm("Lock this tab?", cost, "Lock"))) lock();
}

function show() {
  if (!isUnlocked()) return place.replaceChildren(createUnlockForm());
  const [, asked, id] = location.hash.match(/^#(\w+)(?:\/([\w.-]+))?$/) ?? [];
  const section = SECTIONS.find(({ name }) => name === asked) ?? SECTIONS[0];
  const tabs = SECTIONS.map(({ name, label }) =>
    html("a", { class: "tab", href: `#${name}`, "aria-current": name === section.name && "page" }, label)
  );
  place.replaceChildren(
    html("nav", { class: "tabs", "aria-label": "Sections" }, ...tabs),
    ...section.create(id),
    html("p", {}, html("button", { onclick: askToLock }, "Lock this tab")),
  );
}

// The link that skips to the content names no section.
addEventListener("hashchange", () => location.hash !== "#main" && show());
addEventListener("adminlock", show);
show();
