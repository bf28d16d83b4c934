// Lets a visitor take a free seat.

import { redirect } from "../lib/address.js";
import { call, withPlayerName } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { isRefusal } from "../lib/problem.js";
import { withNotice } from "../table/notices.js";
import { createNameInput, createProblemLine } from "../table/parts.js";
/** @import { Game } from "../turnkeep/index.js" */

/** @param {Game} game */
export function createJoinForm(game) {
  const name = createNameInput();
  const problem = createProblemLine();
  const submit = html("button", { class: "primary" }, "Join the game");

  async function onsubmit() {
    submit.disabled = true;
    try {
      await withPlayerName(name.value.trim(), () => call("POST", `/v1/games/${game.id}/join`));
      redirect(`/games/${game.id}`);
    } catch (error) {
      if (isRefusal(error, "room_full")) return redirect(withNotice(game.id, "full"));
      problem.show(error);
      submit.disabled = false;
    }
  }

  return html("form", { class: "card stack stage-join", onsubmit }, html("h2", {}, "A seat is free"),
    html("label", { class: "field" }, "Your name", name), submit, problem.element);
}
