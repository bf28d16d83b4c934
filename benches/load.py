"""Load from wrk, which takes less of a small machine than any client in Python."""

import json
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from server import ADMIN, Json, Server

CLIENTS, BULK = 64, 50
ROOM = ["#######", "#     #", "# @   #", "#  $. #", "#     #", "#######"]

# Sends the file's requests round and round. With a count, it stops after that many answers.
LUA = r"""
local prepared, place = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, token, body = line:match("(.-)\t(.-)\t(.*)")
    local headers = token ~= "" and {Authorization = "Bearer " .. token} or {}
    table.insert(prepared, wrk.format(body ~= "" and "POST" or "GET", path, headers, body ~= "" and body or nil))
  end
  local left = tonumber(arguments[2])
  if left then
    response = function(status)
      left = left - 1
      if status >= 300 or left == 0 then os.exit(status >= 300 and 1 or 0) end
    end
  end
end
function request()
  place = place % #prepared + 1
  return prepared[place]
end
function done(summary, latency)
  print(string.format("[%d, %d, %d, %d, %d]", summary.requests, summary.errors.status, summary.duration,
    latency:percentile(50), latency:percentile(99)))
end
"""


@dataclass
class Request:
    path: str
    body: Json = None
    token: str = ""


@dataclass(order=True)
class Run:
    rate: float  # successes a second
    p50_ms: float
    p99_ms: float
    refused: int


def start(
    url: str, requests: list[Request], seconds: int, folder: str, count: int | None = None, clients: int = CLIENTS
) -> subprocess.Popen[str]:
    script, listed = Path(folder) / "load.lua", Path(folder) / "requests"
    script.write_text(LUA)
    lines = (f"{one.path}\t{one.token}\t{'' if one.body is None else json.dumps(one.body)}\n" for one in requests)
    listed.write_text("".join(lines))
    command = ["wrk", "-t1", f"-c{clients}", f"-d{seconds}s", "--timeout", "30s", "-s", str(script), url]
    return subprocess.Popen([*command, "--", str(listed), str(count or "")], stdout=subprocess.PIPE, text=True)


def result(wrk: subprocess.Popen[str]) -> Run:
    answered, refused, micros, p50, p99 = json.loads(wrk.communicate()[0].splitlines()[-1])
    return Run((answered - refused) / micros * 1e6, p50 / 1000, p99 / 1000, refused)


def drive(url: str, requests: list[Request], seconds: int, clients: int = CLIENTS) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return result(start(url, requests, seconds, folder, None, clients))


def stored_rate(server: Server, requests: list[Request], seconds: int, clients: int = CLIENTS) -> float:
    """Moves a second by the server's own count, since a bulk request succeeds even if some of its moves are refused."""

    def stored() -> int:
        metrics = server.fetch("/metrics", token=ADMIN)
        return int(re.findall(rb"^turnkeep_history_entries_total (\d+)", metrics, re.MULTILINE)[0])

    before, started = stored(), time.perf_counter()
    drive(server.url, requests, seconds, clients)
    return (stored() - before) / (time.perf_counter() - started)


def repeat(url: str, requests: list[Request], count: int) -> None:
    """Has at least `count` requests succeed."""
    with tempfile.TemporaryDirectory() as folder:
        assert start(url, requests, 86_400, folder, count).wait() == 0, "a request was refused"


def pacing(server: Server, games: int) -> list[Request]:
    """Starts Sokoban games, each with a player of its own, and gives a step right in each and then a step back."""
    made = [server.call("/v1/games", {"kind": "sokoban", "options": {"map": ROOM}}) for _ in range(games)]
    return [
        Request(f"/v1/games/{game['id']}/moves", {"move": way}, game["token"])
        for way in ("right", "left")
        for game in made
    ]


def pacing_in_bulk(server: Server, games: int) -> list[Request]:
    """The same steps by one player, in requests of `BULK` moves."""
    token = server.call("/v1/players", {})["token"]
    made = [server.call("/v1/games", {"kind": "sokoban", "options": {"map": ROOM}}, token) for _ in range(games)]
    moves = [{"game": game["id"], "move": way} for way in ("right", "left") for game in made]
    return [Request("/v1/moves", {"moves": moves[first : first + BULK]}, token) for first in range(0, len(moves), BULK)]


def walking(server: Server, kind: str, games: int) -> list[Request]:
    """Starts games of a script, each with a player of its own, and gives a step left in each."""
    made = [server.call("/v1/games", {"kind": kind}) for _ in range(games)]
    return [Request(f"/v1/games/{game['id']}/moves", {"move": "left"}, game["token"]) for game in made]


def winning(server: Server) -> Request:
    """One request that makes a player, and has them win a ranked game."""
    token = server.call("/v1/players", {})["token"]
    moves = server.call("/v1/solve", {"kind": "dunslip", "level": "dunslip-starter/1"}, token)["moves"]
    return Request("/v1/games", {"kind": "dunslip", "options": {"level": "dunslip-starter/1"}, "moves": moves})
