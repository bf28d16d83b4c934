#!/usr/bin/env python3
"""Games in JavaScript: their rate, what a slow one costs others, and their memory.

Usage: benches/scripts.py BINARY rate|neighbour|moves|versions     Needs Linux and wrk. Exits 1 if it misses its target.
"""

import statistics
import sys
import tempfile
import time

import load
from load import Request, walking
from server import Server


def walker(kind: str, work: int = 0, top: str = "") -> str:
    """A game that never ends, whose move counts to `work`."""
    return f"""{top} export default {{
      id: "{kind}", name: "Walker", start: () => ({{ x: 0, row: Array(42).fill(0) }}), result: () => null,
      legalMoves: () => ["left", "right"],
      play(state, move) {{ for (let i = 0; i < {work}; i++); state.x += move === "left" ? -1 : 1; }} }};"""


def median_move(server: Server, requests: list[Request]) -> float:
    times = []
    for request in requests * (400 // len(requests)):
        started = time.perf_counter()
        server.fetch(request.path, request.body, request.token)
        times.append(time.perf_counter() - started)
        time.sleep(0.002)
    return statistics.median(times)


def rate(server: Server) -> bool:
    server.install("walker", walker("walker"))
    scripted, built_in = walking(server, "walker", 1000), load.pacing(server, 1000)
    runs = [[load.drive(server.url, requests, 3).rate for requests in (scripted, built_in)] for _ in range(3)]
    share = statistics.median(script / rust for script, rust in runs)
    print(f"{statistics.median(script for script, _ in runs):,.0f} moves a second, {share:.2f} of Sokoban's rate")
    return share >= 0.4


def neighbour(server: Server) -> bool:
    server.install("slow", walker("slow", 3_000_000))
    server.install("walker", walker("walker"))
    others = {"a built-in game": load.pacing(server, 1), "another script": walking(server, "walker", 1)}
    idle = {name: median_move(server, requests) for name, requests in others.items()}
    with tempfile.TemporaryDirectory() as folder:
        flood = load.start(server.url, walking(server, "slow", load.CLIENTS), 8, folder)
        time.sleep(1)
        costs = {name: median_move(server, requests) / idle[name] for name, requests in others.items()}
        assert flood.poll() is None, "the flood ended before the measurement"
        print(f"Beside {load.result(flood).rate:.0f} slow moves a second, the median move takes:")
    for name, cost in costs.items():
        print(f"  in {name}, {cost:.1f} times its idle time")
    return max(costs.values()) <= 3


def moves(server: Server) -> bool:
    server.install("walker", walker("walker"))
    requests, sizes = walking(server, "walker", 1000), []
    for _ in range(4):
        load.repeat(server.url, requests, 250_000)
        sizes.append(server.megabytes())
    print("MB after each 250,000 moves:", ", ".join(f"{size:.0f}" for size in sizes))
    return sizes[-1] <= 1.1 * sizes[1]


def versions(server: Server) -> bool:
    requests = []
    for version in range(1000):
        server.install("walker", walker("walker", top=f"const words = '{version:0500000}';"))
        requests += walking(server, "walker", 1)
    load.repeat(server.url, requests, 3000)
    print(f"1,000 versions of 500 kB, with a game of each in play: {server.megabytes('VmHWM'):.0f} MB at the peak")
    return server.megabytes("VmHWM") < 250


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        sys.exit(not {case.__name__: case for case in (rate, neighbour, moves, versions)}[sys.argv[2]](running))
