#!/usr/bin/env python3
"""Whether any route or page costs more on PostgreSQL at ten times the size, after ANALYZE.

Usage: benches/routes.py BINARY URL [WINS]
Needs wrk and psql. The URL names a PostgreSQL on which it may create databases. It compares WINS won games (10,000),
each by another player, with ten times as many. Half are on one of 30 levels. It exits 1 over 3 times the cost.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from growth import Work, compare
from load import ROOM, Request, repeat
from server import ADMIN, Server

LEVELS = 30
PAGES = ["/", "/leaderboards", "/leaderboards/{board}", "/embed/leaderboards/{board}", "/games/{game}", "/play/sokoban"]
PAGES += ["/design/sokoban", "/packs", "/packs/{pack}", "/players/{player}", "/you", "/contests", "/contests/cup"]
QUERIES = [
    *(f"/v1/games?{query}" for query in ["kind=dunslip", "status=active", "status=waiting", "player={player}"]),
    *(f"/v1/leaderboards/{{board}}?{query}" for query in ["around={player}", "per=game", "period=week", "who=bots"]),
    *(f"/v1/exports?{query}" for query in ["kind=dunslip", "player={player}", "min_moves=500", "status=active"]),
    *(f"/v1/exports?{query}" for query in ["since=2999-01-01T00:00:00Z", "until=2001-01-01T00:00:00Z"]),
    *(f"/v1/admin/players?name={name}" for name in ["guest", "ada", "nobody"]),
    "/v1/leaderboards?kind=sokoban",
]
# The whole export grows with its answer, and a stream has no end. The others need a script or an identity.
LEFT_OUT = re.compile(r"/v1/exports$|/events$|/v1/kinds/.*/|/identities/|/v1/admin/kinds")
ID_AFTER = {"games": "{game}", "players": "{player}", "leaderboards": "{board}", "packs": "{pack}", "levels": "{level}"}
ID_AFTER |= {"kinds": "sokoban", "contests": "cup", "rooms": "attic", "ratings": "schwarzer-peter"}


@contextmanager
def new_database(url: str, name: str) -> Iterator[str]:
    subprocess.run(["psql", "-q", url, "-c", f"CREATE DATABASE {name}"], check=True)
    try:
        yield f"{url.rsplit('/', 1)[0]}/{name}"
    finally:
        subprocess.run(["psql", "-q", url, "-c", f"DROP DATABASE {name} WITH (FORCE)"], check=True)


def with_ids(route: str) -> str:
    route = route.replace("{number}", "1")
    return re.sub(r"(\w+)/{\w+}", lambda found: f"{found[1]}/{ID_AFTER[found[1]]}", route)


def fill(server: Server, wins: int) -> Work:
    token = server.call("/v1/players", {"name": "Ada"})["token"]
    file = "".join(f"{'#' * (5 + n)}\n#@$.{' ' * n}#\n{'#' * (5 + n)}\n\n" for n in range(LEVELS))
    pack = server.call("/v1/packs?kind=sokoban", file.encode(), token)["id"]
    winning = [{"kind": "sokoban", "options": {"level": f"{pack}/{1 + n}"}, "moves": "r"} for n in range(LEVELS)]
    won = server.call("/v1/games", winning[0], token)
    pacing = server.call("/v1/games", {"kind": "sokoban", "options": {"map": ROOM}})
    server.call("/v1/rooms/attic/join", {"kind": "schwarzer-peter"}, token)
    server.call("/v1/admin/contests", {"id": "cup", "kind": "2048", "repeat": "week"}, ADMIN)
    repeat(server.url, [Request("/v1/games", body) for body in winning + winning[:1] * LEVELS], wins)
    subprocess.run(["psql", "-q", server.database, "-c", "ANALYZE"], check=True)

    ids = {"game": won["id"], "player": won["players"][0]["id"], "board": won["leaderboards"][0], "pack": pack}
    ids["level"] = server.call(f"/v1/packs/{pack}/levels")["items"][0]["id"]
    documented = server.call("/openapi.json")["paths"].items()
    routes = [with_ids(path) for path, item in documented if "get" in item and not LEFT_OUT.search(path)]
    work: dict[str, Callable[[], object]] = {}
    for path in routes + QUERIES + PAGES:
        bearer = ADMIN if "/admin" in path or path == "/metrics" else token
        query = {"/v1/help": "?kind=sokoban", "/v1/games/{game}/rematch": "?optional=true"}.get(path, "")
        work[path] = partial(server.fetch, path.format(**ids) + query, token=bearer)

    def come_and_go() -> None:
        guest = server.call("/v1/contests/cup/games", {})
        server.fetch("/v1/players/me", {"name": guest["id"][-12:]}, guest["token"], "PATCH")
        server.fetch("/v1/players/me", token=guest["token"], method="DELETE")

    def ban_and_lift() -> None:
        for banned in (True, False):
            server.fetch(f"/v1/admin/players/{ids['player']}", {"banned": banned}, ADMIN, "PATCH")

    def win_and_delete() -> None:
        server.fetch(f"/v1/admin/games/{server.call('/v1/games', winning[1])['id']}", token=ADMIN, method="DELETE")

    return work | {
        "two moves": partial(server.fetch, f"/v1/games/{pacing['id']}/moves", {"moves": "rl"}, pacing["token"]),
        "a match": partial(server.fetch, "/v1/match", {"kind": "schwarzer-peter"}),
        "a pack": partial(server.fetch, "/v1/packs?kind=sokoban", file.encode(), token),
        "a win, and its deletion": win_and_delete,
        "an entry, a rename, an erasure": come_and_go,
        "a ban, and its end": ban_and_lift,
    }


if __name__ == "__main__":
    match sys.argv[1:]:
        case [binary, url, *wins]:
            size = int(wins[0]) if wins else 10_000
            with (
                new_database(url, "routes_small") as small_url,
                new_database(url, "routes_large") as large_url,
                Server(binary, small_url) as small,
                Server(binary, large_url) as large,
            ):
                sys.exit(0 if compare(fill(small, size), fill(large, 10 * size), 9) <= 3 else 1)
        case _:
            sys.exit(__doc__)
