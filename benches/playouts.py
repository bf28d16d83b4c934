#!/usr/bin/env python3
"""How many games of Reversi a server bot's search plays out in a second.

Usage: benches/playouts.py BINARY [OTHER_BINARY ...]     Gives each one's rate, and its ratio to the last one's.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from itertools import pairwise
from pathlib import Path

from server import Json

THINKING_SECONDS = 0.3
RULES = (Path(__file__).parent.parent / "examples/reversi/rules.js").read_text()
# `turnkeep dev` prints this line for each playout that reaches the end.
COUNTING = RULES.replace("const [black, white] =", 'console.log("end"); const [black, white] =')


def send(url: str, body: Json = None, token: str | None = None) -> Json:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)


def rate(binary: str) -> float:
    """The median over the bot's answers to the first move of seven games."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        Path(folder, "rules.js").write_text(COUNTING)
        command = [binary, "dev", folder, "--bind", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            assert server.stdout
            url, totals = server.stdout.readline().split()[-1], [0]
            for _ in range(7):
                game = send(f"{url}/v1/games", {"kind": "reversi"})
                path = f"{url}/v1/games/{game['id']}"
                send(f"{path}/join", {"add_bot": True}, game["token"])
                send(f"{path}/moves", {"move": "d3"}, game["token"])
                while send(path)["move_count"] < 2:
                    time.sleep(0.2)
                totals.append(Path(log.name).read_text().count("end\n"))
            server.terminate()
    return statistics.median(after - before for before, after in pairwise(totals)) / THINKING_SECONDS


if __name__ == "__main__":
    rates = [rate(binary) for binary in sys.argv[1:]]
    for binary, own in zip(sys.argv[1:], rates, strict=True):
        print(f"{binary}: {own:.0f} playouts a second, {own / rates[-1]:.1f} times the last one's")
