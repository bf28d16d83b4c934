#!/usr/bin/env python3
"""A round robin of Reversi at the default limits, with a process for each bot, and the cost of asking for a game.

Usage: benches/tournament.py BINARY [BOTS]     Exits 1 if 30 bots take five minutes, or if asking for a game costs over
twice as much with 200 entrants as with 10. It needs `pip install ./clients/python`.
"""

import random
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from server import ADMIN, Server
from turnkeep import Client, play_contest

EXAMPLES = str(Path(__file__).parent.parent / "examples")
DEFAULT_RATE_LIMIT = 500
TARGET_SECONDS, TARGET_RATIO = 300, 2
# Both contests have the same `deals`, so many that none of 10 entrants runs out of games.
ASKS, DEALS = 400, 5


def make_contest(server: Server, contest: str, entrants: int, deals: int = 1) -> list[str]:
    """Makes a round robin among new players, and gives their tokens."""
    players = [server.call("/v1/players", {"bot": True}, ADMIN) for _ in range(entrants)]
    plan = {"id": contest, "kind": "reversi", "deals": deals, "closes_at": "2099-01-01T00:00:00Z"}
    server.call("/v1/admin/contests", plan | {"entrants": [player["id"] for player in players]}, ADMIN)
    return [player["token"] for player in players]


def play(url: str, token: str) -> None:
    with Client(url, token) as client:
        play_contest(client, "cup", lambda game: random.choice(game["legal_moves"]), progress=False)


def tournament(server: Server, bots: int) -> float:
    """Plays a whole round robin, and gives its seconds."""
    tokens, start = make_contest(server, "cup", bots), time.monotonic()
    with ProcessPoolExecutor(bots) as pool:
        list(pool.map(play, [server.url] * bots, tokens))
    seconds = time.monotonic() - start
    with Client(server.url) as client:
        games = list(client.export_games(contest="cup"))
    assert len(games) == bots * (bots - 1), len(games)
    entries = [entry for game in games for entry in game["log"]]
    assert all(entry.get("by") != "timeout" for entry in entries), "a bot ran out of time"
    moves = sum(entry["type"] == "move" for entry in entries)
    print(f"{bots} bots: {len(games)} games and {moves:,} moves in {seconds:.1f} s")
    return seconds


def cost_of_asking(server: Server, entrants: int) -> float:
    """The median milliseconds of a request for a game, while the entrants ask in turn and resign each game at once."""
    contest, seconds = f"asking-{entrants}", []
    tokens = make_contest(server, contest, entrants, DEALS)
    for _ in range(ASKS // 2):
        for token in random.sample(tokens, 2):
            start = time.perf_counter()
            game = server.call(f"/v1/contests/{contest}/games", {}, token)
            seconds.append(time.perf_counter() - start)
            if game["status"] == "active":
                server.call(f"/v1/games/{game['id']}/resign", {}, token)
    median = statistics.median(seconds) * 1000
    print(f"asking for a game among {entrants} entrants: {median:.2f} ms")
    return median


def main() -> None:
    binary, bots = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 30
    with Server(binary, None, DEFAULT_RATE_LIMIT, "--games", EXAMPLES) as server:
        seconds = tournament(server, bots)
        ratio = cost_of_asking(server, 200) / cost_of_asking(server, 10)
    print(f"200 entrants against 10: {ratio:.2f} times")
    sys.exit(seconds >= TARGET_SECONDS or ratio > TARGET_RATIO)


if __name__ == "__main__":
    main()
