#!/usr/bin/env python3
"""Moves a second on PostgreSQL with one server and with two, beside SQLite, and whose processor time they take.

Usage: benches/postgres.py BINARY     Needs Linux, wrk and PostgreSQL. Exits 1 below a quarter of SQLite's rate.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import load
from server import Server

SCRIPT = Path(__file__).parent.parent / "tests" / "postgres"
GAMES, SECONDS, ROUNDS = 1000, 6, 3
Shares = list[tuple[Server, list[load.Request]]]


@contextmanager
def postgres() -> Iterator[tuple[str, int]]:
    """A throwaway PostgreSQL's URL and process id."""
    with tempfile.TemporaryDirectory() as folder:
        url = subprocess.check_output([SCRIPT, "start", folder], text=True).strip() + "?sslmode=disable"
        try:
            yield url, int(Path(folder, "data", "postmaster.pid").read_text().split()[0])
        finally:
            subprocess.run([SCRIPT, "crash", folder], check=True)


def processor_seconds(pid: int) -> float:
    """Of a process and its children, living or ended."""
    try:
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:15]))
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except FileNotFoundError:
        return 0.0
    return ticks / os.sysconf("SC_CLK_TCK") + sum(processor_seconds(int(child)) for child in children)


def measure(shares: Shares, postmaster: int) -> tuple[float, float, float]:
    """Successes a second, and the microseconds that each takes of the servers and of PostgreSQL."""

    def spent() -> tuple[float, float]:
        return sum(processor_seconds(server.process.pid) for server, _ in shares), processor_seconds(postmaster)

    with ExitStack() as stack:
        before, clients = spent(), load.CLIENTS // len(shares)
        running = [
            load.start(server.url, requests, SECONDS, stack.enter_context(tempfile.TemporaryDirectory()), None, clients)
            for server, requests in shares
        ]
        rate = sum(load.result(wrk).rate for wrk in running)
    servers, database = ((late - early) * 1e6 / rate / SECONDS for early, late in zip(before, spent(), strict=True))
    return rate, servers, database


def one_round(sqlite: Server, one: Server, two: Server, postmaster: int) -> dict[str, tuple[float, float, float]]:
    shared = load.pacing(one, GAMES)
    backwards = shared[GAMES - 1 :: -1] + shared[: GAMES - 1 : -1]
    cases: dict[str, Shares] = {
        "SQLite": [(sqlite, load.pacing(sqlite, GAMES))],
        "one server": [(one, load.pacing(one, GAMES))],
        "two servers, each game on both": [(one, shared), (two, backwards)],
        "two servers, each game on one": [(server, load.pacing(server, GAMES // 2)) for server in (one, two)],
    }
    return {name: measure(shares, postmaster) for name, shares in cases.items()}


if __name__ == "__main__":
    with postgres() as (url, postmaster), ExitStack() as stack:
        sqlite, one, two = (stack.enter_context(Server(sys.argv[1], database)) for database in (None, url, url))
        rounds = [one_round(sqlite, one, two, postmaster) for _ in range(ROUNDS)]
    rates = []
    for name in rounds[0]:
        rate, servers, database = map(statistics.median, zip(*(figures[name] for figures in rounds), strict=True))
        print(f"{name:32} {rate:6.0f} a second, for {servers:4.0f} µs of turnkeep, {database:4.0f} of PostgreSQL")
        rates.append(rate)
    sys.exit(0 if min(rates[1:]) >= rates[0] / 4 else 1)
