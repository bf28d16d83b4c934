"""Writes that are applied at most once.

Each attempt names the same version, so a second one can only conflict, and the conflict's `already_applied` then tells
whether it is with the first attempt or with someone else.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from turnkeep.connection import Connection
from turnkeep.error import TurnkeepError
from turnkeep.shapes import Game, GameVersion, Json, Move, MoveRefusal, Position, Problem

# The wait for a search's answer. A search may queue for 30 seconds, and then run as long.
SEARCH_TIMEOUT = 65
MAX_BULK_MOVES = 1000


def send(connection: Connection, game_id: str, route: str, body: Json) -> Game:
    timeout = SEARCH_TIMEOUT if route in ("hint", "autoplay") else 0
    game: Game = connection.request("POST", f"/v1/games/{game_id}/{route}", body, timeout=timeout)
    return game


def lost_answer(connection: Connection, conflict: Problem, route: str, body: Json) -> Game | None:
    """Rebuilds the lost answer to a write from the conflict that its retry met. None unless all of it was applied."""
    applied, moves = conflict.get("already_applied", 0), body.get("moves", [])
    # A string of moves has no length that a client could know.
    if not applied or isinstance(moves, str) or applied < len(moves):
        return None
    game = conflict["game"]
    is_latest = game["version"] == body["version"] + applied
    if route == "hint":
        # The server does not store its advice, and a second hint costs the player nothing more.
        return send(connection, game["id"], route, {"version": game["version"]}) if is_latest else None
    if route not in ("moves", "autoplay"):
        return game
    last = next(connection.items(f"/v1/games/{game['id']}/history", after=game["version"] - 1, limit=1))
    # At a table, other seats' moves can have come before this one.
    is_own = len(game["players"]) > 1 and (last["type"], last["seat"], last["by"]) == ("move", game["you"], "player")
    played: Game = {**game, "applied": applied, "events": last["events"] if is_latest or is_own else []}
    return {**played, "rejected": None} if route == "moves" else played


def write(connection: Connection, game: GameVersion, route: str, fields: Json) -> Game:
    body = {**fields, "version": game["version"]}
    try:
        return send(connection, game["id"], route, body)
    except TurnkeepError as error:
        with suppress(TurnkeepError):
            if error.may_have_applied and error.problem:
                if answer := lost_answer(connection, error.problem, route, body):
                    return answer
        raise


def move_many(connection: Connection, moves: Sequence[Move]) -> list[Position | MoveRefusal]:
    if any(move.get("version") is None for move in moves):
        raise ValueError("each move needs its game's `version`")
    starts = range(0, len(moves), MAX_BULK_MOVES)
    return [result for start in starts for result in move_some(connection, moves[start : start + MAX_BULK_MOVES])]


def move_some(connection: Connection, moves: Sequence[Move]) -> list[Position | MoveRefusal]:
    """Sends as many moves as fit into one request, and retries those that fail for now."""
    results: list[Any] = [None] * len(moves)
    unanswered, backoff = list(range(len(moves))), connection.backoff()
    # The moves of which an earlier attempt may have been applied.
    in_doubt: set[int] = set()

    def note_doubt(error: TurnkeepError) -> None:
        if error.may_have_applied:
            in_doubt.update(unanswered)

    while True:
        body = {"moves": [moves[index] for index in unanswered]}
        answer = connection.request("POST", "/v1/moves", body, repeatable=True, on_retry=note_doubt)
        failed: dict[int, TurnkeepError] = {}
        for index, item in zip(unanswered, answer["items"], strict=True):
            results[index] = item
            if not (problem := item.get("error")):
                continue
            if index in in_doubt and problem.get("already_applied"):
                game = problem["game"]
                results[index] = {"game": game["id"]} | {name: game[name] for name in Position.__annotations__}
            elif (error := TurnkeepError.from_problem(problem)).is_temporary:
                failed[index] = error
        in_doubt.update(index for index, error in failed.items() if error.may_have_applied)
        unanswered = list(failed)
        # Once the retries are used up, these games keep their errors as their results.
        if not failed or not backoff.allows(failed[unanswered[0]]):
            return results
        backoff.wait(failed[unanswered[0]])
