"""Many games at once, with one request for a step of them all."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from turnkeep.error import TurnkeepError
from turnkeep.gym.episode import METADATA, Episode, Session
from turnkeep.gym.tasks import ACTIONS, Observation
from turnkeep.shapes import Json, MoveRefusal, Position

Array = NDArray[Any]

# New games are asked for side by side, and beside the moves, so that they share round trips and commits.
THREADS = 8


class TurnkeepVectorEnv(VectorEnv[Observation, Array, Array]):
    """Gives what `num_envs` of `TurnkeepEnv` would. A game that has ended starts anew at the next step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        kind: str,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        url: str | None = None,
        token: str | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self._session = Session(kind, url, token, render_mode, **settings)
        self._threads = ThreadPoolExecutor(THREADS)
        self._max_steps = max_episode_steps or math.inf
        self._generators = [np_random()[0] for _ in range(num_envs)]
        self._episodes: list[Episode] = []
        # Unlike the episodes, it outlasts a step that fails.
        self._latest: dict[int, Episode] = {}
        self.client = self._session.client
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self._session.task.observation_space
        self.single_action_space = Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def game_ids(self) -> list[str]:
        """The id of each episode's game."""
        return [episode.game_id for episode in self._episodes]

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Json | None = None
    ) -> tuple[Observation, Json]:
        """With one seed, game i gets `seed + i`."""
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else range(seed, seed + self.num_envs)
            if len(seeds) != self.num_envs:
                raise ValueError(f"got {len(seeds)} seeds for {self.num_envs} games")
            self._generators = [np_random(each)[0] for each in seeds]
        self._episodes = list(self._threads.map(lambda index: self._start(index, options or {}), range(self.num_envs)))
        return self._observations(), self._infos()

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, Json]:
        episodes = self._episodes
        if not episodes:
            raise ResetNeeded("call reset() first, and after a step that has failed")
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(f"the actions must have the shape ({self.num_envs},), not {np.shape(actions)}")
        chosen = np.asarray(actions).tolist()
        moves = {
            index: episode.move_for(chosen[index])
            for index, episode in enumerate(episodes)
            if not episode.is_over and episode.steps < self._max_steps
        }
        # If the step fails, some games have moved and others have not.
        self._episodes = []
        starts = {
            index: self._threads.submit(self._start, index, {}) for index in range(self.num_envs) if index not in moves
        }
        results = iter(self.client.move_many([move for move in moves.values() if move]))
        rewards = np.zeros(self.num_envs)
        for index, move in moves.items():
            rewards[index] = episodes[index].advance(position_in(next(results)) if move else None)
        for index, start in starts.items():
            episodes[index] = start.result()
        self._episodes = episodes
        terminations = np.array([episode.is_over for episode in episodes])
        truncations = np.array([episode.steps >= self._max_steps for episode in episodes])
        return self._observations(), rewards, terminations, truncations, self._infos()

    def render(self) -> Any:
        return tuple(self._threads.map(self.client.drawing, self.game_ids)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._session.close(self._latest.pop(index) for index in list(self._latest))

    def _start(self, index: int, options: Json) -> Episode:
        task = self._session.task
        if index in self._latest:
            self._session.resign(self._latest[index])
        self._latest[index] = Episode(task, task.start(self._generators[index], options))
        return self._latest[index]

    def _observations(self) -> Observation:
        return np.array([episode.observation() for episode in self._episodes])

    def _infos(self) -> Json:
        infos = {
            "action_mask": np.array([episode.action_mask() for episode in self._episodes], np.int8),
            "score": np.array([episode.position["score"] for episode in self._episodes]),
        }
        # Gymnasium marks, under these names, which games have each value.
        return infos | {f"_{name}": np.ones(self.num_envs, bool) for name in infos}


def position_in(result: Position | MoveRefusal) -> Position:
    if "error" in result:
        raise TurnkeepError.from_problem(cast(MoveRefusal, result)["error"])
    return result
