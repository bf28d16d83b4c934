// The types of a turnkeep game, for your editor. The server never reads this file.
//
// In rules.js, above `export default`:  /** @type {import("./turnkeep.js").Rules<State>} */
// In board.js, above `createBoard`:     /** @type {import("./turnkeep.js").BoardScript<View>["createBoard"]} */

/**
 * The default export of `rules.js`. No function may be `async`, or keep anything between calls outside the state.
 * @template State All that changes in play: an object of plain JSON.
 * @template View What `view` makes of the state.
 * @template Options The values of the game's options, by name.
 */
export interface Rules<State, View = State, Options = Record<string, any>> {
  /** The game's `kind` in the API: 1 to 32 lower-case letters, digits and hyphens. */
  id: string;
  /** The name that players see, of up to 60 characters. */
  name: string;
  /** How to play, in up to 4,000 characters. */
  description?: string;
  /** How a move is written. */
  moveHelp?: string;
  /** The number of seats, or the least and the most; up to 16. The default is 1. */
  players?: number | [min: number, max: number];
  /** What a player can choose for a new game. The values arrive checked, in `ctx.options`. */
  options?: { [Name in keyof Options]: Option<Options[Name]> };
  /** Whether `view` hides something; rules with `view` must say. If so, moves are private until the finish, and there is no undo, help or chosen seed. */
  secrets?: boolean;
  /** Shows the seed from the start and still ranks the game, so that a client can run the rules too. For one player, without `secrets`. */
  openSeed?: boolean;
  /** How a game for one player is ranked. A game with `score` has `{ order: ["-score", "moves"] }` by default. */
  leaderboard?: Leaderboard<State, Options>;
  /** What happens to a seat that runs out of time: it forfeits (the default), or the server moves for it, which needs `bot` or `legalMoves`. The third time in a row, or with its bank used up, it forfeits anyway. */
  onTimeout?: "forfeit" | "move";
  /** Lets the one seat on turn take back its moves of this turn, as far as the last that drew chance. For several players, without `secrets`. */
  undo?: "turn";
  /** The seconds that a game for one player may take, up to 14 days; null is no limit. The server then ends it with the outcome `time_up`. */
  timeLimit?: number | ((options: Readonly<Options>) => number | null);

  /** Makes the first state. */
  start(ctx: StartContext<Options>): State;
  /** Plays a move by changing `state` in place. `move` is trimmed, and in the letter case that was sent. */
  play(state: State, move: string, ctx: PlayContext<Options>): void;
  /** Takes a seat that has left out of `state`, so that `turn` never names it again. Without it, the server moves for that seat. It is not called if the leaving ends the game. */
  onRetire?(state: State, seat: number, ctx: ChangeContext<Options>): void;
  /** How the game ended, or null while it goes on. */
  result(state: State, ctx: Context<Options>): Result | null | undefined;
  /** Every move that `ctx.seat` is allowed; the server refuses the rest. Without it, `play` must check the move. */
  legalMoves?(state: State, ctx: SeatContext<Options>): string[];
  /** The seat to move, from 0, or all the seats that may move at the same time. A game for several players must have it. */
  turn?(state: State, ctx: Context<Options>): number | number[];
  /** A whole number that everyone sees. */
  score?(state: State, ctx: Context<Options>): number;
  /** What a seat may see; `seat` is null for a spectator. Without it, everyone sees the whole state. */
  view?(state: State, seat: number | null, ctx: Context<Options>): View;
  /** The board, as text or as rows of cells. Without it, the view is shown as JSON. */
  draw?(view: View, ctx: Context<Options>): string | Cell[][];
  /** Chooses a move for a server bot or a hint. */
  bot?(view: View, legalMoves: string[], ctx: BotContext<Options>): string;
}

/** One option, which is a whole number, a boolean or a string, as its default is. */
export interface Option<Value> {
  /** The value when a player gives none. */
  default: Value;
  /** The least value, or a string's least length. */
  min?: number;
  /** The greatest value, or a string's greatest length. */
  max?: number;
  /** The only values allowed. Each has a leaderboard of its own, so write strings like ids. */
  oneOf?: Value[];
}

/** How finished games for one player are ranked. */
export interface Leaderboard<State, Options = Record<string, any>> {
  /** The metrics that decide, the weightiest first, with `-` where more is better. `score`, `moves` and `time` (milliseconds from the deal to the finish) are built in. */
  order: string[];
  /** A whole number for each other metric in `order`. It is also asked about a game that was resigned midway. */
  metrics?(state: State, ctx: Context<Options>): Record<string, number>;
  /** Leaves out games that were not won. */
  wonOnly?: boolean;
  /** Ends the boards' ids, so a new season starts empty boards. Written like an id, or a whole number. */
  season?: string | number;
}

/** How a game ended. Seats that have left take the last places, whatever it says. */
export type Result = Verdict & {
  /** A whole number for each seat, which the game shows as `scores`. */
  scores?: number[];
};

/** Who won. */
export type Verdict =
  | {
      /** Whether the player won. Several players win or lose together, with no places and no rating. */
      won: boolean;
    }
  | {
      /** For several players: the seats that won. An empty list is a draw. */
      winners: number[];
    }
  | {
      /** For several players: each seat's place, where 1 is best. */
      places: number[];
    };

/** One square of a drawn board. A string is a cell with only text. */
export type Cell =
  | string
  | {
      /** What the cell shows. */
      text: string;
      /** The move that a click plays. */
      move?: string;
      /** What a screen reader says. */
      label?: string;
      /** A colour of the theme, from 0 to 7. */
      tone?: number;
    };

/** What every function is told. */
export interface Context<Options = Record<string, any>> {
  /** This game's options, with the defaults filled in. */
  readonly options: Readonly<Options>;
  /** The number of seats in this game. */
  readonly players: number;
}

/** The context of a function that is about one seat. */
export interface SeatContext<Options = Record<string, any>> extends Context<Options> {
  /** The seat that moves or leaves, from 0. */
  readonly seat: number;
}

/** The context of `bot`. */
export interface BotContext<Options = Record<string, any>> extends SeatContext<Options> {
  /** Chance that is unrelated to the seed, which `Math.random()` draws on too. */
  readonly random: Random;
}

/** The context of `start`. */
export interface StartContext<Options = Record<string, any>> extends Context<Options> {
  /** Chance from the game's seed, which `Math.random()` draws on too. */
  readonly random: Random;
  /** The milliseconds since the deal, by the server's clock; a replay gets the same. Not with `openSeed`. */
  readonly elapsed: number;
}

/** The context of `play`. */
export interface PlayContext<Options = Record<string, any>> extends ChangeContext<Options> {
  /** Ends `play` and leaves the state as it was. The player gets `illegal_move`, with `reason`. */
  refuse(reason: string): never;
}

/** The context of a function that changes the state: `play` or `onRetire`. */
export interface ChangeContext<Options = Record<string, any>> extends StartContext<Options>, SeatContext<Options> {
  /** Adds plain JSON to the move's `events`. In a game with `secrets`, `seats` names the only seats that see it. */
  emit(event: object, seats?: number[]): void;
}

/** Random numbers that a replay repeats. */
export interface Random {
  /** A whole number from 0 to `n - 1`. */
  below(n: number): number;
  /** Shuffles `items` in place, and returns it. */
  shuffle<Item>(items: Item[]): Item[];
}

/** The exports of `board.js`, an optional module that draws the game in the browser. */
export interface BoardScript<View, Options = Record<string, any>> {
  /** Called once, when the game has begun. `actions` is null for a spectator and in a replay. */
  createBoard(game: Game<View, Options>, actions: Actions | null): Board<View, Options>;
  /** Labels and values to show above the board. Without it, the page shows the score and the number of moves. */
  facts?(game: Game<View, Options>): [label: string, value: string | number][];
  /** Whether the moves are `up`, `down`, `left` and `right`, which keys, swipes and four buttons then play. */
  directional?: boolean;
  /** Whether a double tap on the board is an undo. */
  doubleTapUndoes?: boolean;
  /** A line on a directional board's gestures, for touch screens. */
  touchHelp?: string;
  /** The picture's width over its height. With it, the board gets a box to fill. */
  shape?(game: Game<View, Options>): number;
  /** Whether to offer Resign to the seat `game.you`. */
  canResign?(game: Game<View, Options>): boolean;
  /** A move in words, for the replay. */
  describeMove?(move: string): string;
  /** Whether the board shows the players, the turn and its clock, so that the page need not. */
  drawsSeats?: boolean;
  /** Other names for the Undo and Redo buttons. */
  words?: { undo: string; redo: string };
  /** Makes the form for a new game, which calls `start`. `current` is the game on the page. */
  createSetup?(start: (request: NewGame<Options>) => void, current: Game<View | null, Options> | null): HTMLFormElement;
  /** Makes what is shown while seats are free. */
  createWaitingRoom?(game: Game<null, Options>, actions: Actions | null): Board<null, Options>;
}

/** One game's picture. */
export interface Board<View, Options = Record<string, any>> {
  /** What the page shows. */
  element: HTMLElement;
  /** Draws `game`. `events` is empty unless the game is one move on from the last call. `timedOut` says that the clock made that move. Return a promise to animate. */
  show(game: Game<View, Options>, events: any[], timedOut?: boolean): Promise<void> | void;
  /** Points out a move until the next `show`. */
  showHint?(move: string): void;
}

/** What a seated player's board can do. */
export interface Actions {
  /** Plays a move, and resolves to whether it was played. */
  move(move: string): Promise<boolean>;
  /** Plays the moves that `plan` returns, once those before them are played, and resolves to whether all were. */
  moves(plan: (game: Game<any, any>) => string[]): Promise<boolean>;
  /** Takes a move back. */
  undo(): void;
  /** Gives the next free seat to a server bot. */
  addBot(): void;
  /** Frees a seat of a waiting table. Only the player in seat 0 may. */
  freeSeat(seat: number): void;
}

/** What a form for a new game asks for. */
export interface NewGame<Options = Record<string, any>> {
  /** The options that differ from their defaults. */
  options: Partial<Options>;
  /** A room to join or open. */
  room?: string;
  /** Who fills the other seats, without a room. */
  against?: "anyone" | "bots";
  /** The player's name. */
  name?: string;
}

/** The options that the server adds to every game for several players. */
export interface TableOptions {
  /** The number of seats. */
  players: number;
  /** The time for one move, up to 14 days. */
  turn_seconds: number;
  /** Each seat's time for the whole game, or 0 for no such limit. */
  bank_seconds: number;
  /** What each move adds to its seat's bank. */
  increment_seconds: number;
}

/** The API's game object. */
export interface Game<View, Options = Record<string, any>> {
  /** The game's UUID. */
  id: string;
  /** The `id` of its rules. */
  kind: string;
  /** The version of `rules.js` that it is played by. */
  rules: number;
  /** Its options, with the defaults filled in. */
  options: Options & Partial<TableOptions>;
  /** `waiting` while seats are free. */
  status: "waiting" | "active" | "finished";
  /** Null until the finish; then `won`, `lost`, `completed`, `resigned`, `time_up` or `abandoned`. */
  outcome: string | null;
  /** The number of entries in its history. */
  version: number;
  /** The moves played and not undone. */
  move_count: number;
  /** The undo requests so far. */
  undo_count: number;
  /** What `view` gives this visitor. */
  state: View;
  /** What `score` gives. */
  score: number | null;
  /** The moves that this visitor can play. */
  legal_moves: string[];
  /** Whether there is a move to take back. */
  can_undo: boolean;
  /** Whether there is a move to restore. */
  can_redo: boolean;
  /** The seats that are taken. Show a name as text, never as HTML. A seat that has left the game is `retired`. */
  players: { seat: number; id: string | null; name: string; bot: boolean; server_bot: boolean; retired: boolean }[];
  /** Each seat's place in a finished game for several, where 1 is best. */
  places: number[] | null;
  /** Each seat's score in a finished game, if `result` gave them. */
  scores: number[] | null;
  /** Every seat that may move, from the lowest. */
  turns: number[];
  /** This visitor's seat if it may move, and otherwise the first that may. */
  turn: number | null;
  /** When that seat's time runs out, in RFC 3339. */
  turn_deadline: string | null;
  /** At a table with banks: the milliseconds that each seat has left, as of `updated_at`. */
  clocks: number[] | null;
  /** When the game was made, in RFC 3339. */
  created_at: string;
  /** When the game last changed, in RFC 3339. */
  updated_at: string;
  /** When a waiting table is given up, in RFC 3339. */
  expires_at: string | null;
  /** This visitor's seat. */
  you: number | null;
  /** The room's name. */
  room: string | null;
  /** Whether the table is shown to strangers. */
  listed: boolean;
  /** Who may take its free seats: `open` for anyone, `match` or `rematch`. */
  seating: string;
  /** The ids of the leaderboards that it plays for. */
  leaderboards: string[];
  /** Why it plays for no leaderboard, such as `chosen_seed` or `custom_rules`. */
  unranked: string | null;
  /** Its contest, and its deal from 1, which is null in a round robin. */
  contest: { id: string; deal?: number | null } | null;
  /** The level of a built-in puzzle, and null in any other game. */
  level: { id: string; pack: string; number: number; title?: string | null; next?: string | null; pack_name?: string | null } | null;
  /** The seed in hex, once it is public. */
  seed: string | null;
  /** The seed's SHA-256. */
  seed_hash: string;
  /** In a contest that anyone can enter, the seed of the set-up, once it is public. */
  deal_seed: string | null;
  /** The SHA-256 of `deal_seed`. */
  deal_seed_hash: string | null;
}
