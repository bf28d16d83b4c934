// What the server stores about the visitor: downloading it, and erasing it.

import { visit } from "../lib/address.js";
import { call, setMe } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { createOutcome } from "../ui/forms.js";
import { saveFile } from "../ui/save.js";
import { askToErase } from "./erasure.js";
import { noteSignOut } from "./sign-in-link.js";
/** @import { Schemas } from "../turnkeep/index.js" */

/** @param {Schemas["Account"]} player */
export function createDataTools(player) {
  const outcome = createOutcome();

  async function download() {
    saveFile(`player-${player.id}.ndjson`, await call("GET", "/v1/players/me/export", undefined, { as: "blob" }));
  }

  async function erase() {
    const answer = await askToErase(player.name);
    if (!answer) return;
    await call("DELETE", `/v1/players/me?purge=${answer.purge}`);
    noteSignOut();
    setMe(null);
    visit("/you#erased");
  }

  return html("details", {}, html("summary", {}, "Your data"),
    html("div", { class: "stack" },
      html("p", {}, "The download holds all that is stored about you: your name, your games and your level packs."),
      html("div", { class: "row" }, outcome.button("Download my data", download), outcome.button("Erase me", erase, { class: "danger" })),
      outcome.element));
}
