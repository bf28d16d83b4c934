// Opens a player's session, and keeps it up with what happens elsewhere: opponents' moves, the clock, and their other devices.

import * as plain from "../games/plain/board.js";
import { sitePath } from "../lib/address.js";
import { client } from "../lib/api.js";
import { follow } from "../lib/follow.js";
import { script } from "../stage/script.js";
import { app, canPlay, isYourTurn, kind } from "../table/kind.js";
import { GameSession } from "../turnkeep/index.js";
import { Predictor } from "../turnkeep/predictor.js";
import { watchPresses } from "../ui/input.js";
import { wasTimeout } from "./timeouts.js";
/** @import { Game } from "../turnkeep/index.js" */

/**
 * @typedef {object} Listener
 * @property {(game: Game, events: any[], timedOut: boolean) => Promise<void>} onGame Shows a game, and resolves when its animation is over.
 * @property {(isUp: boolean, waiting: number) => void} onConnection Called with whether the server answers, and how many steps wait for it.
 * @property {(error: unknown, later?: number) => void} onError Called with a failure, and the number of later steps that it has dropped.
 */

/** @type {(game: Game) => Promise<Predictor | undefined>} Loads the rules of a game with an open seed, so that moves show at once. */
export async function loadPredictor(game) {
  // The plain board asks the server to draw each version, so it cannot show a move that has not been sent.
  if (!app.dataset.script || !kind.isSolo || !game.seed || script.createBoard === plain.createBoard) return;
  try {
    const { default: rules } = await import(sitePath(`/v1/kinds/${game.kind}/rules/${game.rules}`));
    if (!rules.openSeed) return;
    const predictor = new Predictor(client, rules, game);
    await predictor.load(game);
    return predictor;
  } catch (error) {
    console.warn("The rules cannot run in this page, so each move goes to the server:", error);
  }
}

/** @type {(first: Game, predictor: Predictor | undefined, listener: Listener) => {session: GameSession, animation: () => Promise<void>}} */
export function openSession(first, predictor, { onGame, onConnection, onError }) {
  let animation = Promise.resolve();
  let isStreamUp = true;
  const endOfPress = watchPresses();
  /** @type {Game | null} The last game whose move the turn clock made. */
  let timedOut = null;
  const onPending = () => onConnection(isStreamUp && !session.isStalled, session.pending.length);
  const show = (/** @type {Game} */ game, /** @type {any[]} */ events) => (animation = onGame(game, events, game === timedOut));
  const session = new GameSession(client, first, { predictor, canPlay, onPending, onError, onGame: show });

  /** @param {boolean} isUp */
  function noteStream(isUp) {
    isStreamUp = isUp;
    onPending();
  }

  async function followGame() {
    for await (const game of follow(first.id, { after: first.version, onConnection: noteStream })) {
      // Each move of an opponent is seen to its end, however soon the next one follows.
      if (!kind.isSolo) await animation;
      if (await wasTimeout(session.game, game)) timedOut = game;
      // Redrawing the board for another seat's move would swallow the player's tap.
      if (!kind.isSolo && isYourTurn(session.game)) await endOfPress();
      session.receive(game);
    }
  }

  followGame().catch(onError);
  return { session, animation: () => animation };
}
