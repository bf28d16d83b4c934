// The page of `turnkeep dev` that shows every seat, and a board's assets.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { atVersion, press, useSite } from "./site.js";

/** A tenth of a second of silence. */
function silence() {
  const sound = Buffer.alloc(844, 128);
  sound.write("RIFF....WAVEfmt ....................data....");
  [[4, 836], [16, 16], [20, 0x10001], [24, 8000], [28, 8000], [32, 0x80001], [40, 800]].forEach(([at, n]) => sound.writeUInt32LE(n, at));
  return sound;
}

const FILES = {
  "rules.js": `export default {
    id: "show", name: "Show of hands", players: [2, 8], secrets: true,
    start: (ctx) => ({ cards: Array.from({ length: ctx.players }, () => ctx.random.below(1e6)), shown: 0 }),
    turn: (state) => state.shown % state.cards.length,
    legalMoves: () => ["show"],
    play(state, move, ctx) { ctx.emit({ to: ctx.seat }, [ctx.seat]); state.shown += 1; },
    result: (state) => (state.shown < state.cards.length ? null : { winners: [0] }),
    view: (state, seat) => ({ card: state.cards[seat] ?? null }),
  };`,
  "board.js": `export function createBoard(game, actions) {
    const element = Object.assign(document.createElement("div"), { className: "board stack" });
    const [picture, sound, card, button] = ["img", "audio", "output", "button"].map((tag) => element.appendChild(document.createElement(tag)));
    Object.assign(picture, { src: new URL("assets/cards/back.svg", import.meta.url), alt: "A card", style: "align-self: center" });
    sound.src = new URL("assets/flip.wav", import.meta.url);
    Object.assign(button, { textContent: "Show", onclick: () => actions.move("show") });
    return { element, show(game) {
      [card.textContent, button.disabled] = [game.state.card ?? "hidden", game.legal_moves.length === 0];
      element.dataset.version = game.version;
    } };
  }`,
  "assets/cards/back.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="90"><rect width="60" height="90" rx="6" fill="teal"/>
    <script>document.documentElement.id = "ran"</script></svg>`,
  "assets/flip.wav": silence(),
};

const folder = mkdtempSync(join(tmpdir(), "turnkeep-"));
mkdirSync(join(folder, "assets/cards"), { recursive: true });
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
after(() => rmSync(folder, { recursive: true }));

const site = useSite([], ["dev", folder]);
const framesOf = (page, count) => Array.from({ length: count }, (_, index) => page.frameLocator("iframe >> nth=" + index));

/** What each frame shows once it is at a version. */
const cardsAt = (frames, version) =>
  Promise.all(frames.map((frame) => atVersion(frame, version).then(() => frame.locator(".board output").textContent())));

async function newGame(page) {
  const before = page.url();
  await press(page, "New game");
  await page.waitForURL((url) => url.href !== before);
}

test("more seats than a browser has connections play one game, each with its own secret, and a seed deals it again", async () => {
  const page = await site.visit("/dev/show");
  await cardsAt(framesOf(page, 3), 1);
  await site.look(page, "dev");
  await page.getByLabel("Players").fill("7");
  await page.getByLabel("Seed").fill("seven");
  await newGame(page);
  const frames = framesOf(page, 8);
  const cards = await cardsAt(frames, 6);
  assert.deepEqual([new Set(cards).size, cards[7]], [8, "hidden"]);
  for (const frame of frames.slice(0, 3)) await press(frame, "Show");
  await cardsAt(frames, 9);
  await page.reload();
  assert.deepEqual(await cardsAt(frames, 9), cards);
  for (const frame of frames.slice(3, 7)) await press(frame, "Show");
  await cardsAt(frames, 13);
  await site.look(page, "dev-finished");
  await newGame(page);
  assert.deepEqual(await cardsAt(frames, 6), cards);
  assert.equal(await page.evaluate(() => localStorage.getItem("turnkeep.me")), null);
});

test("a board shows a picture and loads a sound, and an SVG by itself runs no script", async () => {
  // The browser of the test before has taken the seats' names.
  const page = await site.visit("/dev/show", { expected: /sandboxed|status of (404|409)/ });
  const [frame] = framesOf(page, 1);
  assert.equal(await frame.getByAltText("A card").evaluate((picture) => picture.decode().then(() => picture.naturalWidth)), 60);
  const seconds = await frame.locator("audio").evaluate(async (sound) => {
    await new Promise((resolve, reject) => Object.assign(sound, { oncanplay: resolve, onerror: reject }).load());
    return sound.duration;
  });
  assert.equal(seconds, 0.1);
  await page.goto("/v1/kinds/show/files/assets/cards/back.svg");
  assert.equal(await page.locator("svg").getAttribute("id"), null);
});
