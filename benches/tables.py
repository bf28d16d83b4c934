#!/usr/bin/env python3
"""Games for several players: what matching and a large table cost, and how well the server's bot plays.

Usage: benches/tables.py BINARY matching
       benches/tables.py BINARY seats
       benches/tables.py BINARY bot [TABLES_AT_ONCE]     Exits 1 if it misses its target.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server import Server

REVERSI = (Path(__file__).parent.parent / "examples/reversi/rules.js").read_text()
GAMES = 100
DRAFT = """export default {
  id: "draft", name: "Draft", players: [2, 16], secrets: true,
  start: (ctx) => ({ picks: Array(ctx.players).fill(null), points: Array(ctx.players).fill(0) }),
  turn: ({ picks }) => picks.flatMap((pick, seat) => (pick === null ? [seat] : [])),
  legalMoves: () => ["1", "2", "3", "4", "5", "6", "7", "8"],
  play(state, move, ctx) {
    state.picks[ctx.seat] = Number(move);
    if (state.picks.includes(null)) return;
    state.points = state.points.map((points, seat) => points + state.picks[seat]);
    state.picks.fill(null);
  },
  result: () => null,
  view: ({ picks, points }, seat) => ({ points, mine: picks[seat] ?? null }),
};"""


def matching(server: Server) -> bool:
    def ask(turn_seconds: int, token: str | None = None) -> float:
        started = time.perf_counter()
        server.call("/v1/match", {"kind": "reversi", "options": {"turn_seconds": turn_seconds}}, token)
        return time.perf_counter() - started

    token, costs = server.call("/v1/players", {})["token"], []
    for new_tables in (range(10), range(10, 10_000)):
        for number in new_tables:
            ask(10_000 + number, token)
        costs.append(statistics.median(ask(600) + ask(600) for _ in range(200)))
    assert len(server.call("/v1/games?status=waiting&limit=1000")["items"]) == 1000, "the tables have lapsed"
    print(f"A pair is matched in {costs[1] * 1000:.1f} ms beside 10,000 waiting tables,")
    print(f"which is {costs[1] / costs[0]:.1f} times as long as beside 10")
    return costs[1] <= 2 * costs[0]


def seats(server: Server) -> bool:
    """Times moves at a table of 2 and one of 16 in turn, where all seats move at once."""
    server.install("draft", DRAFT)
    tables: dict[int, tuple[str, list[str]]] = {}
    for size in (2, 16):
        body = {"kind": "draft", "options": {"players": size, "turn_seconds": 3600}}
        joined = [server.call(f"/v1/rooms/table{size}/join", body) for _ in range(size)]
        tables[size] = f"/v1/games/{joined[0]['id']}/moves", [seat["token"] for seat in joined]
    times: dict[int, list[float]] = {size: [] for size in tables}
    for number in range(3200):
        for size, (path, tokens) in tables.items():
            started = time.perf_counter()
            server.fetch(path, {"move": "3"}, tokens[number % size])
            times[size].append(time.perf_counter() - started)
    few, many = map(statistics.median, times.values())
    print(f"A move takes {many * 1000:.2f} ms with 16 seats on turn, which is {many / few:.1f} times as long as with 2")
    return many <= 2 * few


def bot(server: Server, tables_at_once: str = "2") -> bool:
    def bot_wins(seed: int) -> bool:
        client, dice = server.with_own_connection(), random.Random(seed)
        game = client.call("/v1/games", {"kind": "reversi"})
        path, token = f"/v1/games/{game['id']}", game["token"]
        game = client.call(f"{path}/join", {"add_bot": True}, token)
        while game["status"] == "active":
            if game["legal_moves"]:
                game = client.call(f"{path}/moves", {"move": dice.choice(game["legal_moves"])}, token)
            else:
                game = client.call(f"{path}?after={game['version']}&wait=30", token=token)
        return bool(game["places"] == [2, 1])

    with ThreadPoolExecutor(int(tables_at_once)) as pool:
        wins = sum(pool.map(bot_wins, range(GAMES)))
    print(f"The bot wins {wins} of {GAMES} games of Reversi against random moves, at {tables_at_once} tables at once")
    return wins >= 95


if __name__ == "__main__":
    with Server(sys.argv[1]) as running:
        running.install("reversi", REVERSI)
        cases: dict[str, Callable[..., bool]] = {"matching": matching, "seats": seats, "bot": bot}
        sys.exit(not cases[sys.argv[2]](running, *sys.argv[3:]))
