#!/usr/bin/env python3
"""Whether a request costs more in a longer game, on a fuller leaderboard, or in a larger database.

Usage: benches/growth.py BINARY long|database [GAMES]

`long` compares a game of 200,000 moves with one of 200, and exits 1 over 3 times the cost. `database` needs wrk. It
compares GAMES finished games (1,000,000), each by another player, with 10,000, and exits 1 over 2 times the cost.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from load import ROOM, repeat, winning
from server import Server

Work = Mapping[str, Callable[[], object]]
FEW_GAMES = 10_000


def compare(small: Work, large: Work, times: int) -> float:
    """Prints the median cost of each piece of work, done on both sides in turns. Gives the worst ratio."""
    worst = 0.0
    for name in small:
        took: tuple[list[float], list[float]] = ([], [])
        for _ in range(times):
            for work, samples in zip((small, large), took, strict=True):
                started = time.perf_counter()
                work[name]()
                samples.append((time.perf_counter() - started) * 1000)
        before, after = map(statistics.median, took)
        print(f"{name:48} {before:7.2f} ms {after:7.2f} ms {after / before:5.2f} times")
        worst = max(worst, after / before)
    return worst


def in_game(server: Server, moves: int) -> Work:
    game = server.call("/v1/games", {"kind": "sokoban", "options": {"map": ROOM}})
    path, token = f"/v1/games/{game['id']}", game["token"]
    for _ in range(4):
        server.call(f"{path}/moves", {"moves": f"{moves // 8}(rl)"}, token)

    def undo_and_redo() -> None:
        server.fetch(f"{path}/undo", {"count": moves // 3}, token)
        server.fetch(f"{path}/redo", {"count": "all"}, token)

    return {
        "two moves": partial(server.fetch, f"{path}/moves", {"moves": "rl"}, token),
        "undo a third, and redo it": undo_and_redo,
        # Both are equally far past a snapshot.
        "a past version": partial(server.fetch, f"{path}?version={moves // 128 * 64 + 32}"),
    }


def long_game(binary: str) -> bool:
    with Server(binary) as server:
        return compare(in_game(server, 200), in_game(server, 200_000), 100) <= 3


def fill(server: Server, games: int) -> Work:
    # What the filters look for is rare and oldest, so a scan would have to pass all the rest.
    oldest = server.call("/v1/games", {"kind": "sokoban", "options": {"map": ROOM}})
    token, player = oldest["token"], oldest["players"][0]["id"]
    for _ in range(20):
        server.call("/v1/games", {"kind": "2048"}, token)
    server.call("/v1/rooms/attic/join", {"kind": "schwarzer-peter"})
    win = winning(server)
    repeat(server.url, [win], games)
    last = server.call(win.path, win.body)
    assert last["outcome"] == "won"
    board = f"/v1/leaderboards/{last['leaderboards'][0]}"
    assert server.call(board)["total"] > games
    filters = ["", "kind=2048", "kind=dunslip", "status=active", "status=finished", "kind=2048&status=finished"]
    return {
        "two moves": partial(server.fetch, f"/v1/games/{oldest['id']}/moves", {"moves": "rl"}, token),
        "a finish": partial(server.fetch, win.path, win.body),
        "the top page": partial(server.fetch, board),
        "around the last player": partial(server.fetch, f"{board}?around={last['players'][0]['id']}"),
        **{f"games?{query}": partial(server.fetch, f"/v1/games?{query}") for query in [*filters, "room=attic"]},
        "games?player=": partial(server.fetch, f"/v1/games?player={player}"),
        "the home page": partial(server.fetch, "/"),
    }


def start_and_stop(binary: str, database: str) -> None:
    with Server(binary, database) as server:
        server.fetch("/readyz")


def large_database(binary: str, games: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/few.db", f"{folder}/many.db"]
        with Server(binary, files[0]) as few, Server(binary, files[1]) as many:
            small, started = fill(few, FEW_GAMES), time.monotonic()
            large = fill(many, games)
            rate, size = games / (time.monotonic() - started), Path(files[1]).stat().st_size
            print(f"{games} games were played and ranked at {rate:.0f} a second, and take {size / 1e6:.0f} MB")
            worst = compare(small, large, 200)
        small, large = ({"start and stop": partial(start_and_stop, binary, file)} for file in files)
        return max(worst, compare(small, large, 15)) <= 2


if __name__ == "__main__":
    match sys.argv[1:]:
        case [binary, "long"]:
            sys.exit(0 if long_game(binary) else 1)
        case [binary, "database", *games]:
            sys.exit(0 if large_database(binary, int(games[0]) if games else 1_000_000) else 1)
        case _:
            sys.exit(__doc__)
