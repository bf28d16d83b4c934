"""One game at a time, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from turnkeep.gym.episode import METADATA, Episode, Session, action_masks
from turnkeep.gym.tasks import ACTIONS, Observation
from turnkeep.shapes import Json


class TurnkeepEnv(gymnasium.Env[Observation, int | np.integer[Any]]):
    """An environment whose episodes are games at `url`, or on a temporary server. `settings` go to the kind's task."""

    metadata = METADATA

    def __init__(
        self,
        kind: str,
        url: str | None = None,
        token: str | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self._session = Session(kind, url, token, render_mode, **settings)
        self._episode: Episode | None = None
        self.client = self._session.client
        self.render_mode = render_mode
        self.observation_space = self._session.task.observation_space
        self.action_space = Discrete(len(ACTIONS))

    @property
    def game_id(self) -> str:
        """The id of the episode's game."""
        return self._running().game_id

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        task = self._session.task
        if self._episode:
            self._session.resign(self._episode)
        self._episode = Episode(task, task.start(self.np_random, options or {}))
        return self._episode.observation(), self._info()

    def step(self, action: int | np.integer[Any]) -> tuple[Observation, float, bool, bool, Json]:
        episode = self._running()
        move = episode.move_for(action)
        game = self.client.move({"id": move["game"], "version": move["version"]}, move["move"]) if move else None
        reward = episode.advance(game)
        return episode.observation(), reward, episode.is_over, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that MaskablePPO calls."""
        return np.array(action_masks([self._running()])[0], bool)

    def render(self) -> Any:
        return self._session.render(self._running(), self.render_mode) if self.render_mode else None

    def close(self) -> None:
        episode, self._episode = self._episode, None
        self._session.close([episode] if episode else [])

    def _running(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("call reset() first")
        return self._episode

    def _info(self) -> Json:
        episode = self._running()
        return {"action_mask": action_masks([episode])[0], "score": episode.position["score"]}
