#!/usr/bin/env python3
"""Long jobs beside another player's moves, and what they leave.

Usage: benches/upkeep.py BINARY purge|retention|upgrade|steady|closing|standings|exports [DATABASE]

Exits 1 if it misses its target.
"""

import json
import os
import statistics
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from server import ADMIN, Json, Server

from scripts import walker

T = TypeVar("T")
CORRIDOR = "#######\n#@  $.#\n#######"
UNRANKED = {"kind": "sokoban", "options": {"map": CORRIDOR}, "moves": "20(rl)rrr"}
SLOWEST_IN_IDLE_TIMES = 100


def many(server: Server, count: int, make: Callable[[Server], T]) -> list[T]:
    def share(numbers: Iterable[int]) -> list[T]:
        client = server.with_own_connection()
        return [make(client) for _ in numbers]

    with ThreadPoolExecutor(16) as pool:
        return [made for part in pool.map(share, (range(first, count, 16) for first in range(16))) for made in part]


def wait_until(holds: Callable[[], object]) -> None:
    while not holds():
        time.sleep(0.2)


class Mover:
    """A player with a game and a connection of their own."""

    def __init__(self, server: Server) -> None:
        self.client = server.with_own_connection()
        self.game = self.client.call("/v1/games", {"kind": "sokoban", "options": {"map": CORRIDOR}})

    def move_time(self) -> float:
        started = time.perf_counter()
        self.client.call(f"/v1/games/{self.game['id']}/moves", {"moves": "rl"}, self.game["token"])
        return time.perf_counter() - started

    def idle_time(self) -> float:
        return statistics.median(self.move_time() for _ in range(500))


def beside_moves(server: Server, what: str, job: Callable[[], object], idle: float | None = None) -> float:
    """Plays while `job` runs, and gives the seconds that it took, or infinity if a move waited too long."""
    mover = Mover(server)
    idle = idle or mover.idle_time()
    with ThreadPoolExecutor(1) as pool:
        started, running, times = time.monotonic(), pool.submit(job), []
        while not running.done():
            times.append(mover.move_time())
            time.sleep(0.002)
        running.result()
    took = time.monotonic() - started
    print(f"{what} takes {took:.0f} s. Against an idle move's {idle * 1000:.2f} ms, another player's median")
    print(f"is {statistics.median(times) / idle:.1f} times as long, and the slowest {max(times) / idle:.0f} times")
    return took if max(times) <= SLOWEST_IN_IDLE_TIMES * idle else float("inf")


def purge(start: Callable[..., Server]) -> bool:
    def spam(client: Server) -> str:
        player = client.call("/v1/players", {})
        pack = client.call("/v1/packs?kind=sokoban", CORRIDOR.encode(), player["token"])
        won = {"kind": "sokoban", "options": {"level": f"{pack['id']}/1"}, "moves": "rrr"}
        client.call("/v1/games", won, player["token"])
        return str(player["id"])

    with start() as server:
        ids = many(server, 10_000, spam)

        def job() -> None:
            for first in range(0, len(ids), 1000):
                server.call("/v1/admin/players/bulk", {"ids": ids[first : first + 1000], "action": "purge"}, ADMIN)
            wait_until(lambda: len(server.call("/v1/packs", token=ADMIN)["items"]) == 2)

        return beside_moves(server, "Purging 10,000 players, each with a pack and a ranked game,", job) < float("inf")


def add_unranked(server: Server, count: int) -> None:
    token = server.call("/v1/players", {})["token"]
    many(server, count, lambda client: len(client.fetch("/v1/games", UNRANKED, token)))


def retention(start: Callable[..., Server]) -> bool:
    with start() as server:
        add_unranked(server, 100_000)
        idle = Mover(server).idle_time()
    with start("--keep-unranked", "1s") as server:
        job = partial(wait_until, lambda: not server.call("/v1/games?status=finished&limit=1")["items"])
        return beside_moves(server, "Deleting 100,000 old games", job, idle) < float("inf")


def upgrade(start: Callable[..., Server]) -> bool:
    with start() as server:
        server.install("walker", walker("walker"))
        begun = {"kind": "walker", "moves": ["left", "right"] * 20}
        many(server, 10_000, lambda client: len(client.fetch("/v1/games", begun)))

        def job() -> None:
            mended = walker("walker", top="// mended\n").encode()
            answer = server.fetch("/v1/admin/kinds/walker?upgrade=true", mended, ADMIN, "PUT")
            assert json.loads(answer)["upgraded"] == 10_000

        return beside_moves(server, "Upgrading 10,000 unfinished games of 40 moves", job) < float("inf")


def steady(start: Callable[..., Server]) -> bool:
    with start("--keep-unranked", "10s") as server:
        token, sizes, began = server.call("/v1/players", {})["token"], [], time.monotonic()
        for number in range(1, 45_001):
            server.fetch("/v1/games", UNRANKED, token)
            time.sleep(max(0, began + number / 500 - time.monotonic()))
            if number % 15_000 == 0:
                sizes.append(os.path.getsize(server.database) / 1e6)
        print("With 500 unranked games a second, each kept for 10 s, the file after each 30 s has", end=" ")
        print(", ".join(f"{size:.2f}" for size in sizes), "MB")
        return sizes[2] <= 1.05 * sizes[1]


def open_contest(server: Server, name: str) -> str:
    server.call("/v1/admin/contests", {"id": name, "kind": "2048", "closes_at": "2999-01-01T00:00:00Z"}, ADMIN)
    return f"/v1/contests/{name}/games"


def entry_with_a_score(path: str, client: Server) -> Json:
    game = client.call(path, {})
    token = game["token"]
    while not game["score"]:
        way = game["legal_moves"][game["version"] * 7 // 3 % len(game["legal_moves"])]
        game = client.call(f"/v1/games/{game['id']}/moves", {"move": way}, token)
    return game["id"], token


def close(server: Server, name: str, entrants: int) -> None:
    server.fetch(f"/v1/admin/contests/{name}", {"closes_at": "now"}, ADMIN, "PATCH")
    wait_until(lambda: server.call(f"/v1/leaderboards/contest.{name}?limit=1")["total"] == entrants)


def closing(start: Callable[..., Server]) -> bool:
    with start() as server:
        many(server, 20_000, partial(entry_with_a_score, open_contest(server, "cup")))
        return beside_moves(server, "Closing 20,000 unfinished games", partial(close, server, "cup", 20_000)) < 60


def standings(start: Callable[..., Server]) -> bool:
    with start() as server:
        paths = []
        for name, entrants in (("small", 300), ("large", 30_000)):
            many(server, entrants, partial(entry_with_a_score, open_contest(server, name)))
            close(server, name, entrants)
            last = server.fetch(f"/v1/leaderboards/contest.{name}?format=csv&limit=all").split(b",")[-2].decode()
            board = f"/v1/leaderboards/contest.{name}"
            paths.append([board, f"{board}?around={last}", f"{board}?who=people", f"/contests/{name}"])

        def timed(path: str) -> float:
            started = time.perf_counter()
            server.fetch(path)
            return time.perf_counter() - started

        ratios = []
        for small, large in zip(*paths, strict=True):
            times = [(timed(small), timed(large)) for _ in range(200)]
            ratios.append(statistics.median(pair[1] for pair in times) / statistics.median(pair[0] for pair in times))
        print("With 30,000 entrants against 300, the top, the last page, people alone and the page cost", end=" ")
        print(", ".join(f"{ratio:.1f}" for ratio in ratios), "times as much")
        return max(ratios) <= 2


def exports(start: Callable[..., Server]) -> bool:
    peaks = []
    for added, total in ((1000, 1000), (99_000, 100_000)):
        with start() as server:
            add_unranked(server, added)
        with start() as server, urllib.request.urlopen(f"{server.url}/v1/exports") as stream:
            started = time.monotonic()
            assert sum(1 for _ in stream) == total
            peaks.append(server.megabytes("VmHWM"))
            print(f"{total} games are exported in {time.monotonic() - started:.1f} s, at a peak of {peaks[-1]:.0f} MB")
    return peaks[1] <= 1.25 * peaks[0]


if __name__ == "__main__":
    cases = purge, retention, upgrade, steady, closing, standings, exports
    case = {run.__name__: run for run in cases}[sys.argv[2]]
    with tempfile.TemporaryDirectory() as folder:
        database = sys.argv[3] if len(sys.argv) > 3 else f"{folder}/upkeep.db"
        sys.exit(not case(partial(Server, sys.argv[1], database, 0)))
