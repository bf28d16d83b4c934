// Keeps a session's unconfirmed steps in a storage, so that they outlive a reload.

/** @import { Connection } from "./connection.js" */
/** @import { Game, GameVersion, Step } from "./types.js" */

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem"> | null} StepStorage */

/** The most moves in one request, at which the longest moves still fit into its body. */
export const MAX_BATCH = 500;

/** @type {(storage: StepStorage | undefined, use: (storage: NonNullable<StepStorage>) => any) => any} */
function withStorage(storage, use) {
  try {
    return storage === null ? null : use(storage ?? globalThis.localStorage);
  } catch {
    // Where storage is missing, full or forbidden, the steps last as long as their session.
    return null;
  }
}

/** @type {(game: GameVersion, steps: Step[], storage?: StepStorage) => void} Saves the steps that follow a version of a game. */
export function saveSteps({ id, version }, moves, storage) {
  const key = `turnkeep.unsent.${id}`;
  withStorage(storage,
    (storage) => (moves.length > 0 ? storage.setItem(key, JSON.stringify({ version, moves })) : storage.removeItem(key)));
}

/**
 * Sends the first steps for an old version again. That conflicts, unless only other seats have moved since, and then plays them.
 * @type {(connection: Connection, game: GameVersion, steps: Step[]) => Promise<{applied: number, answer?: Game}>}
 */
export async function sendAgain(connection, { id, version }, steps) {
  const [first] = steps;
  if (typeof first !== "string" && first.type === "plan") return { applied: 0 };
  const end = [...steps.slice(0, MAX_BATCH), null].findIndex((step) => typeof step !== "string");
  const [route, fields] = typeof first === "string" ? ["moves", { moves: steps.slice(0, end) }] : [first.type, { count: first.count }];
  return connection.request("POST", `/v1/games/${id}/${route}`, { body: { ...fields, version } }).then(
    (answer) => ({ applied: answer.applied, answer }),
    (error) => (error.isTemporary ? Promise.reject(error) : { applied: error.problem?.already_applied ?? 0 }),
  );
}

/**
 * Reads the steps that an earlier session left, and sorts them into those still to play and those whose position is gone.
 * @type {(connection: Connection, game: Game, storage?: StepStorage) => Promise<{game: Game, steps: Step[], dropped: Step[]}>}
 */
export async function loadSteps(connection, game, storage) {
  const saved = withStorage(storage, (storage) => {
    const read = (/** @type {string} */ name) => JSON.parse(storage.getItem(`turnkeep.${name}.${game.id}`) ?? "null");
    // The pages of earlier releases saved their steps under `waiting`, with each move as an object.
    const old = read("waiting");
    storage.removeItem(`turnkeep.waiting.${game.id}`);
    return read("unsent") ?? (old && { version: old.version, moves: old.steps.map((/** @type {any} */ step) => step.move ?? step) });
  });
  const { version = game.version, moves = [] } = saved ?? {};
  // A game from a cache can be older than the one that the steps follow.
  if (version > game.version) game = await connection.request("GET", `/v1/games/${game.id}`);
  const { applied, answer } = version < game.version ? await sendAgain(connection, { id: game.id, version }, moves) : { applied: 0 };
  game = answer ?? game;
  const rest = moves.slice(applied);
  const [steps, dropped] = game.version === version + applied && game.status !== "finished" ? [rest, []] : [[], rest];
  saveSteps(game, steps, storage);
  return { game, steps, dropped };
}
