#!/usr/bin/env python3
"""Moves a second beside boardgame.io, each with 64 clients who step to and fro in small games.

Usage: benches/boardgame_io.py BINARY     Needs wrk and npm. Exits 1 below 5 times its rate in memory, or 20 with files.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from load import CLIENTS, drive, pacing
from server import Server

RIVAL = Path(__file__).parent.parent / "tests" / "boardgame-io"
SECONDS, ROUNDS = 8, 3
# How many times as fast turnkeep should be. Undo is on by default, as it is in turnkeep.
WANTED = {"memory": 5, "files": 20, "memory-without-undo": 0}


def rival_rate(setting: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["env", "NODE_ENV=production", "node", "server.js", setting, folder]
        with subprocess.Popen(command, cwd=RIVAL, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            clients = ["node", "clients.js", server.stdout.readline().strip(), str(CLIENTS), str(SECONDS)]
            try:
                return float(subprocess.check_output(clients, cwd=RIVAL))
            finally:
                server.terminate()


def own_rate(binary: str) -> float:
    with Server(binary) as server:
        return drive(server.url, pacing(server, 1000), SECONDS).rate


if __name__ == "__main__":
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=RIVAL, check=True)
    rounds = [(own_rate(sys.argv[1]), *map(rival_rate, WANTED)) for _ in range(ROUNDS)]
    ours, *theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"{'turnkeep, synced to disk':34} {ours:6.0f} moves/s")
    for setting, rate in zip(WANTED, theirs, strict=True):
        print(f"boardgame.io, {setting:20} {rate:6.0f} moves/s; turnkeep is {ours / rate:.1f} times as fast")
    sys.exit(0 if all(ours >= times * rate for times, rate in zip(WANTED.values(), theirs, strict=True)) else 1)
