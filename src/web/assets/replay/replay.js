// The page of a game that is only watched: its replay, or live while it is in play.

import { me } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { explain } from "../lib/problem.js";
import { serverNow } from "../lib/server-time.js";
import { showConnection } from "../stage/connection.js";
import { describeEntry } from "../stage/entries.js";
import { createResult } from "../stage/result.js";
import { Stage } from "../stage/stage.js";
import { nameOf } from "../table/kind.js";
import { askedNotice, createNotice } from "../table/notices.js";
import { noteShown } from "../turns/standings.js";
import { createReplayControls } from "./controls.js";
import { createJoinForm } from "./join.js";
import { Playback } from "./playback.js";
import { ScorePlot } from "./score-plot.js";
import { Timeline } from "./timeline.js";
/** @import { Game, HistoryEntry } from "../turnkeep/index.js" */

/** The wait before the address follows the position, since browsers refuse to rewrite it many times a second. */
const ADDRESS_DELAY_MS = 350;
/** The age up to which a finish counts as one that came while its player's page was loading. */
const FRESH_FINISH_MS = 10_000;

/** @type {(game: Game, entry: HistoryEntry | null) => string} */
function describe(game, entry) {
  if (entry) return describeEntry(game, entry);
  return game.status === "waiting" ? "Waiting for players" : "The start";
}

/** @param {Game} game */
function credits(game) {
  if (game.players.length === 0) return ["Nobody is seated"];
  const names = game.players.map((player) => {
    const name = nameOf(game, player, "you");
    return html("bdi", {}, player.id ? html("a", { href: `/players/${player.id}` }, name) : name);
  });
  return ["Played by ", ...names.flatMap((name, index) => (index > 0 ? [", ", name] : [name]))];
}

/**
 * @param {Game} opened The game as it stands.
 * @param {number | null} version The version to begin at, or null for the end.
 */
export async function replay(opened, version) {
  const timeline = await Timeline.of(opened);
  const stage = new Stage(opened, null);
  const plot = new ScorePlot();
  const note = html("p", { class: "replay-note", dir: "auto", tabindex: 0 });
  const noteCard = html("section", { class: "card stack replay-panel", "aria-label": "Note", hidden: true },
    html("h2", {}, "Note on this move"), note);
  const goesOn = version === null && opened.status === "finished" && serverNow() - Date.parse(opened.updated_at) < FRESH_FINISH_MS;
  const playback = new Playback(timeline, {
    onConnection: showConnection,
    onChange: showPosition,
    onFrame(game, entry, events) {
      shownMoves = game.move_count;
      controls.count(shownMoves, timeline.latest.move_count);
      stage.showFacts(game);
      [noteCard.hidden, note.textContent] = [!entry?.note, entry?.note ?? ""];
      stage.say(html("span", { class: "replay-entry", "data-type": entry?.type }, describe(game, entry)));
      return stage.showBoard(game, events, entry?.type === "move" && entry.by === "timeout");
    },
  });
  const controls = createReplayControls(playback);
  const badge = html("span", { class: "badge" });
  const players = html("p", { class: "replay-players" }, ...credits(opened));
  const notice = opened.you === null ? askedNotice(opened) : null;
  const joinForm = opened.status === "waiting" && opened.seating === "open" && opened.you === null ? createJoinForm(opened) : null;
  const backLink = html("a", { class: "button primary", href: `/games/${opened.id}` }, "Back to your game");
  let addressTimer = 0;
  let shownMoves = 0;

  function showPosition() {
    const isLive = timeline.latest.status !== "finished" && playback.position === playback.end;
    controls.element.hidden = timeline.latest.status === "waiting";
    controls.update();
    plot.mark(playback.position);
    badge.textContent = isLive ? "Live" : "Replay";
    badge.classList.toggle("strong", isLive);
    addressTimer ||= setTimeout(updateAddress, ADDRESS_DELAY_MS);
  }

  function updateAddress() {
    addressTimer = 0;
    // The plain address stands for the end, so that a shared link to a game in play stays live.
    const isPlain = playback.position === playback.end && (version === null || playback.end !== version);
    history.replaceState(history.state, "", isPlain ? location.pathname : `?version=${playback.position}`);
  }

  async function followLive() {
    for await (const game of follow(opened.id, { after: opened.version, onConnection: showConnection })) {
      if (game.players.length !== timeline.latest.players.length) players.replaceChildren(...credits(game));
      const isShutOut = game.status === "active" && !game.players.some(({ id }) => id === me()?.id);
      if (game.status !== "waiting") joinForm?.replaceWith(isShutOut ? createNotice(game, "full") : "");
      noteShown(game);
      playback.extend(game);
      controls.count(shownMoves, game.move_count);
      plot.add([game]);
    }
  }

  stage.side.append(
    html("div", { class: "card stack replay-panel" }, html("div", { class: "replay-heading" }, players, badge), plot.element,
      controls.element),
    noteCard,
  );
  if (joinForm) stage.side.prepend(joinForm);
  if (notice) stage.side.prepend(notice);
  if (opened.you !== null && opened.status !== "finished") stage.side.append(backLink);
  noteShown(opened);
  stage.leaveRoomFor(controls.essentials);
  playback.seek(version ?? opened.version).then(() => plot.load(opened));
  (opened.status === "finished" ? Promise.resolve() : followLive()).then(() => {
    backLink.remove();
    stage.side.append(createResult(timeline.latest, { offersReplay: false, goesOn }));
  }, (error) => stage.say(explain(error)));
}
