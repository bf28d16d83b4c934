"""What the single and the vector environment share: a task on a server, and one game of it."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turnkeep.client import Client
from turnkeep.error import TurnkeepError
from turnkeep.gym.picture import paint
from turnkeep.gym.tasks import ACTIONS, TASKS, Observation, Task
from turnkeep.server import LocalServer
from turnkeep.shapes import Game, Move, Position

RENDER_MODES = ["ansi", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 4}


class Session:
    """A player and their task, on the server at `url`, or on one that lasts until `close`."""

    def __init__(self, kind: str, url: str | None, token: str | None, render_mode: str | None, **settings: Any) -> None:
        if kind not in TASKS:
            raise ValueError(f"there is no environment for {kind!r}, only for {', '.join(TASKS)}")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"the render modes are {' and '.join(RENDER_MODES)}, not {render_mode!r}")
        if token and not url:
            raise ValueError("a token needs the `url` of its server")
        with ExitStack() as resources:
            self.client = Client(url, token) if url else resources.enter_context(LocalServer()).client()
            resources.enter_context(self.client)
            if not token:
                self.client.create_player(bot=True)
            self.task = TASKS[kind](self.client, **settings)
            self._resources = resources.pop_all()

    def render(self, episode: "Episode", mode: str) -> str | Observation:
        if mode == "rgb_array":
            observation = episode.observation()
            height, width = observation.shape[-2:]
            return paint(height, width, self.task.layers(observation))
        return self.client.drawing(episode.game_id)

    def resign(self, episode: "Episode") -> None:
        """Ends a game that is cut short, so that an export holds the failures too."""
        if episode.position["status"] == "active":
            try:
                self.client.request("POST", f"/v1/games/{episode.game_id}/resign", {}, repeatable=True)
            except TurnkeepError as error:
                if error.code != "game_finished":
                    raise

    def close(self, episodes: Iterable["Episode"]) -> None:
        """Closes the client and any temporary server, even if the server is gone."""
        with self._resources, suppress(TurnkeepError):
            for episode in episodes:
                self.resign(episode)


class Episode:
    def __init__(self, task: Task, game: Game) -> None:
        self.task = task
        self.game_id = game["id"]
        self.options = game["options"]
        self.position: Position = game
        self.steps = 0

    @property
    def is_over(self) -> bool:
        """Whether the episode has ended. A failed attempt leaves a puzzle active, but without a move."""
        return self.steps > 0 and not self.position["legal_moves"]

    def move_for(self, action: int | np.integer[Any]) -> Move | None:
        """Gives the move for an action, or None for an illegal one, which changes nothing and needs no request."""
        if not 0 <= action < len(ACTIONS):
            raise ValueError(f"an action is a whole number from 0 to {len(ACTIONS) - 1}, not {action!r}")
        if ACTIONS[action] not in self.position["legal_moves"]:
            return None
        return {"game": self.game_id, "move": ACTIONS[action], "version": self.position["version"]}

    def advance(self, position: Position | None) -> float:
        """Takes what a step led to, or None after an illegal action, and gives the step's reward."""
        before, self.position = self.position, position or self.position
        self.steps += 1
        return self.task.reward(before, self.position)

    def observation(self) -> Observation:
        return self.task.observe(self.options, self.position["state"])


def action_masks(episodes: Iterable[Episode]) -> NDArray[np.int8]:
    """Which actions are legal, in a row for each episode."""
    rows = bytearray().join([mask_of(*episode.position["legal_moves"]) for episode in episodes])
    return np.frombuffer(rows, np.int8).reshape(-1, len(ACTIONS))


@cache
def mask_of(*legal_moves: str) -> bytes:
    return bytes(move in legal_moves for move in ACTIONS)
