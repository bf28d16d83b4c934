#!/usr/bin/env python3
"""How well the built-in players play.

Usage: benches/strength.py BINARY 2048 [GAMES [GOAL]]
       benches/strength.py BINARY sokoban FILE SECONDS
"""

import sys
import time
from pathlib import Path

from server import Server


def twenty48(server: Server, games: str = "40", goal: str = "8192") -> str:
    wins, moves, started = 0, 0, time.perf_counter()
    for number in range(int(games)):
        options = {"goal": int(goal), "stop_at_goal": True}
        game = server.call("/v1/games", {"kind": "2048", "seed": f"1 {number}", "options": options})
        path, token = f"/v1/games/{game['id']}/autoplay", game["token"]
        while game["status"] == "active":
            game = server.call(path, {"strategy": "best", "max_moves": 10_000}, token)
        wins += game["outcome"] == "won"
        moves += game["move_count"]
    return f"{wins} of {games} games reach {goal}, at {(time.perf_counter() - started) * 1000 / moves:.1f} ms a move"


def sokoban(server: Server, file: str, seconds: str) -> str:
    token = server.call("/v1/players", {})["token"]
    pack = server.call("/v1/packs?kind=sokoban", Path(file).read_bytes(), token)
    skipped = {level["number"] for level in pack["skipped"]}
    solved, started = 0, time.perf_counter()
    for number in sorted(set(range(1, pack["level_count"] + len(skipped) + 1)) - skipped):
        request = {"kind": "sokoban", "level": f"{pack['id']}/{number}", "time_ms": int(float(seconds) * 1000)}
        solved += server.call("/v1/solve", request, token)["status"] == "solved"
    return f"{solved} of {pack['level_count']} solved, in {time.perf_counter() - started:.0f} s altogether"


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        print(twenty48(running, *sys.argv[3:]) if sys.argv[2] == "2048" else sokoban(running, *sys.argv[3:]))
