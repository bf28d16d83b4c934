// One player's side of a game: the version that the server has confirmed, and the queue of what they have asked for since.

import { movedOnError, TurnkeepError } from "./error.js";
import { rulesDiffer } from "./predictor.js";
import { LONGEST_WAIT_MS } from "./retry.js";
import { MAX_BATCH, saveSteps, sendAgain } from "./saved-steps.js";
import { write } from "./writes.js";
/** @import { CallOptions, Connection } from "./connection.js" */
/** @import { Predictor } from "./predictor.js" */
/** @import { StepStorage } from "./saved-steps.js" */
/** @import { Game, Step } from "./types.js" */
/** @import { WriteRoute } from "./writes.js" */

/**
 * @typedef {object} SessionOptions
 * @property {Predictor} [predictor] Shows each move before the server has it. `playLocally` supplies one.
 * @property {number} [delayMs] How long a predicted move waits for others to go with it. 250 by default.
 * @property {StepStorage} [storage] Where unconfirmed steps are saved. `localStorage` by default.
 * @property {(game: Game, move: string) => boolean} [canPlay] Whether a move is worth sending when its turn comes.
 * @property {(game: Game, events: any[]) => void} [onGame] Called with each game to show, and its events if it is one version on.
 *   A predicted finish is shown again when it is `confirmed`.
 * @property {() => void} [onPending] Called when `pending` or `isStalled` may have changed.
 * @property {(isUp: boolean) => void} [onConnection] Called with false each time that sending fails, and with true when the queue stops.
 * @property {(error: unknown, later: number) => void} [onError] Called with a failure, and the number of later steps that it has dropped.
 */

/**
 * An item of the queue: a move, a plan of moves, or a task.
 * @typedef {object} Entry
 * @property {(result?: any) => void} resolve
 * @property {(error: unknown) => void} [reject] Takes a failure in the place of `onError`.
 * @property {Step} [step] What is saved of the entry. For a move, this is the move.
 * @property {() => unknown} [task]
 * @property {(game: Game) => string[]} [plan]
 * @property {Entry} [group] The plan that a move is part of.
 * @property {Game} [seen] The game on which a move was chosen.
 * @property {Game} [predicted] The game after this move.
 * @property {boolean} [isSent]
 */

/** How many 500s in a row end a write's retries, so that a lasting fault cannot hold up the queue. */
const MOST_SERVER_FAULTS = 5;

/** @type {(game: Game) => boolean} */
const isSolo = ({ players, status }) => players.length === 1 && status === "active";

/** @type {(error: unknown) => Game | undefined} The server's game, if the error is a version conflict. */
const conflictingGame = (error) => (error instanceof TurnkeepError && error.code === "version_conflict" ? error.problem?.game : undefined);

/** @type {(route: WriteRoute, base: Game, game: Game) => boolean} Whether a write that was meant for `base` means the same in a later game. */
function stillApplies(route, base, game) {
  // A hint that was called off, or a pause, adds a version and leaves the position as it was.
  if (isSolo(game)) return game.move_count === base.move_count && game.undo_count === base.undo_count;
  return route === "resign" && game.status === "active" && game.you !== null && !game.players[game.you].retired;
}

/** Sends a player's moves and other writes in order, each for the version that the one before it led to. */
export class GameSession {
  #connection;
  #options;
  /** @type {Entry[]} */
  #queue = [];
  /** The version that the queue is meant for. In a game for one, a change that the queue did not make leaves it behind. */
  #base;
  #shown;
  #isFinishPredicted = false;
  #isRunning = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #batchSize = MAX_BATCH;
  #closing = new AbortController();
  /** Whether the write under way has failed, and is being retried. */
  isStalled = false;

  /**
   * @param {Connection} connection
   * @param {Game} game
   * @param {SessionOptions} [options]
   */
  constructor(connection, game, options = {}) {
    this.#connection = connection;
    this.#options = options;
    /** The newest game that has come from the server. */
    this.confirmed = this.#base = this.#shown = game;
  }

  /** @returns {Game} The confirmed game, with the moves that are predicted on it. */
  get game() {
    const predicted = this.#queue.findLast((entry) => entry.predicted)?.predicted;
    return predicted && predicted.version >= this.confirmed.version ? predicted : this.confirmed;
  }

  /** The steps that the server has not confirmed. */
  get pending() {
    return this.#queue.flatMap(({ step }) => step ?? []);
  }

  /** The moves among the pending steps. */
  get unsent() {
    return this.pending.filter((step) => typeof step === "string");
  }

  /** How many entries of the queue, the running one included, have yet to show their effect. */
  get backlog() {
    return this.#queue.filter(({ predicted }) => !predicted).length;
  }

  /** Whether the predictor has so far given the server's states. Once it has not, `move` throws. */
  get agrees() {
    return this.#options.predictor?.agrees ?? true;
  }

  /** @type {(move: string) => Game} Queues a move, and gives `game`. A move that the predictor refuses is thrown, not queued. */
  move = (move) => {
    if (!this.agrees) throw rulesDiffer();
    const step = move.trim();
    this.#add({ step, predicted: this.backlog === 0 ? this.#predict(step) : undefined });
    return this.game;
  };

  /** @type {(move: string) => Promise<boolean>} Queues a move, and resolves to whether it was played, here or on the server. */
  play = (move) => this.#add({ step: move.trim() }).then(Boolean);

  /** @type {(plan: (game: Game) => string[]) => Promise<boolean>} Queues moves that are chosen at their turn, as `play` does one. */
  playAll = (plan) => this.#add({ step: { type: "plan" }, plan }).then(Boolean);

  /**
   * Queues a task, which may call `write`. It resolves to the task's result, or undefined if that failed or was dropped.
   * @type {(task: () => unknown, step?: Step) => Promise<unknown>}
   */
  enqueue = (task, step) => this.#add({ task, step });

  /** @type {() => Promise<Game>} Sends the queue now, and gives the game once the server has all of it. */
  flush = () => new Promise((resolve, reject) => this.#add({ task() {}, reject }).then(() => resolve(this.game)));

  /** @param {Game} game A game that came from the server some other way, such as a stream. An older one is ignored. */
  receive(game) {
    if (game.version <= this.game.version) return;
    this.confirmed = game;
    this.#show();
  }

  /** @type {(game: Game) => Promise<Game>} Receives a game, and resolves once moves can be predicted on it. */
  accept = async (game) => {
    if (game.version <= this.game.version) return this.game;
    this.receive(game);
    return this.flush();
  };

  /** @type {(route: WriteRoute, fields?: object, signal?: AbortSignal) => Promise<Game>} Sends a task's write until it is answered. */
  write = async (route, fields = {}, signal = this.#closing.signal) => {
    const [entry] = this.#queue;
    if (!entry?.task) throw new TypeError("`write` is for a task that was passed to `enqueue`");
    const answer = await this.#send(route, fields, { signal });
    entry.step = undefined;
    this.#advance(answer, 1);
    return answer;
  };

  /** Makes the queue go on from the server's game as it stands, for a task whose write was aborted and may have been applied. */
  async refresh() {
    // Without an answer, the next write finds out.
    this.receive(await this.#connection.request("GET", `/v1/games/${this.#base.id}`, { retries: 0 }).catch(() => this.#base));
    this.#base = this.confirmed;
  }

  /** Drops all that waits behind the running task, and gives the number of its steps. */
  dropWaiting() {
    return this.#drop((_, index) => index > 0).filter(({ step }) => step).length;
  }

  /** Stops the session from sending. Pending steps stay in the storage. */
  close() {
    clearTimeout(this.#timer);
    this.#closing.abort();
  }

  /** @type {(entry: Omit<Entry, "resolve">) => Promise<unknown>} */
  #add = (entry) => new Promise((resolve) => {
    if (this.#queue.length === 0) this.#base = this.confirmed;
    this.#queue.push({ ...entry, seen: this.game, resolve });
    this.#prepareMoves();
    if (this.backlog > 0 || this.game.status === "finished") this.#run();
    else if (!this.#isRunning) this.#timer ??= setTimeout(() => this.#run(), this.#options.delayMs ?? 250);
  });

  /** @param {(entry: Entry, index: number) => boolean} isDropped */
  #drop(isDropped) {
    const dropped = this.#queue.filter(isDropped);
    this.#queue = this.#queue.filter((entry, index) => !isDropped(entry, index));
    for (const { resolve } of dropped) resolve();
    return dropped;
  }

  /** @param {string} move */
  #predict(move) {
    const { predictor } = this.#options;
    return predictor?.knows(this.game) ? predictor.play(this.game, move) : undefined;
  }

  /** Expands, filters and predicts the waiting moves, as far as the position that each one meets is known. */
  #prepareMoves() {
    const { canPlay = () => true } = this.#options;
    for (let entry; (entry = this.#queue.find(({ predicted }) => !predicted)) && !entry.task && !entry.isSent;) {
      const { step, plan, group = entry } = entry;
      if (plan) this.#expand(entry, plan);
      else if (this.game.status === "finished" || !canPlay(this.game, String(step))) {
        this.#drop((other) => (other.group ?? other) === group && !other.predicted);
      } else if (!this.#tryToPredict(entry)) break;
    }
    this.#show();
    this.#save();
  }

  /** @type {(group: Entry, plan: (game: Game) => string[]) => void} Puts a plan's moves in its place in the queue. */
  #expand = (group, plan) => {
    let steps;
    try {
      steps = plan(this.game);
    } catch (error) {
      this.#drop((entry) => entry === group);
      return this.#options.onError?.(error, 0);
    }
    const seen = this.game;
    const moves = steps.map((step, index) => ({ step, group, seen, resolve: index === steps.length - 1 ? group.resolve : () => {} }));
    this.#queue.splice(this.#queue.indexOf(group), 1, ...moves);
    if (moves.length === 0) group.resolve(true);
  };

  /** @param {Entry} entry */
  #tryToPredict(entry) {
    try {
      entry.predicted = this.#predict(String(entry.step));
    } catch {
      // A move that the rules refuse or fail at is left to the server, which says why.
    }
    if (entry.predicted) entry.resolve(true);
    return entry.predicted;
  }

  #save() {
    saveSteps(this.#base, this.pending, this.#options.storage);
    this.#options.onPending?.();
  }

  /** Tells `onGame` of a newer game, or with `isCorrection` of any other. */
  #show(isCorrection = false) {
    const { game } = this;
    const step = game.version - this.#shown.version;
    if (game === this.#shown || (step <= 0 && !isCorrection && !this.#isFinishPredicted)) return;
    this.#shown = game;
    this.#isFinishPredicted = game.status === "finished" && game !== this.confirmed;
    this.#options.onGame?.(game, (step === 1 && !isCorrection && game.events) || []);
  }

  async #run() {
    if (this.#isRunning) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isRunning = true;
    try {
      while (this.#queue.length > 0) await this.#runFirst();
      this.#isRunning = false;
    } catch (error) {
      const current = conflictingGame(error);
      if (current && current.version > this.confirmed.version) this.confirmed = current;
      // A failure to load comes again with the next move.
      if (current) await this.#loadState(this.confirmed).catch(() => {});
      this.#isRunning = false;
      this.#fail(current ? movedOnError(this.confirmed, this.pending) : error);
    }
    this.#options.onConnection?.(true);
  }

  /** @param {Game} game The game that the predictor has to be able to go on from. */
  async #loadState(game) {
    const { predictor } = this.#options;
    if (predictor?.agrees && !predictor.knows(game)) await predictor.load(game, this.#retrying());
  }

  async #runFirst() {
    if (this.#options.predictor) await this.#loadState(this.game);
    this.#prepareMoves();
    const [first] = this.#queue;
    if (!first?.task) return first && this.#sendMoves(first);
    const result = this.game.status === "finished" ? undefined : await first.task();
    await this.#loadState(this.game);
    this.#queue.shift();
    first.resolve(result);
    this.#save();
  }

  /** @param {Entry} first The move to send. If it is predicted, the predicted moves after it go with it. */
  async #sendMoves(first) {
    const moves = this.#queue.filter(({ predicted }) => predicted).slice(0, this.#batchSize).map(({ step }) => step);
    first.isSent = true;
    // At a table, the server judges by the version seen whether the move's turn still lasts.
    if (!isSolo(this.#base) && first.seen && first.seen.version > this.#base.version) this.#base = first.seen;
    const [fields, options] = first.predicted ? [{ moves }, { longestWaitMs: LONGEST_WAIT_MS }] : [{ move: first.step }];
    const game = await this.#send("moves", fields, options).catch((error) => {
      if (conflictingGame(error)) return { ...error.problem.game, applied: error.problem.already_applied };
      // A script's fault takes the whole batch back, so the moves before it have to go singly.
      if (error.code !== "script_failed" || moves.length < 2) throw error;
      this.#batchSize = 1;
    });
    if (!game) return;
    const applied = await this.#countPlayed(game);
    // A move that was rejected goes first in the next batch, which then fails with its error.
    const played = this.#queue.splice(0, applied);
    for (const { resolve } of played) resolve(true);
    const isAmongOthers = applied > 0 && game.players.length > 1 && game.version !== this.#base.version + applied;
    if (isAmongOthers && this.pending.length > 0) return this.#goOnFromOwnMove(game);
    this.#advance(game, applied, played.at(-1)?.predicted);
  }

  /** @param {Game} game The answer to a move. If it is further on than that, another tab may have played the later ones from the storage. */
  async #countPlayed(game) {
    const [version, applied] = [game.version, game.applied ?? 0];
    const moves = [...this.#queue, { step: undefined }].findIndex(({ step }) => typeof step !== "string");
    const most = Math.min(moves, version - this.#base.version);
    if (!isSolo(this.#base) || applied === 0 || applied >= most) return applied;
    const all = await sendAgain(this.#connection, this.#base, this.pending.slice(0, most)).catch(() => ({ applied }));
    return Math.max(applied, all.applied);
  }

  /** @param {Game} game The answer to a move, with other seats' entries before or after it. The next move names the move's own version. */
  async #goOnFromOwnMove(game) {
    this.receive(game);
    const entries = this.#connection.list(`/v1/games/${game.id}/history`, { after: this.#base.version }, this.#retrying());
    for await (const { seat, version } of entries) {
      if (seat !== game.you) continue;
      this.#base = { ...game, version };
      break;
    }
    this.isStalled = false;
    this.#save();
  }

  /** @type {(game: Game, added: number, predicted?: Game) => void} Goes on from the answer to a write that added some versions. */
  #advance = (game, added, predicted) => {
    const hasMovedOn = game.version !== this.#base.version + added;
    this.#base = game;
    if (game.version >= this.confirmed.version) this.confirmed = game;
    if (hasMovedOn && this.pending.length > 0) throw movedOnError(game, []);
    if (predicted && !hasMovedOn) this.#options.predictor?.confirm(game, predicted);
    this.#show();
    this.#save();
  };

  /** @returns {CallOptions} The settings by which a request is retried until the server answers it. */
  #retrying() {
    let faults = 0;
    const onRetry = (/** @type {TurnkeepError} */ error) => {
      if (error.code === "internal" && ++faults === MOST_SERVER_FAULTS) throw error;
      this.isStalled = true;
      this.#options.onConnection?.(false);
      this.#options.onPending?.();
    };
    return { retries: Infinity, signal: this.#closing.signal, onRetry };
  }

  /** @type {(route: WriteRoute, fields: object, options?: CallOptions) => Promise<Game>} */
  #send = async (route, fields, options) => {
    if (route !== "moves" && !isSolo(this.#base)) this.#base = this.confirmed;
    const base = this.#base;
    this.#save();
    try {
      return await write(this.#connection, base, route, fields, { ...this.#retrying(), ...options });
    } catch (error) {
      const game = conflictingGame(error);
      if (!game || !stillApplies(route, base, game)) throw error;
      this.#base = game;
      this.receive(game);
      return await this.#send(route, fields, options);
    } finally {
      this.isStalled = false;
    }
  };

  /** @param {unknown} error The failure of the queue's first entry, which ends those behind it too. */
  #fail(error) {
    const failure = error instanceof TurnkeepError ? error : null;
    const isClosed = this.#closing.signal.aborted;
    // Predicted moves have been shown, so they stay for another try unless the server has judged them.
    const keepsPredicted = isClosed || failure?.isTemporary || failure?.status === 401 || failure?.status === 403;
    const [first] = this.#queue;
    const lost = this.#queue.filter(({ predicted }) => !(predicted && keepsPredicted));
    for (const { reject } of lost) reject?.(error);
    this.#drop((entry) => lost.includes(entry));
    this.#batchSize = MAX_BATCH;
    if (isClosed) return;
    this.#show(true);
    this.#save();
    if (!lost.some(({ reject }) => reject)) this.#options.onError?.(error, lost.filter((entry) => entry.step && entry !== first).length);
  }
}
