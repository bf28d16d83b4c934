#!/usr/bin/env python3
"""Ranked finishes a second: against moves on SQLite, and on PostgreSQL against SQLite's.

Usage: benches/finishes.py BINARY     Needs Linux, wrk and PostgreSQL. Exits 1 if it misses a target.
"""

import socket
import statistics
import sys
import threading
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import load
from postgres import Shares, measure, postgres
from server import Server

PLAYERS, ROUNDS, DELAY = 2000, 3, 0.001
# For each case: what it is compared with, and the least share of that.
TARGETS = {
    "SQLite": ("moves on SQLite", 0.15),
    "PostgreSQL": ("SQLite", 0.5),
    "PostgreSQL, two servers, a level each": ("SQLite", 0.0),
    "PostgreSQL, 1 ms away": ("PostgreSQL", 0.5),
}


def forward(source: socket.socket, target: socket.socket, delay: float) -> None:
    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(OSError):
        while data := source.recv(1 << 18):
            if delay:
                time.sleep(delay)
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def far_away(url: str) -> str:
    """The URL of a proxy that adds `DELAY` to each round trip."""
    listener, port = socket.create_server(("127.0.0.1", 0)), urlsplit(url).port or 5432

    def serve() -> None:
        while True:
            client, database = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for direction in ((client, database, DELAY), (database, client, 0)):
                threading.Thread(target=forward, args=direction, daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    return url.replace(f":{port}/", f":{listener.getsockname()[1]}/")


def winning(server: Server, width: int) -> list[load.Request]:
    """For each of many players, a request that makes a game, wins it, and ranks it on the two boards of its level."""
    tokens = [server.call("/v1/players", {})["token"] for _ in range(PLAYERS)]
    wall, row = "#" * (width + 5), f"#{' ' * width}@$.#"
    pack = server.call("/v1/packs?kind=sokoban", f"{wall}\n{row}\n{wall}\n".encode(), tokens[0])
    body = {"kind": "sokoban", "options": {"level": f"{pack['id']}/1"}, "moves": "r"}
    return [load.Request("/v1/games", body, token) for token in tokens]


if __name__ == "__main__":
    with postgres() as (url, postmaster), ExitStack() as stack:
        sqlite, one, two, far = (stack.enter_context(Server(sys.argv[1], at)) for at in (None, url, url, far_away(url)))
        on_one, on_two = winning(one, 0), winning(two, 1)
        cases: dict[str, Shares] = {
            "SQLite": [(sqlite, winning(sqlite, 0))],
            "PostgreSQL": [(one, on_one)],
            "PostgreSQL, two servers, a level each": [(one, on_one), (two, on_two)],
            "PostgreSQL, 1 ms away": [(far, on_one)],
        }
        rounds = []
        for _ in range(ROUNDS):
            cases["moves on SQLite"] = [(sqlite, load.pacing(sqlite, 1000))]
            rounds.append({name: measure(shares, postmaster) for name, shares in cases.items()})
    held = []
    for name, (yardstick, wanted) in TARGETS.items():
        rate, servers, database = map(statistics.median, zip(*(figures[name] for figures in rounds), strict=True))
        share = statistics.median(figures[name][0] / figures[yardstick][0] for figures in rounds)
        print(f"{name:38} {rate:5.0f} a second, {share:.2f} of {yardstick};", end=" ")
        print(f"{servers:.0f} µs of turnkeep, {database:.0f} of PostgreSQL")
        held.append(share >= wanted)
    sys.exit(not all(held))
