"""A client for the turnkeep game server. `turnkeep.gym` has the Gymnasium environments."""

from turnkeep.client import Client
from turnkeep.contests import play_contest
from turnkeep.error import TurnkeepError
from turnkeep.server import LocalServer
from turnkeep.shapes import Game, HistoryEntry, Move, MoveRefusal, Position, Problem
from turnkeep.turns import RESIGN, play_turns

__all__ = [
    "RESIGN",
    "Client",
    "Game",
    "HistoryEntry",
    "LocalServer",
    "Move",
    "MoveRefusal",
    "Position",
    "Problem",
    "TurnkeepError",
    "play_contest",
    "play_turns",
]
