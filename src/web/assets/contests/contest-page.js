// The list of contests, and a contest's page.

import { html } from "../lib/dom.js";
import { explain } from "../lib/problem.js";
import { startCountdowns } from "./countdown.js";
import { connectPlayButtons } from "./enter.js";
import { showProgress } from "./progress.js";
import { followStandings } from "./standings.js";

const progress = document.getElementById("progress");
const standings = document.getElementById("standings");

async function updateProgress() {
  if (!progress) return;
  try {
    await showProgress(progress);
  } catch (error) {
    if (progress.dataset.drawn) return;
    progress.replaceChildren(html("p", { class: "card error", role: "alert" }, `Your own games cannot be shown. ${explain(error)}`));
  }
}

startCountdowns();
connectPlayButtons();
addEventListener("pageshow", updateProgress);
if (standings) followStandings(standings, updateProgress);
