#!/usr/bin/env python3
"""What one client's move costs through each interface, in a new game and in a long one, and what the commands take.

Usage: benches/interfaces.py BINARY     Needs Node.js and `pip install ./clients/python`.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from server import Json, Server
from turnkeep import Client

LIBRARY = (Path(__file__).parents[1] / "clients/js/turnkeep/index.js").as_uri()
MOVES, LONG = 2000, 50_000
STEPS = ["right", "left"] * (MOVES // 2)
IN_NODE = """const { Client } = await import(process.argv[1]);
let game = JSON.parse(process.argv[3]);
const [client, started] = [new Client(process.argv[2], { token: game.token }), performance.now()];
for (const step of JSON.parse(process.argv[4])) game = await client.move(game, step);
console.log((performance.now() - started) / 1000);"""


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def over_http(server: Server, game: Json) -> float:
    path = f"/v1/games/{game['id']}/moves"
    return timed(lambda: [server.call(path, {"move": step}, game["token"]) for step in STEPS])


def in_python(server: Server, game: Json) -> float:
    versions = [{"id": game["id"], "version": game["version"] + number} for number in range(MOVES)]
    with Client(server.url, game["token"]) as client:
        return timed(lambda: list(map(client.move, versions, STEPS)))  # type: ignore[arg-type]


def in_javascript(server: Server, game: Json) -> float:
    arguments = [LIBRARY, server.url, json.dumps(game), json.dumps(STEPS)]
    return float(subprocess.check_output(["node", "--input-type=module", "--eval", IN_NODE, *arguments]))


def over_mcp(server: Server, game: Json) -> float:
    headers = {"Authorization": f"Bearer {game['token']}", "Accept": "application/json, text/event-stream"}
    headers |= {"Content-Type": "application/json", "MCP-Protocol-Version": "2025-11-25"}

    def move(step: str) -> None:
        params = {"name": "move", "arguments": {"game": game["id"], "move": step}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        server.link.request("POST", "/mcp", json.dumps(call), headers)
        assert not json.load(server.link.getresponse())["result"].get("isError")

    return timed(lambda: list(map(move, STEPS)))


def new_game(server: Server, moves: int) -> Json:
    options = {"map": "#######\n#@  $.#\n#######"}
    return server.call("/v1/games", {"kind": "sokoban", "options": options, "moves": "rl" * (moves // 2)})


def commands(binary: str, server: Server, moves: int) -> None:
    game = new_game(server, moves)
    server.call(f"/v1/games/{game['id']}/resign", {}, game["token"])
    with tempfile.TemporaryDirectory() as folder:
        export, keys = Path(folder, "game.json"), Path(folder, "keys.json")
        keys.write_bytes(server.fetch("/v1/keys"))
        seconds = {"a signed export": timed(lambda: export.write_bytes(server.fetch(f"/v1/games/{game['id']}/replay")))}
        for name, *more in ("verify", "--keys", str(keys)), ("replay",):
            started = time.perf_counter()
            subprocess.run([binary, name, export, *more], check=True, stdout=subprocess.DEVNULL)
            seconds[name] = time.perf_counter() - started
    print(f"A game of {moves:,} moves:", ", ".join(f"{name} {took * 1000:.0f} ms" for name, took in seconds.items()))


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        for interface in over_http, in_python, in_javascript, over_mcp:
            short, long = (interface(running, new_game(running, moves)) / MOVES * 1000 for moves in (2, LONG))
            print(f"A move {interface.__name__.replace('_', ' ')}: {short:.2f} ms, and {long:.2f} ms in a long game")
        for length in 100, LONG:
            commands(sys.argv[1], running, length)
