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


def rival_rate(with_files: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = ["env", "NODE_ENV=production", "node", "server.js", *([folder] if with_files else [])]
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
    rounds = [(own_rate(sys.argv[1]), rival_rate(False), rival_rate(True)) for _ in range(ROUNDS)]
    ours, in_memory, with_files = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"turnkeep, synced to disk:   {ours:6.0f} moves/s")
    print(f"boardgame.io in memory:     {in_memory:6.0f} moves/s; turnkeep is {ours / in_memory:.1f} times as fast")
    print(f"boardgame.io with FlatFile: {with_files:6.0f} moves/s; turnkeep is {ours / with_files:.1f} times as fast")
    sys.exit(0 if ours >= 5 * in_memory and ours >= 20 * with_files else 1)
