"""Playing a turn, and all of a player's turns at any number of tables."""

import math
import time
import warnings
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import TypeVar

from turnkeep.client import Client
from turnkeep.error import TurnkeepError
from turnkeep.retry import Backoff
from turnkeep.shapes import Game

# How long one request waits for a turn. Gateways often cut an answer off after 60 seconds.
WAIT_SECONDS = 30

T = TypeVar("T")


class Resignation(Enum):
    RESIGN = "resign"


RESIGN = Resignation.RESIGN

Choose = Callable[[Game], str | tuple[str, str | None] | Resignation]


def play_turns(client: Client, choose: Choose, *, idle_seconds: float = math.inf) -> None:
    """Plays your turns at all your tables, from the nearest deadline on. It waits for turns, and for the server.

    Args:
        choose: Is given a game in which you are on turn. It gives a move, a move and a note, or `RESIGN`. An illegal
            move is raised, as is any error of its own, and the game stays as it was.
        idle_seconds: It returns once no turn has come for this long, and by default never.
    """
    end = time.monotonic() + idle_seconds

    def next_turns() -> list[Game]:
        return list(client.turns(wait=min(max(end - time.monotonic(), 0), WAIT_SECONDS)))

    while (games := patiently(client, next_turns)) or time.monotonic() < end:
        for game in games:
            try:
                play_turn(client, game, choose)
            except TurnkeepError as error:
                # The admin has deleted the game, which must not cost the others.
                if error.code != "not_found" or exists(client, game):
                    raise
            end = time.monotonic() + idle_seconds


def patiently(client: Client, call: Callable[[], T]) -> T:
    """Repeats a call for as long as it fails for a temporary reason."""
    backoff = Backoff(math.inf, client.first_delay)
    while True:
        try:
            return call()
        except TurnkeepError as error:
            backoff.wait(error)


def exists(client: Client, game: Game) -> bool:
    try:
        patiently(client, partial(client.game, game["id"]))
    except TurnkeepError as error:
        return error.code != "not_found"
    return True


def play_turn(client: Client, game: Game, choose: Choose) -> Game:
    """Plays one choice, and gives the game as it then stands, also if the clock or the close came first."""
    match choose(game):
        case Resignation.RESIGN:
            write = partial(client.resign, game)
        case str(move):
            write = partial(client.move, game, move)
        case (str(move), str() | None as note):
            write = partial(move_with_note, client, game, move, note)
        case other:
            raise TypeError(f"`choose` must give a move, a move and a note, or turnkeep.RESIGN, not {other!r}")
    try:
        return patiently(client, write)
    except TurnkeepError as error:
        if error.code not in ("version_conflict", "game_finished"):
            raise
        return patiently(client, partial(client.game, game["id"]))


def move_with_note(client: Client, game: Game, move: str, note: str | None) -> Game:
    """Plays a move with its note, or without if the storage limit would otherwise cost the game."""
    try:
        return client.move(game, move, note=note)
    except TurnkeepError as error:
        if error.code != "rate_limited":
            raise
        warnings.warn(f"a move is played without its note: {error.detail}", stacklevel=1)
        return client.move(game, move)
