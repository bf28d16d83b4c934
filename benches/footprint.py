#!/usr/bin/env python3
"""What games take on disk and in memory.

Usage: benches/footprint.py BINARY disk|postgres|memory [MINUTES]

`disk` and `postgres` exit 1 at 32 bytes a move. `memory` needs Linux and wrk. It plays 100,000 games for MINUTES (10),
and exits 1 at 200 MB, or if the last third of the run takes 3% more than the one before. Each times `verify` too.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import load
from postgres import postgres
from server import Server

FINISHED_GAMES, MOVES, GAMES_IN_PLAY, THREADS = 64, 1000, 100_000, 8


def merges(lines: Iterable[Iterable[int]]) -> int:
    return sum(one == other for line in lines for one, other in pairwise(filter(None, line)))


def finish_game(server: Server, _: int) -> int:
    """Plays a ranked game one move to a request, as a new player. Gives the number of moves."""
    client = server.with_own_connection()
    game = client.call("/v1/games", {"kind": "2048", "options": {"width": 5, "height": 5}})
    path, token = f"/v1/games/{game['id']}", game["token"]
    while game["status"] == "active" and game["move_count"] < MOVES:
        board = game["state"]["board"]
        ways = ["left", "right", "up"] if merges(board) > merges(zip(*board, strict=True)) else ["up", "left", "right"]
        move = next(way for way in [*ways, "down"] if way in game["legal_moves"])
        game = client.call(f"{path}/moves", {"move": move}, token)
    if game["status"] == "active":
        client.call(f"{path}/resign", {}, token)
    return int(game["move_count"])


def disk(binary: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "games.db"
        with Server(binary, str(database)):
            pass
        empty = database.stat().st_size
        with Server(binary, str(database)) as server, ThreadPoolExecutor(THREADS) as pool:
            moves = sum(pool.map(partial(finish_game, server), range(FINISHED_GAMES)))
        size = sum(file.stat().st_size for file in Path(folder).glob("games.db*")) - empty
        verify(binary, str(database))
    print(f"{size / moves:.1f} bytes a move, in {FINISHED_GAMES} finished games of {moves // FINISHED_GAMES} moves")
    return size / moves < 32


def on_postgres(binary: str) -> bool:
    def ask(sql: str) -> str:
        return subprocess.check_output(["psql", url, "-Atqc", sql], text=True).strip()

    def live_bytes() -> int:
        ask("VACUUM FULL")
        return int(ask("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"))

    with postgres() as (url, _), Server(binary, url) as server, ThreadPoolExecutor(THREADS) as pool:
        empty = live_bytes()
        moves = sum(pool.map(partial(finish_game, server), range(FINISHED_GAMES)))
        while ask("SELECT count(*) FROM games_to_fold") != "0":
            time.sleep(0.2)
        size = live_bytes() - empty
        verify(binary, url)
    print(f"{size / moves:.1f} bytes a move, in {FINISHED_GAMES} finished games of {moves // FINISHED_GAMES} moves")
    return size / moves < 32


def verify(binary: str, database: str) -> None:
    before = os.times()
    subprocess.run([binary, "verify", "--database", database], check=True)
    user, system, elapsed = (late - early for early, late in zip(before[2:], os.times()[2:], strict=True))
    print(f"verify kept {(user + system) / elapsed:.1f} of {os.cpu_count()} cores busy")


def memory(binary: str, minutes: int) -> bool:
    with Server(binary) as server, tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor(THREADS) as pool:
            clients = [server.with_own_connection() for _ in range(THREADS)]
            shares = pool.map(partial(load.pacing, games=GAMES_IN_PLAY // THREADS), clients)
        wrk, sizes = load.start(server.url, [step for share in shares for step in share], minutes * 60, folder), []
        for _ in range(30):
            time.sleep(minutes * 2)
            sizes.append(server.megabytes())
        run, peak = load.result(wrk), server.megabytes("VmHWM")
        verify(binary, server.database)
    thirds = [max(sizes[start : start + 10]) for start in (0, 10, 20)]
    print(f"{GAMES_IN_PLAY} games at {run.rate:.0f} moves/s, {run.refused} refused")
    print(f"median {run.p50_ms:.2f} ms, p99 {run.p99_ms:.2f} ms")
    print(f"{peak:.0f} MB at most; in each third of the run:", ", ".join(f"{size:.0f} MB" for size in thirds))
    return peak < 200 and thirds[2] < thirds[1] * 1.03


if __name__ == "__main__":
    match sys.argv[1:]:
        case [binary, "disk"]:
            sys.exit(0 if disk(binary) else 1)
        case [binary, "postgres"]:
            sys.exit(0 if on_postgres(binary) else 1)
        case [binary, "memory", *minutes]:
            sys.exit(0 if memory(binary, int(minutes[0]) if minutes else 10) else 1)
        case _:
            sys.exit(__doc__)
