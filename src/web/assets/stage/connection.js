// The notice of a connection that is lost, or that hangs: it gives neither an answer nor an error.

import { sitePath } from "../lib/address.js";
import { client } from "../lib/api.js";
import { html, pause } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { app } from "../table/kind.js";
import { sleep } from "../turnkeep/retry.js";

/** How long a request may go unanswered before the page says so. With the pause between probes, it stays under two seconds. */
const OVERDUE_MS = 1400;
const PROBE_PAUSE_MS = 400;
/** The wait after which a probe is replaced, or a link that has not opened counts as called off. */
const GIVE_UP_MS = 8000;

// As a popover it shows above an open dialog.
const notice = document.body.appendChild(html("div", { class: "stage-connection", role: "alert", popover: "manual" }));
/** @type {Set<Promise<unknown>>} */
const overdue = new Set();
let [isLost, waitingMoves] = [false, 0];

function draw() {
  const kept = waitingMoves > 0 ? ` ${counted(waitingMoves, "move")} ${waitingMoves === 1 ? "is" : "are"} waiting.` : "";
  const text = isLost ? `Connection lost.${kept} Trying again…` : overdue.size > 0 ? `No answer yet.${kept} Still trying…` : "";
  if (notice.textContent === text) return;
  notice.togglePopover(text !== "");
  notice.textContent = text;
  notice.classList.toggle("lost", isLost);
}

/**
 * @param {boolean} isUp
 * @param {number} [waiting] The number of moves that are yet to be sent.
 */
export function showConnection(isUp, waiting = 0) {
  [isLost, waitingMoves] = [!isUp, waiting];
  draw();
}

/** @param {Promise<unknown>} answer An answer that should come at once. */
async function expect(answer) {
  const timer = setTimeout(() => overdue.add(answer) && draw(), OVERDUE_MS);
  await answer.catch(() => {});
  clearTimeout(timer);
  if (overdue.delete(answer)) draw();
}

/** @param {Promise<unknown>} answer A search's answer. A search may think for long, so it hangs only if the server answers nothing else. */
async function probeUntil(answer) {
  const answered = new AbortController();
  answer.catch(() => {}).then(() => answered.abort());
  for (;;) {
    await sleep(PROBE_PAUSE_MS, answered.signal);
    if (answered.signal.aborted) return;
    const signal = AbortSignal.any([answered.signal, AbortSignal.timeout(GIVE_UP_MS)]);
    await expect(fetch(sitePath("/healthz"), { cache: "no-store", signal }).then((response) => response.text()));
  }
}

client.onRequest = (path, { query }, answer) => {
  if (/\/(hint|autoplay)$/.test(path)) probeUntil(answer);
  else if (!query?.wait && !/[?&]wait=/.test(path)) expect(answer);
};
app.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey, altKey }) => {
  const opensHere = !(ctrlKey || metaKey || shiftKey || altKey);
  if (opensHere && target instanceof Element && target.closest("a.button:not([download], [target])")) expect(pause(GIVE_UP_MS));
});
