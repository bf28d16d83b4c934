"""The API's answers, which are plain dictionaries. A newer server may add fields."""

from typing import Any, NotRequired, TypedDict

Json = dict[str, Any]


class Player(TypedDict):
    id: str
    name: str
    bot: bool
    token: NotRequired[str]


class Seat(TypedDict):
    seat: int
    id: str | None
    name: str
    bot: bool
    server_bot: bool
    retired: bool


class GameVersion(TypedDict):
    """The part of a game that a write needs."""

    id: str
    version: int


class Position(TypedDict):
    """The fields that a game and a result of `move_many` have in common."""

    version: int
    status: str
    outcome: str | None
    score: int | None
    state: Any
    legal_moves: list[str]


class Game(Position):
    id: str
    kind: str
    rules: int
    options: Json
    places: list[int] | None
    scores: list[int] | None
    move_count: int
    undo_count: int
    can_undo: bool
    can_redo: bool
    players: list[Seat]
    room: str | None
    listed: bool
    seating: str
    turns: list[int]
    turn: int | None
    turn_deadline: str | None
    clocks: list[int] | None
    expires_at: str | None
    you: int | None
    leaderboards: list[str]
    unranked: str | None
    seed: str | None
    seed_hash: str
    deal_seed: str | None
    deal_seed_hash: str | None
    level: Json | None
    contest: Json | None
    created_at: str
    updated_at: str
    token: NotRequired[str]
    applied: NotRequired[int]
    rejected: NotRequired[Json | None]
    events: NotRequired[list[Any]]
    hint: NotRequired[str]


class HistoryEntry(TypedDict):
    version: int
    type: str
    seat: int | None
    by: str
    move: str | None
    at: str
    events: list[Any]
    note: NotRequired[str]
    count: NotRequired[int]
    milliseconds: NotRequired[int]
    order: NotRequired[list[int]]
    state: NotRequired[Any]
    score: NotRequired[int | None]


class Problem(TypedDict):
    status: int
    code: str
    title: str
    detail: str
    hint: NotRequired[str]
    already_applied: NotRequired[int]
    game: NotRequired[Game]
    legal_moves: NotRequired[list[str]]
    reason: NotRequired[str]
    until: NotRequired[str]
    opens_at: NotRequired[str]


class Move(TypedDict):
    game: str
    move: str
    version: int
    note: NotRequired[str]


class MoveRefusal(TypedDict):
    game: str
    error: Problem
