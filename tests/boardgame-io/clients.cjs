// Plays against server.cjs over its socket protocol, and prints moves a second. Usage: node clients.cjs PORT CLIENTS SECONDS
const { randomUUID } = require("node:crypto");
const { io } = require("socket.io-client");

// Its moves cost more as a match goes on, so short matches are to its advantage.
const MOVES_PER_MATCH = 50;
const WARM_UP_MS = 2000;
const [port, clients, seconds] = process.argv.slice(2).map(Number);
let applied = 0;

/** Plays one match after another, each move as soon as the last is confirmed. */
function play() {
  const socket = io(`http://127.0.0.1:${port}/pacing`, { transports: ["websocket"], forceNew: true });
  let match = "";
  const begin = () => socket.emit("sync", match = randomUUID(), "0", undefined, 1);
  /** @param {number} version */
  const move = (version) => {
    const payload = { type: "step", args: [version % 2 ? -1 : 1], playerID: "0" };
    socket.emit("update", { type: "MAKE_MOVE", payload }, version, match, "0");
  };
  socket.on("connect", begin);
  socket.on("sync", () => move(0));
  socket.on("update", (_, /** @type {{ _stateID: number, G: { x: number } }} */ state) => {
    if (state.G.x !== state._stateID % 2) throw new Error("a move was not applied");
    applied += 1;
    if (state._stateID < MOVES_PER_MATCH) move(state._stateID);
    else begin();
  });
}

Array.from({ length: clients }, play);
setTimeout(() => {
  const [before, started] = [applied, performance.now()];
  setTimeout(() => {
    console.log(((applied - before) * 1000) / (performance.now() - started));
    process.exit();
  }, seconds * 1000);
}, WARM_UP_MS);
