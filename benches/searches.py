#!/usr/bin/env python3
"""Times an ordinary move on an idle server, and on one whose search pool is full.

Usage: benches/searches.py BINARY     Exits 1 if searches make a move more than 3 times as slow.
"""

import json
import select
import socket
import statistics
import sys
import time

from server import Server

# Too many treasures for the search to end before its memory does.
TREASURES = [[number % 20, number // 20] for number in range(1, 399)]
ENDLESS = {"width": 20, "height": 20, "player": [0, 0], "exit": [19, 19], "treasures": TREASURES, "exit_opens": "all"}


def median_move_seconds(server: Server) -> float:
    game = server.call("/v1/games", {"kind": "2048", "options": {"width": 6, "height": 6}})
    path, token, took = f"/v1/games/{game['id']}/moves", game["token"], []
    for _ in range(500):
        started = time.perf_counter()
        game = server.call(path, {"move": game["legal_moves"][0]}, token)
        took.append(time.perf_counter() - started)
    return statistics.median(took)


def start_search(server: Server) -> socket.socket:
    body = json.dumps({"kind": "dunslip", "map": ENDLESS, "time_ms": 30_000})
    token = server.call("/v1/players", {})["token"]
    link = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /v1/solve HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}"
    link.sendall(f"{head}\r\n\r\n{body}".encode())
    return link


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        idle = median_move_seconds(running)
        searches = [start_search(running) for _ in range(70)]
        busy = median_move_seconds(running)
        answered, _, _ = select.select(searches, [], [], 0)
        assert any(b" 503 " in search.recv(100) for search in answered), "the queue was never full"
        assert len(searches) - len(answered) >= 2, "the searches ended too soon"
        time.sleep(3)
        print(f"a move takes {idle * 1e3:.2f} ms idle and {busy * 1e3:.2f} ms beside searches: {busy / idle:.1f} times")
        print(f"peak memory: {running.megabytes('VmHWM'):.0f} MB")
        for search in searches:
            search.close()
    sys.exit(0 if busy <= 3 * idle else 1)
