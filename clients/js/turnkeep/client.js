// The API's routes by name.

import { Connection } from "./connection.js";
import { movedOnError, TurnkeepError } from "./error.js";
import { Predictor } from "./predictor.js";
import { loadSteps } from "./saved-steps.js";
import { GameSession } from "./session.js";
import { exportGames, follow } from "./streams.js";
import { moveMany, SEARCH_TIMEOUT_MS, write } from "./writes.js";
/** @import { CallOptions, RequestOptions } from "./connection.js" */
/** @import { SessionOptions } from "./session.js" */
/** @import { FollowOptions } from "./streams.js" */
/** @import { Game, GameVersion, HistoryEntry, Query, Rules, Schemas } from "./types.js" */
/** @import { WriteRoute } from "./writes.js" */

/** @typedef {{kind: string, options?: object, name?: string, listed?: boolean}} Table The game to create or join. A match takes no `listed`. */

/** @typedef {CallOptions & {note?: string}} MoveOptions A `note`, a text of up to 16 KiB, is kept with the move, or with a batch's last. */

const escaped = encodeURIComponent;

/** One player's client for one server. Without a token, it keeps that of the first player that it makes. */
export class Client extends Connection {
  /**
   * Sends a POST that makes a player if there is no token, and keeps that player's token.
   * @param {string} path
   * @param {object} body
   * @param {RequestOptions} [options]
   */
  async #postAsPlayer(path, body, options = {}) {
    const token = options.token === undefined ? this.token : options.token;
    const hasToken = Boolean(typeof token === "function" ? token() : token);
    const answer = await this.request("POST", path, { repeatable: hasToken, ...options, body });
    this.token ||= answer.token;
    return answer;
  }

  /** @type {(player?: {name?: string, bot?: boolean}, options?: CallOptions) => Promise<Schemas["PlayerWithToken"]>} */
  createPlayer = (player = {}, options) => this.#postAsPlayer("/v1/players", player, { ...options, repeatable: !player.name });

  /** @type {(id?: string, options?: CallOptions) => Promise<Schemas["PlayerView"]>} Fetches a player, by default the token's own. */
  player = (id = "me", options) => this.request("GET", `/v1/players/${id}`, options);

  /** @type {(name: string, options?: CallOptions) => Promise<Schemas["PlayerView"]>} */
  rename = (name, options) => this.request("PATCH", "/v1/players/me", { ...options, body: { name } });

  /** @type {(player: string, options?: CallOptions) => AsyncGenerator<Schemas["Rating"]>} */
  ratings = (player, options) => this.list(`/v1/players/${player}/ratings`, {}, options);

  /** @type {(options?: CallOptions) => AsyncGenerator<Schemas["Kind"]>} */
  kinds = (options) => this.list("/v1/kinds", {}, options);

  /**
   * Creates a game. After a lost answer it asks again, which can leave a spare game that nobody plays.
   * @type {(game: Table & {seed?: string | number}, options?: CallOptions) => Promise<Game>}
   */
  createGame = (game, options) => this.#postAsPlayer("/v1/games", game, "moves" in game ? { ...options, repeatable: false } : options);

  /** @type {(id: string, query?: {version?: number}, options?: CallOptions) => Promise<Game>} */
  game = (id, query, options) => this.request("GET", `/v1/games/${id}`, { ...options, query });

  /** @type {(filters?: Query, options?: CallOptions) => AsyncGenerator<Game>} Lists games, newest first. */
  games = (filters, options) => this.list("/v1/games", filters, options);

  /** @type {(id: string, query?: {after?: number, states?: boolean}, options?: CallOptions) => AsyncGenerator<HistoryEntry>} */
  history = (id, query, options) => this.list(`/v1/games/${id}/history`, query, options);

  /**
   * Sends a write with the game's version, so that it is applied at most once however often it is retried.
   * @type {(game: GameVersion, route: WriteRoute, fields?: object, options?: CallOptions) => Promise<Game>}
   */
  write = (game, route, fields = {}, options = {}) => write(this, game, route, fields, options);

  /** @type {(game: GameVersion, move: string, options?: MoveOptions) => Promise<Game>} */
  move = (game, move, { note, ...options } = {}) => this.write(game, "moves", { move, note }, options);

  /** @type {(game: GameVersion, moves: string[] | string, options?: MoveOptions) => Promise<Game>} Plays a batch of moves; see the answer's `applied` and `rejected`. */
  moves = (game, moves, { note, ...options } = {}) => this.write(game, "moves", { moves, note }, options);

  /** @type {(game: GameVersion, count?: number | "all", options?: CallOptions) => Promise<Game>} */
  undo = (game, count, options) => this.write(game, "undo", { count }, options);

  /** @type {(game: GameVersion, count?: number | "all", options?: CallOptions) => Promise<Game>} */
  redo = (game, count, options) => this.write(game, "redo", { count }, options);

  /** @type {(game: GameVersion, options?: CallOptions) => Promise<Game>} */
  resign = (game, options) => this.write(game, "resign", {}, options);

  /** @type {(game: GameVersion, options?: CallOptions) => Promise<Game>} Asks for a hint, which is the answer's `hint`. */
  hint = (game, options) => this.write(game, "hint", {}, options);

  /** @type {(game: GameVersion, how: {strategy: "random" | "best", max_moves?: number}, options?: CallOptions) => Promise<Game>} */
  autoplay = (game, how, options) => this.write(game, "autoplay", how, options);

  /** @type {(query: {kind: string} | {game: string}, options?: CallOptions) => Promise<Schemas["HelpStatus"]>} Asks whether help would be refused. */
  help = (query, options) => this.request("GET", "/v1/help", { ...options, query });

  /**
   * Plays one move in each of many games. A game's refusal is that result's `error`, and is not thrown.
   * @param {{game: string, move: string, version: number, note?: string}[]} moves
   * @param {CallOptions} [options]
   */
  moveMany = (moves, options = {}) => moveMany(this, moves, options);

  /**
   * Yields each version of a game up to its finish, and reconnects for as long as it takes. An abort ends it quietly.
   * @type {(id: string, options?: FollowOptions) => AsyncGenerator<Game>}
   */
  follow = (id, options = {}) => follow(this, id, options);

  /**
   * Runs a game's rules here, so that a move shows at once, and sends the moves in batches.
   * @type {(rules: Rules, game: Game, options?: SessionOptions) => Promise<GameSession>}
   */
  playLocally = async (rules, opened, options = {}) => {
    const predictor = new Predictor(this, rules, opened);
    const { game, steps, dropped } = await loadSteps(this, opened, options.storage);
    await predictor.load(game);
    const session = new GameSession(this, game, { ...options, predictor });
    for (const step of steps) if (typeof step === "string") session.play(step);
    if (dropped.length > 0) options.onError?.(movedOnError(game, dropped), 0);
    return session;
  };

  /** @type {(id: string, options?: CallOptions) => Promise<Game>} */
  join = (id, options) => this.#postAsPlayer(`/v1/games/${id}/join`, {}, options);

  /** @type {(room: string, table: Table, options?: CallOptions) => Promise<Game>} */
  joinRoom = (room, table, options) => this.#postAsPlayer(`/v1/rooms/${escaped(room)}/join`, table, options);

  /** @type {(table: Table, options?: CallOptions) => Promise<Game>} Joins strangers at a table. While it waits, ask again once a minute. */
  match = (table, options) => this.#postAsPlayer("/v1/match", table, options);

  /** @type {(game: GameVersion, options?: CallOptions) => Promise<Game>} */
  addBot = (game, options) => this.write(game, "join", { add_bot: true }, options);

  /** @type {(game: GameVersion, seat?: number, options?: CallOptions) => Promise<Game>} */
  leave = (game, seat, options) => this.write(game, "leave", { seat }, options);

  /** @type {(id: string, options?: CallOptions) => Promise<Game>} */
  rematch = (id, options) => this.#postAsPlayer(`/v1/games/${id}/rematch`, {}, options);

  /**
   * Lists the tables at which you may move, from the nearest deadline on. While there is none, it waits for up to `wait` seconds, at most 60.
   * @type {(query?: {wait?: number, limit?: number}, options?: CallOptions) => AsyncGenerator<Game>}
   */
  turns = (query, options) => this.list("/v1/players/me/turns", query, options);

  /** @type {(options?: CallOptions) => Promise<Schemas["PushState"]>} Fetches the server's key for Web Push, and this session's subscription. */
  pushState = (options) => this.request("GET", "/v1/players/me/push", options);

  /** @type {(subscription: object, options?: CallOptions) => Promise<null>} Has a browser's `PushSubscription` told of your turns. */
  subscribeToPush = (subscription, options) => this.request("PUT", "/v1/players/me/push", { ...options, body: subscription });

  /** @type {(options?: CallOptions) => Promise<null>} */
  unsubscribeFromPush = (options) => this.request("DELETE", "/v1/players/me/push", options);

  /**
   * Begins a game with these player ids in its seats. It takes the admin's token.
   * @type {(game: {kind: string, seats: string[], options?: object}, options?: CallOptions) => Promise<Game>}
   */
  arrangeGame = (game, options) => this.request("POST", "/v1/admin/games", { ...options, body: game });

  /** @type {(filters?: Query, options?: CallOptions) => AsyncGenerator<Schemas["Contest"]>} */
  contests = (filters, options) => this.list("/v1/contests", filters, options);

  /** @type {(id: string, options?: CallOptions) => Promise<Schemas["Contest"]>} */
  contest = (id, options) => this.request("GET", `/v1/contests/${escaped(id)}`, options);

  /**
   * Gives the player's unfinished game of a contest, or begins their next. Once they have played every deal, it gives the last.
   * @type {(id: string, entry?: {deal?: number, name?: string}, options?: CallOptions) => Promise<Game>}
   */
  enterContest = async (id, entry = {}, options) => {
    const path = `/v1/contests/${escaped(id)}/games`;
    try {
      return await this.#postAsPlayer(path, entry, options);
    } catch (error) {
      if (!(error instanceof TurnkeepError && error.code === "no_deals_left")) throw error;
      let last;
      for await (const own of this.list(path, { limit: 1000 }, options)) last = own;
      // A round robin has no deals, and its entrants ask until they are refused.
      if (!last?.deal) throw error;
      return this.game(last.game_id, {}, options);
    }
  };

  /** @type {(id: string, options?: CallOptions) => AsyncGenerator<Schemas["Pairing"]>} Lists the games of a round robin that have begun. */
  pairings = (id, options) => this.list(`/v1/contests/${escaped(id)}/pairings`, { limit: 1000 }, options);

  /** @type {(id: string, options?: CallOptions) => Promise<Schemas["ContestResults"]>} Fetches a closed contest's signed results. */
  results = (id, options) => this.request("GET", `/v1/contests/${escaped(id)}/results`, options);

  /** @type {(id: string, query?: Query, options?: CallOptions) => AsyncGenerator<Schemas["BoardEntry"]>} Lists a leaderboard's entries, best first. */
  leaderboard = (id, query, options) => this.list(`/v1/leaderboards/${escaped(id)}`, query, options);

  /** @type {(kind: string, file: Blob, query?: Query, options?: CallOptions) => Promise<Schemas["Imported"]>} */
  uploadPack = (kind, file, query, options) => this.request("POST", "/v1/packs", { ...options, query: { kind, ...query }, body: file });

  /** @type {(pack: string, options?: CallOptions) => AsyncGenerator<Schemas["LevelItem"]>} */
  levels = (pack, options) => this.list(`/v1/packs/${escaped(pack)}/levels`, {}, options);

  /** @type {(puzzle: Schemas["SolveBody"], options?: CallOptions) => Promise<Schemas["Solved"]>} */
  solve = (puzzle, options) =>
    this.request("POST", "/v1/solve", { timeoutMs: SEARCH_TIMEOUT_MS, ...options, body: puzzle, repeatable: true });

  /** @type {(options?: CallOptions) => Promise<Schemas["KeySet"]>} Fetches the JWK Set that checks the site's signatures. */
  keys = (options) => this.request("GET", "/v1/keys", options);

  /** @type {(id: string, options?: CallOptions) => Promise<Schemas["Export"]>} */
  exportGame = (id, options) => this.request("GET", `/v1/games/${id}/replay`, options);

  /**
   * Yields the export of each finished game, or of those with that `status`. It resumes a broken download, and throws if it cannot.
   * @type {(filters?: Query, options?: CallOptions) => AsyncGenerator<Schemas["Export"]>}
   */
  exportGames = (filters = {}, options = {}) => exportGames(this, filters, options);
}
