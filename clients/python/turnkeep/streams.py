"""The two streamed routes, each resumed where it broke off."""

import json
import math
from collections.abc import Generator, Iterator
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from turnkeep.connection import Connection
from turnkeep.error import TurnkeepError, gateway_error, no_answer_error
from turnkeep.retry import Backoff
from turnkeep.shapes import Game, Json

# How far a `Date` header may lag: it is cut to the second, and a server may reuse it for another.
DATE_SLACK = timedelta(seconds=2)


def lines(response: httpx.Response, media_type: str) -> Iterator[bytearray]:
    """Yields an answer's whole lines. Unlike httpx's own reader, it splits only at line feeds."""
    if not response.headers.get("Content-Type", "").startswith(media_type):
        raise gateway_error(response)
    unfinished = bytearray()
    for chunk in response.iter_bytes():
        unfinished += chunk
        if b"\n" in chunk:
            *whole, unfinished = unfinished.split(b"\n")
            yield from whole
    if unfinished:
        raise no_answer_error(response.url, "the stream ended within a line")


def parse_line(line: bytearray, response: httpx.Response) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        raise no_answer_error(response.url, "a line of the stream is no JSON") from None


def follow(connection: Connection, game_id: str, after: int | None) -> Generator[Game, None, None]:
    path = f"/v1/games/{game_id}/events"
    backoff = Backoff(math.inf, connection.first_delay)
    while True:
        try:
            with connection.open("GET", path, None, {"after": after}, connection.silence) as response:
                if response.status_code == httpx.codes.NO_CONTENT:
                    return
                for line in lines(response, "text/event-stream"):
                    backoff.failures = 0
                    if line.startswith(b"data:"):
                        game: Game = parse_line(line.removeprefix(b"data:"), response)
                        after, is_finished = game["version"], game["status"] == "finished"
                        yield game
                        if is_finished:
                            return
            raise no_answer_error(response.url, "the stream ended before the game did")
        except TurnkeepError as error:
            backoff.wait(error)


def export_games(connection: Connection, filters: Json) -> Iterator[Json]:
    query, backoff = dict(filters), connection.backoff()
    while True:
        after = query.get("after")
        try:
            with connection.open("GET", "/v1/exports", None, query, connection.silence) as response:
                # Games that finish later are left out, or the download from a busy server would never end.
                if query.get("until") is None and "Date" in response.headers:
                    query["until"] = parsedate_to_datetime(response.headers["Date"]) + DATE_SLACK
                for line in lines(response, "application/x-ndjson"):
                    item = parse_line(line, response)
                    if "error" in item:
                        broken = TurnkeepError.from_problem(item["error"])
                        broken.game_id = item["game"]
                        raise broken
                    query["after"], backoff.failures = item["id"], 0
                    yield item
            # A gateway can turn a cut into a clean end, so only an answer with nothing left in it is the end.
            if query.get("after") == after:
                return
        except TurnkeepError as error:
            backoff.wait(error)
