#!/usr/bin/env python3
"""What one client, within the default limits, costs another: each route at its dearest, on 16 connections.

Usage: benches/neighbours.py BINARY [--database URL] [--guests COUNT] [CASE ...]
With --guests, that many guests of one address share the connections, and the other player is at another address.
Needs Linux. A URL names an empty PostgreSQL database.
Exits 1 if the other player's median move takes over 10 times its idle time, or the server over 400 MB.
"""

import argparse
import http.client
import json
import multiprocessing
import socket
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass

from server import ADMIN, Json, Server

SECONDS, CONNECTIONS, UNREAD_CONNECTIONS = 4, 16, 1500
FLOODING_ADDRESS = "192.0.2.1"
CORRIDOR = {"map": ["#######", "#@  $.#", "#######"]}
SQUARES = [[x, y] for x in range(100) for y in range(3, 100)][:-1]
DUNGEON = {"width": 100, "height": 100, "player": [0, 0], "exit": [99, 99], "treasures": SQUARES}
DUNGEON["walls"] = [{"at": at, "side": side} for at in SQUARES for side in ("right", "down")]
HALL = {"map": ["#" * 255, "#@" + " " * 249 + "$. #", "#" + " " * 253 + "#", *["#" + "*" * 253 + "#"] * 251, "#" * 255]}


@dataclass
class Flood:
    """A request to send over and over. `beside` is one to open many times first, and never read."""

    path: str
    body: Json = None
    beside: str | None = None


def small_levels(count: int) -> bytes:
    return b"".join(b"; %d\n#####\n#@$.#\n#####\n\n" % number for number in range(count))


def cases(server: Server, token: str) -> dict[str, Callable[[], Flood]]:
    def game(kind: str, options: Json, moves: str | None = None, times: int = 1) -> str:
        wanted = {"kind": kind, "options": options, "moves": moves}
        made = [server.call("/v1/games", wanted, token) for _ in range(times)]
        return f"/v1/games/{made[0]['id']}"

    def pack(kind: str, file: Json) -> str:
        return str(server.call(f"/v1/packs?kind={kind}", file, token)["id"])

    def dungeons() -> str:
        return pack("dunslip", [DUNGEON | {"turn_limit": limit} for limit in range(1, 9)])

    def followed(options: Json) -> Flood:
        path = game("sokoban", options)
        return Flood(f"{path}/moves", {"moves": "rl"}, beside=f"{path}/events")

    def listed(path: str, options: Json, times: int) -> Flood:
        game("sokoban", options, "80(rl)", times)
        return Flood(path)

    def bulk(options: Json, count: int) -> Flood:
        games = [game("sokoban", options).split("/")[-1] for _ in range(count)]
        return Flood("/v1/moves", {"moves": [{"game": game_id, "move": "right"} for game_id in games]})

    def exported(path: str) -> Flood:
        server.call(f"{game('sokoban', HALL, '200(rl)')}/resign", {}, token)
        return Flood(path)

    def contests() -> Flood:
        for number in range(len(server.call("/v1/contests")["items"]), 11):
            fields = {"id": f"cup-{number}", "kind": "2048", "deals": 1000, "repeat": "day"}
            server.call("/v1/admin/contests", fields, ADMIN)
        return Flood("/v1/contests?limit=1000")

    def unread(path: str) -> Flood:
        return Flood("/v1/kinds", beside=path)

    won = {"kind": "sokoban", "moves": "r"}
    return {
        "new level": lambda: Flood("/v1/games", {"kind": "dunslip", "options": {"level": f"{dungeons()}/1"}}),
        "playtest": lambda: Flood("/v1/games", {"kind": "dunslip", "options": {"map": DUNGEON}}),
        "nested JSON": lambda: Flood("/v1/games", {"kind": "dunslip", "options": {"map": [[0]] * 200_000}}),
        "room": lambda: Flood("/v1/rooms/blue/join", {"kind": "schwarzer-peter"}),
        "finish": lambda: Flood("/v1/games", won | {"options": {"level": f"{pack('sokoban', small_levels(1))}/1"}}),
        "batch": lambda: Flood(f"{game('sokoban', CORRIDOR)}/moves", {"moves": "50000(rl)"}),
        "large batch": lambda: Flood(f"{game('sokoban', HALL)}/moves", {"moves": "50000(rl)"}),
        "undo": lambda: Flood(f"{game('sokoban', HALL, '10000(rl)')}/undo", {}),
        "autoplay": lambda: Flood(f"{game('sokoban', HALL)}/autoplay", {"strategy": "random", "max_moves": 10_000}),
        "hint": lambda: Flood(f"{game('sokoban', HALL)}/hint", {}),
        "solve": lambda: Flood("/v1/solve", {"kind": "dunslip", "map": DUNGEON | {"exit_opens": "all"}}),
        "drawing": lambda: Flood(f"{game('dunslip', {'map': DUNGEON})}?format=text"),
        "game page": lambda: Flood(game("sokoban", HALL).removeprefix("/v1")),
        "history": lambda: Flood(f"{game('sokoban', HALL, '500(rl)')}/history?states=true&limit=1000"),
        "export": lambda: Flood(f"{game('sokoban', CORRIDOR, '50000(rl)')}/replay"),
        "long list": lambda: listed("/v1/games?limit=1000", CORRIDOR, 1000),
        "large list": lambda: listed("/v1/games", HALL, 10),
        "home page": lambda: listed("/", HALL, 10),
        "streams": lambda: followed(CORRIDOR),
        "large streams": lambda: followed(HALL),
        "many levels": lambda: Flood("/v1/packs?kind=sokoban", small_levels(20_000)),
        "large levels": lambda: Flood("/v1/packs?kind=dunslip", [DUNGEON] * 8),
        "pack export": lambda: Flood(f"/v1/packs/{dungeons()}?format=text"),
        "pack levels": lambda: Flood(f"/v1/packs/{pack('sokoban', small_levels(2000))}/levels?limit=1000"),
        "pack page": lambda: Flood(f"/packs/{dungeons()}"),
        "bulk moves": lambda: bulk(CORRIDOR, 1000),
        "large bulk": lambda: bulk(HALL, 50),
        "bulk export": lambda: exported("/v1/exports?states=true"),
        "own data": lambda: exported("/v1/players/me/export"),
        "contests": contests,
        "document": lambda: Flood("/openapi.json"),
        "unread exports": lambda: unread(f"{game('sokoban', CORRIDOR, '50000(rl)')}/replay"),
        "unread packs": lambda: unread(f"/v1/packs/{dungeons()}?format=text"),
        "unread files": lambda: unread("/docs/ui/swagger-ui-bundle.js"),
    }


def send_flood(port: int, floods: list[tuple[str, Flood]]) -> Counter[int]:
    """Counts the answers by status."""

    def repeat(connection: int) -> list[int]:
        statuses, (token, flood) = [], floods[connection % len(floods)]
        body = flood.body if flood.body is None or isinstance(flood.body, bytes) else json.dumps(flood.body).encode()
        headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": FLOODING_ADDRESS}
        while time.monotonic() < deadline:
            link = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            try:
                link.request("GET" if body is None else "POST", flood.path, body, headers)
            except ConnectionError:
                pass  # a refusal may come before the body is through
            answer = link.getresponse()
            while answer.read(1 << 20) and time.monotonic() < deadline:
                pass
            statuses.append(answer.status)
            link.close()
            time.sleep(0.05 if statuses[-1] >= 400 else 0)
        return statuses

    deadline = time.monotonic() + SECONDS
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        return Counter(status for statuses in pool.map(repeat, range(CONNECTIONS)) for status in statuses)


def leave_unread(server: Server, token: str, path: str, count: int) -> list[socket.socket]:
    links = [socket.socket() for _ in range(count)]
    headers = f"Host: bench\r\nAuthorization: Bearer {token}\r\nX-Forwarded-For: {FLOODING_ADDRESS}"
    for link in links:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.connect(("127.0.0.1", server.port))
        link.sendall(f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        time.sleep(1 / 400)
    return links


def measure(server: Server, name: str, guests: int) -> bool:
    def move_seconds(goes_on: Callable[[], bool]) -> list[float]:
        took = []
        while goes_on():
            started = time.perf_counter()
            server.fetch(f"/v1/games/{other['id']}/moves", {"moves": "rl"}, other["token"])
            took.append(time.perf_counter() - started)
            time.sleep(0.02)
        return took

    other = server.call("/v1/games", {"kind": "sokoban", "options": CORRIDOR})
    tokens = [server.call("/v1/players", {})["token"] for _ in range(guests)]
    floods = [(token, cases(server, token)[name]()) for token in tokens]
    rested = time.monotonic() + 1
    idle = statistics.median(move_seconds(lambda: time.monotonic() < rested))
    unread = []
    for token, flood in floods:
        server.fetch("/v1/players/me", token=token)  # waits out the debt of setting up
        unread += leave_unread(server, token, flood.beside, UNREAD_CONNECTIONS // guests) if flood.beside else []
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        flooding = pool.submit(send_flood, server.port, floods)
        busy = move_seconds(lambda: not flooding.done())
    for link in unread:
        link.close()
    median, slowest, peak = statistics.median(busy) / idle, max(busy) / idle, server.megabytes("VmHWM")
    figures = f"median {median:4.1f}x, slowest {slowest:4.0f}x, {peak:3.0f} MB"
    print(f"{name:15} {figures}; {dict(flooding.result())}", flush=True)
    return median <= 10 and peak <= 400


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("binary")
    parser.add_argument("--database")
    parser.add_argument("--guests", type=int, default=1)
    parser.add_argument("cases", nargs="*")
    arguments = parser.parse_intermixed_args()
    with Server(arguments.binary) as running:
        names = arguments.cases or list(cases(running, ""))
    held = []
    for case in names:
        with Server(arguments.binary, arguments.database, 500, "--trusted-proxy", "127.0.0.1") as running:
            held.append(measure(running, case, arguments.guests))
    sys.exit(0 if all(held) else 1)
