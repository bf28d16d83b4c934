#!/usr/bin/env python3
"""What games take on disk and in memory.

Usage: benches/footprint.py BINARY     Linux only. Exits 1 at 32 bytes a move, or at 200 MB.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from http.client import HTTPConnection
from pathlib import Path

from server import Server

FINISHED_GAMES, MOVES, GAMES_IN_PLAY, CLIENTS = 48, 1000, 100_000, 8


def with_own_connection(server: Server) -> Server:
    client = copy(server)
    client.link = HTTPConnection("127.0.0.1", server.port)
    return client


def finish_games(server: Server) -> int:
    """Plays ranked games one move to a request, each as a new player. Gives the number of moves."""
    moves = 0
    for _ in range(FINISHED_GAMES // CLIENTS):
        game = server.call("/v1/games", {"kind": "2048", "options": {"width": 5, "height": 5}})
        path, token = f"/v1/games/{game['id']}", game["token"]
        while game["status"] == "active" and game["move_count"] < MOVES:
            game = server.call(f"{path}/moves", {"move": game["legal_moves"][0]}, token)
        if game["status"] == "active":
            server.call(f"{path}/resign", {}, token)
        moves += game["move_count"]
    return moves


def open_games(server: Server) -> None:
    """Starts games with a player of their own, and makes a move in each."""
    for _ in range(GAMES_IN_PLAY // CLIENTS):
        game = server.call("/v1/games", {"kind": "2048"})
        server.call(f"/v1/games/{game['id']}/moves", {"move": game["legal_moves"][0]}, game["token"])


def bytes_a_move(binary: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "games.db"
        with Server(binary, str(database)):
            pass
        empty = database.stat().st_size
        with Server(binary, str(database)) as server, ThreadPoolExecutor(CLIENTS) as pool:
            moves = sum(pool.map(finish_games, [with_own_connection(server) for _ in range(CLIENTS)]))
        subprocess.run([binary, "verify", "--database", database], check=True)
        cost = (sum(file.stat().st_size for file in Path(folder).glob("games.db*")) - empty) / moves
    print(f"{cost:.1f} bytes a move, in {FINISHED_GAMES} finished games of {moves // FINISHED_GAMES} moves")
    return cost


def megabytes_in_play(binary: str) -> float:
    with Server(binary) as server, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(open_games, [with_own_connection(server) for _ in range(CLIENTS)]))
        peak = server.megabytes("VmHWM")
    print(f"{peak:.0f} MB at most, with {GAMES_IN_PLAY} games in play")
    return peak


if __name__ == "__main__":
    disk, memory = bytes_a_move(sys.argv[1]), megabytes_in_play(sys.argv[1])
    sys.exit(0 if disk < 32 and memory < 200 else 1)
