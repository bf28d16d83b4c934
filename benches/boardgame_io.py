#!/usr/bin/env python3
"""Moves a second beside boardgame.io, each with 64 clients who step to and fro in small games.

Usage: benches/boardgame_io.py BINARY     Needs wrk and npm. Exits 1 if it misses a target.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from load import CLIENTS, drive, pacing, pacing_in_bulk, stored_rate, walking
from server import Server

RIVAL = Path(__file__).parent.parent / "tests" / "boardgame-io"
SECONDS, ROUNDS = 8, 3
# Undo is on by default, as it is in turnkeep.
SETTINGS = ["memory", "memory-without-undo", "files"]
# How many times as fast as the first of those each way to play should be.
WANTED = {"singly": 5, "in bulk": 15, "as a script": 2}
SAME_GAME = """export default { id: "pacing", name: "Pacing", start: () => ({ x: 0 }), result: () => null,
  play(state, move) { state.x += move === "left" ? -1 : 1; } };"""


def rival_rate(setting: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["env", "NODE_ENV=production", "node", "server.cjs", setting, folder]
        with subprocess.Popen(command, cwd=RIVAL, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            clients = ["node", "clients.cjs", server.stdout.readline().strip(), str(CLIENTS), str(SECONDS)]
            try:
                return float(subprocess.check_output(clients, cwd=RIVAL))
            finally:
                server.terminate()


def own_rates(binary: str) -> dict[str, float]:
    with Server(binary) as server:
        server.install("pacing", SAME_GAME)
        return {
            "singly": drive(server.url, pacing(server, 1000), SECONDS).rate,
            "in bulk": stored_rate(server, pacing_in_bulk(server, 2000), SECONDS, clients=16),
            "as a script": drive(server.url, walking(server, "pacing", 1000), SECONDS).rate,
        }


if __name__ == "__main__":
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=RIVAL.parent, check=True)
    rounds = [own_rates(sys.argv[1]) | {setting: rival_rate(setting) for setting in SETTINGS} for _ in range(ROUNDS)]
    rates = {name: statistics.median(figures[name] for figures in rounds) for name in rounds[0]}
    for name, rate in rates.items():
        server = "turnkeep" if name in WANTED else "boardgame.io"
        print(f"{server + ', ' + name:34} {rate:6.0f} moves/s, {rate / rates['memory']:5.2f} times the rate in memory")
    sys.exit(any(rates[name] < times * rates["memory"] for name, times in WANTED.items()))
