// A boardgame.io server for benches/boardgame_io.py. Usage: node server.cjs memory|memory-without-undo|files FOLDER
const { FlatFile, Server, SocketIO } = require("boardgame.io/server");

const [setting, folder] = process.argv.slice(2);

/** @type {import("boardgame.io").Game<{ x: number }>} */
const pacing = {
  name: "pacing",
  disableUndo: setting === "memory-without-undo",
  setup: () => ({ x: 0 }),
  moves: {
    step: ({ G }, /** @type {number} */ way) => {
      G.x += way;
    },
  },
};

async function serve() {
  const db = setting === "files" ? new FlatFile({ dir: folder }) : undefined;
  const { app } = Server({ games: [pacing], origins: false, db, transport: new SocketIO() });
  await db?.connect();
  // Its own `run` listens on every interface.
  const listener = /** @type {import("node:http").Server} */ (Reflect.get(app, "server"));
  listener.listen(0, "127.0.0.1", () => {
    console.log(/** @type {import("node:net").AddressInfo} */ (listener.address()).port);
  });
}

serve();
