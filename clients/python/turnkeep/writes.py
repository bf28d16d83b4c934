"""Writes that are applied at most once.

Each attempt names the same version, so a second one can only conflict, and the history then tells whether the conflict
is with the first attempt or with someone else.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from turnkeep.connection import Connection
from turnkeep.error import TurnkeepError
from turnkeep.shapes import Game, GameVersion, HistoryEntry, Json, Move, MoveRefusal, Position

# A search may queue for 30 seconds, and then run as long.
SEARCH_TIMEOUT = 65
MAX_PAGE = 1000
MAX_BULK_MOVES = 1000
# These read a move in any case, or as its first letter, and record its word.
DIRECTIONAL_KINDS = ("2048", "sokoban", "dunslip")


def is_own(game: Game, entry: HistoryEntry, entry_type: str) -> bool:
    return (entry["type"], entry["by"], entry["seat"]) == (entry_type, "player", game["you"])


def is_own_move(game: Game, entry: HistoryEntry, sent: str) -> bool:
    recorded, text = entry["move"], sent.strip()
    if recorded is None or not is_own(game, entry, "move"):
        return False
    if game["kind"] in DIRECTIONAL_KINDS:
        return recorded[0] == text[:1].lower()
    return recorded in (text.lower(), f"draw:{text}") if game["kind"] == "schwarzer-peter" else recorded == text


def send(connection: Connection, game_id: str, route: str, body: Json) -> Game:
    timeout = SEARCH_TIMEOUT if route in ("hint", "autoplay") else 0
    game: Game = connection.request("POST", f"/v1/games/{game_id}/{route}", body, timeout=timeout)
    return game


def recover(connection: Connection, game: Game, route: str, body: Json) -> Game | None:
    """The answer that a write would have had, if the history can be read, and shows that it was applied."""
    try:
        return answer_from_history(connection, game, route, body)
    except TurnkeepError:
        return None


def answer_from_history(connection: Connection, game: Game, route: str, body: Json) -> Game | None:
    """`game` is as it stands."""
    added = game["version"] - body["version"]
    moves = body.get("moves", [body.get("move")])
    count = {"moves": len(moves), "autoplay": added}.get(route, 1)
    # Only the server can read a string of moves in a game's notation.
    if isinstance(moves, str) or not 0 < count <= added:
        return None
    history = connection.items(f"/v1/games/{game['id']}/history", after=body["version"], limit=min(count, MAX_PAGE))
    entries: list[HistoryEntry] = list(islice(history, count))
    first, seat = entries[0], body.get("seat")
    played: Game = {**game, "applied": count, "events": entries[-1]["events"] if added == count else []}
    match route:
        case "moves" if all(is_own_move(game, *pair) for pair in zip(entries, moves, strict=True)):
            return {**played, "rejected": None}
        case "autoplay" if all(entry["by"] == "autoplay" for entry in entries):
            return played
        case "undo" | "redo" if is_own(game, first, route) and body.get("count", 1) in ("all", first["count"]):
            return game
        case "resign" if is_own(game, first, route):
            return game
        case "hint" if added == 1 and first["type"] == "assist":
            # The history does not hold the advice, and a second hint costs the player nothing more.
            return send(connection, game["id"], route, {"version": game["version"]})
        case "join" if first["type"] == route:
            you = game["you"]
            joined_at = first["order"][you] if "order" in first and you is not None else you
            return game if (first["by"] == "bot" if body.get("add_bot") else first["seat"] == joined_at) else None
        case "leave" if first["type"] == route and (game["you"] is None if seat is None else first["seat"] == seat):
            return game
    return None


def write(connection: Connection, game: GameVersion, route: str, fields: Json) -> Game:
    body = {**fields, "version": game["version"]}
    try:
        return send(connection, game["id"], route, body)
    except TurnkeepError as error:
        if error.may_have_applied and error.problem and (current := error.problem.get("game")):
            if answer := recover(connection, current, route, body):
                return answer
        raise


def move_many(connection: Connection, moves: Sequence[Move]) -> list[Position | MoveRefusal]:
    if any(move.get("version") is None for move in moves):
        raise ValueError("each move needs its game's `version`")
    starts = range(0, len(moves), MAX_BULK_MOVES)
    return [result for start in starts for result in move_some(connection, moves[start : start + MAX_BULK_MOVES])]


def move_some(connection: Connection, moves: Sequence[Move]) -> list[Position | MoveRefusal]:
    """As many moves as one request takes."""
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
            if index in in_doubt and problem.get("game"):
                if game := recover(connection, problem["game"], "moves", dict(moves[index])):
                    results[index] = {"game": game["id"]} | {
                        name: dict(game)[name] for name in Position.__annotations__
                    }
            elif (error := TurnkeepError.from_problem(problem)).is_temporary:
                failed[index] = error
        in_doubt.update(index for index, error in failed.items() if error.may_have_applied)
        unanswered = list(failed)
        # Once the retries are used up, these games keep their errors as their results.
        if not failed or not backoff.allows(failed[unanswered[0]]):
            return results
        backoff.wait(failed[unanswered[0]])
