#!/usr/bin/env python3
"""Moves and finishes beside a webhook's receiver that hangs, and the memory of players who wait on their turns.

Usage: benches/notices.py BINARY [SECONDS [PLAYERS]]     Needs Linux and wrk. Exits 1 if it misses a target.
"""

import base64
import json
import os
import re
import resource
import socket
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import load
from finishes import winning
from server import ADMIN, Server

GAMES, WOKEN, MOST_MEGABYTES = 1000, 100, 100
# The least share of the rate without webhooks.
TARGETS = {"finishes": 0.7, "moves": 0.9}
RACE = Path(__file__).parents[1] / "tests/browser/games/race.js"


def metric(server: Server, series: str) -> int:
    metrics = server.fetch("/metrics", token=ADMIN).decode()
    return int(re.findall(rf"^turnkeep_{re.escape(series)} (\d+)", metrics, re.MULTILINE)[0])


def rates_hold(binary: str, seconds: int) -> bool:
    """Finishes come first, so that the moves run beside a full outbox."""
    secret = "whsec_" + base64.b64encode(os.urandom(32)).decode()
    held = []
    # It listens, and never takes a connection.
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as receiver:
        flags = "--webhook-url", f"http://127.0.0.1:{receiver.getsockname()[1]}/", "--webhook-secret", secret
        with Server(binary) as off, Server(binary, None, 0, *flags) as on:
            wins = {server: winning(server, 0) for server in (off, on)}
            for name, wanted in TARGETS.items():
                rates: dict[Server, list[float]] = {off: [], on: []}
                for server in (off, on, on, off, off, on):
                    requests = wins[server] if name == "finishes" else load.pacing(server, GAMES)
                    rates[server].append(load.drive(server.url, requests, seconds).rate)
                share = statistics.median(hooked / plain for hooked, plain in zip(rates[on], rates[off], strict=True))
                print(f"{statistics.median(rates[on]):.0f} {name} a second with webhooks, {share:.2f} of those without")
                held.append(share >= wanted)
            failed = metric(on, 'notice_attempts_total{channel="webhook",result="failed"}')
            print(f"{failed} attempts timed out; {on.megabytes():.0f} MB with webhooks, {off.megabytes():.0f} without")
    return all(held)


def waiters_fit(binary: str, players: int) -> bool:
    """Each player waits at a table of their own for one host, who then moves at some of them."""
    with Server(binary) as server, ExitStack() as stack:
        server.install("race", RACE.read_text())
        host, request = server.call("/v1/players", {})["token"], {"kind": "race", "options": {"turn_seconds": 9000}}
        games = [server.call("/v1/games", request, host)["id"] for _ in range(players)]
        tokens = [server.call(f"/v1/games/{game}/join", {})["token"] for game in games]
        before, links = server.megabytes(), []
        for token in tokens:
            links.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port))))
            headers = f"Host: bench\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n"
            links[-1].sendall(f"GET /v1/players/me/turns?wait=60 HTTP/1.1\r\n{headers}\r\n".encode())
        deadline = time.monotonic() + 30
        while metric(server, "streams") < players:
            assert time.monotonic() < deadline, "not all requests wait"
            time.sleep(0.1)
        added = server.megabytes() - before
        print(f"{players} players who wait take {added:.0f} MB, beside {before:.0f} MB for the server and their tables")
        delays = []
        for game, link in zip(games[-WOKEN:], links[-WOKEN:], strict=True):
            started = time.perf_counter()
            server.call(f"/v1/games/{game}/moves", {"move": "step"}, host)
            with link.makefile("rb") as answer:
                assert json.loads(answer.read().split(b"\r\n\r\n", 1)[1])["items"][0]["id"] == game
            delays.append(time.perf_counter() - started)
        print(
            f"from a move's request to the other player's answer: a median of {statistics.median(delays) * 1000:.1f} ms"
        )
    return added < MOST_MEGABYTES


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    program, length, count = (
        sys.argv[1],
        int(sys.argv[2]) if sys.argv[2:] else 10,
        int(sys.argv[3]) if sys.argv[3:] else 5000,
    )
    sys.exit(not all([rates_hold(program, length), waiters_fit(program, count)]))
