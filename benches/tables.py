#!/usr/bin/env python3
"""Games for several players: what matching costs, and how well the server's bot plays.

Usage: benches/tables.py BINARY matching
       benches/tables.py BINARY bot [TABLES_AT_ONCE]     Exits 1 if it misses its target.
"""

import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server import Server

REVERSI = (Path(__file__).parent.parent / "examples/reversi/rules.js").read_text()
GAMES = 100


def matching(server: Server) -> bool:
    def ask(turn_seconds: int, token: str | None = None) -> float:
        started = time.perf_counter()
        server.call("/v1/match", {"kind": "reversi", "options": {"turn_seconds": turn_seconds}}, token)
        return time.perf_counter() - started

    token, costs = server.call("/v1/players", {})["token"], []
    for new_tables in (range(10), range(10, 10_000)):
        for number in new_tables:
            ask(10_000 + number, token)
        costs.append(statistics.median(ask(600) + ask(600) for _ in range(200)))
    assert len(server.call("/v1/games?status=waiting&limit=1000")["items"]) == 1000, "the tables have lapsed"
    print(f"A pair is matched in {costs[1] * 1000:.1f} ms beside 10,000 waiting tables,")
    print(f"which is {costs[1] / costs[0]:.1f} times as long as beside 10")
    return costs[1] <= 2 * costs[0]


def bot(server: Server, tables_at_once: str = "2") -> bool:
    def bot_wins(seed: int) -> bool:
        client, dice = server.with_own_connection(), random.Random(seed)
        game = client.call("/v1/games", {"kind": "reversi"})
        path, token = f"/v1/games/{game['id']}", game["token"]
        game = client.call(f"{path}/join", {"add_bot": True}, token)
        while game["status"] == "active":
            if game["legal_moves"]:
                game = client.call(f"{path}/moves", {"move": dice.choice(game["legal_moves"])}, token)
            else:
                game = client.call(f"{path}?after={game['version']}&wait=30", token=token)
        return bool(game["places"] == [2, 1])

    with ThreadPoolExecutor(int(tables_at_once)) as pool:
        wins = sum(pool.map(bot_wins, range(GAMES)))
    print(f"The bot wins {wins} of {GAMES} games of Reversi against random moves, at {tables_at_once} tables at once")
    return wins >= 95


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        running.install("reversi", REVERSI)
        sys.exit(not (matching(running) if sys.argv[2] == "matching" else bot(running, *sys.argv[3:])))
