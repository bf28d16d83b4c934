// The list of contests, and a contest's page.

import { switchPlayer } from "../account/switching.js";
import { html } from "../lib/dom.js";
import { explain } from "../lib/problem.js";
import { explainFailure } from "../ui/forms.js";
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

/** Makes this browser the entrant whose link it has opened. Resolves to whether the page is loading again for that. */
async function followEntrantLink() {
  const [, token] = location.hash.match(/^#token=(.+)/) ?? [];
  if (!token) return false;
  // The token must not stay in the address, which may be shared or shown.
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    if (!(await switchPlayer(token))) return false;
    location.reload();
    return true;
  } catch (error) {
    progress?.before(html("p", { class: "card error", role: "alert" }, `Your link did not sign you in. ${explainFailure(error)}`));
    return false;
  }
}

startCountdowns();
addEventListener("hashchange", followEntrantLink);
// Until then, Play would enter whoever this browser was before.
if (!(await followEntrantLink())) {
  connectPlayButtons();
  updateProgress();
}
if (standings) followStandings(standings, updateProgress);
