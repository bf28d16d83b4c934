#!/usr/bin/env python3
"""Durable moves against the same server's /healthz, and how much longer the slowest moves take.

Usage: benches/moves.py BINARY     Needs wrk. Exits 1 below 0.4 of /healthz, or with a p99 over 5 medians.
"""

import sys

from load import BULK, Request, drive, pacing, pacing_in_bulk, stored_rate
from server import Server

# A game's moves are folded at 128, so a round must be long enough for each game to get there.
GAMES, SECONDS, ROUNDS = 1000, 10, 3

if __name__ == "__main__":
    rounds = []
    with Server(sys.argv[1]) as server:
        for _ in range(ROUNDS):
            steps = pacing(server, GAMES)
            empty, moves = drive(server.url, [Request("/healthz")], SECONDS // 2), drive(server.url, steps, SECONDS)
            rounds.append((moves.rate / empty.rate, moves, empty))
        alone = drive(server.url, pacing(server, 1), SECONDS // 2, clients=1)
        bulk = stored_rate(server, pacing_in_bulk(server, 2 * GAMES), SECONDS // 2, clients=16)
    share, moves, empty = sorted(rounds)[ROUNDS // 2]
    tail = max(moves.p99_ms / moves.p50_ms for _, moves, _ in rounds)
    print(f"{moves.rate:.0f} moves/s is {share:.2f} of /healthz at {empty.rate:.0f}/s; {moves.refused} refused")
    print(f"median {moves.p50_ms:.2f} ms, p99 {moves.p99_ms:.2f} ms; in the worst round, p99 is {tail:.1f} medians")
    print(f"one client alone: {alone.rate:.0f} moves/s, at a median of {alone.p50_ms:.2f} ms")
    print(f"in requests of {BULK}: {bulk:.0f} moves/s, {bulk / empty.rate:.1f} times /healthz")
    sys.exit(0 if share >= 0.4 and tail <= 5 else 1)
