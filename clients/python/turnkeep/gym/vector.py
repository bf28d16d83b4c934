"""Many games at once, with one request for a step of them all."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any, cast

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from turnkeep.error import TurnkeepError
from turnkeep.gym.episode import METADATA, Episode, Session, action_masks
from turnkeep.gym.tasks import ACTIONS, Observation
from turnkeep.shapes import Json, MoveRefusal, Position

Array = NDArray[Any]

# New games are asked for side by side, and beside the moves, so that they share round trips and commits.
THREADS = 8


class TurnkeepVectorEnv(VectorEnv[Observation, Array, Array]):
    """A vector environment that acts as `num_envs` of `TurnkeepEnv` would in Gymnasium's `SyncVectorEnv`."""

    metadata = METADATA

    def __init__(
        self,
        kind: str,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        url: str | None = None,
        token: str | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Any,
    ) -> None:
        # Gymnasium 1.1 closes an environment when it is collected, even one whose arguments were refused.
        self.closed = True
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self._max_steps = math.inf if max_episode_steps is None or max_episode_steps == -1 else max_episode_steps
        if self._max_steps < 1:
            raise ValueError(f"max_episode_steps must be at least 1, or -1 for no limit, not {max_episode_steps}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self._session = Session(kind, url, token, render_mode, **settings)
        self._threads = ThreadPoolExecutor(THREADS)
        self.closed = False
        self._generators_and_seeds = [np_random() for _ in range(num_envs)]
        self._episodes: list[Episode] = []
        # Unlike the episodes, this value outlasts a step that fails.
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

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return tuple(generator for generator, _ in self._generators_and_seeds)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return tuple(seed for _, seed in self._generators_and_seeds)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Observation, Json]:
        """Starts new episodes, by default all, or those in `reset_mask`. With one seed, game i gets `seed + i`."""
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", [True] * self.num_envs))
        if mask.shape != (self.num_envs,) or mask.dtype != bool or not mask.any():
            raise ValueError(f"reset_mask must be {self.num_envs} booleans with at least one true, not {mask!r}")
        if not mask.all():
            self._running()
        if seed is not None:
            seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
            if len(seeds) != self.num_envs:
                raise ValueError(f"got {len(seeds)} seeds for {self.num_envs} games")
            for index, each in enumerate(seeds):
                if mask[index] and each is not None:
                    self._generators_and_seeds[index] = np_random(int(each))
        self._restart(mask, options)
        return self._observations(), self._infos(mask)

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, Json]:
        episodes = self._running()
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(f"the actions must have the shape ({self.num_envs},), not {np.shape(actions)}")
        chosen = np.asarray(actions).tolist()
        moves = {
            index: episode.move_for(chosen[index])
            for index, episode in enumerate(episodes)
            if not episode.is_over and episode.steps < self._max_steps
        }
        if len(moves) < self.num_envs and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded("autoreset is disabled, so reset the games that have ended, with the option reset_mask")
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
        ended, finals = terminations | truncations, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            last = np.full(self.num_envs, None)
            for index in np.flatnonzero(ended).tolist():
                last[index] = episodes[index].observation()
            finals = marked({"final_obs": last, "final_info": self._infos(ended)}, ended)
            self._restart(ended, {})
        infos = finals | self._infos(np.ones(self.num_envs, bool))
        return self._observations(), rewards, terminations, truncations, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, in a row for each game."""
        return action_masks(self._running()).astype(bool)

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(self._threads.map(self._session.render, self._running(), repeat(mode))) if mode else None

    def close_extras(self, **_: Any) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._session.close(self._latest.pop(index) for index in list(self._latest))

    def _running(self) -> list[Episode]:
        if not self._episodes:
            raise ResetNeeded("reset all the games first, and after a step or a reset that has failed")
        return self._episodes

    def _restart(self, mask: Array, options: Json) -> None:
        self._episodes = []
        list(self._threads.map(self._start, np.flatnonzero(mask).tolist(), repeat(options)))
        self._episodes = [self._latest[index] for index in range(self.num_envs)]

    def _start(self, index: int, options: Json) -> Episode:
        task = self._session.task
        if index in self._latest:
            self._session.resign(self._latest[index])
        self._latest[index] = Episode(task, task.start(self._generators_and_seeds[index][0], options))
        return self._latest[index]

    def _observations(self) -> Observation:
        return self._session.task.observe_many([(each.options, each.position["state"]) for each in self._episodes])

    def _infos(self, mask: Array) -> Json:
        infos = {
            "action_mask": action_masks(self._episodes),
            "score": np.array([episode.position["score"] for episode in self._episodes]),
        }
        for values in infos.values():
            values[~mask] = 0
        return marked(infos, mask)


def marked(infos: Json, mask: Array) -> Json:
    """Adds to a vector's infos the masks by which Gymnasium tells which games have each value."""
    return infos | {f"_{name}": mask.copy() for name in infos}


def position_in(result: Position | MoveRefusal) -> Position:
    if "error" in result:
        raise TurnkeepError.from_problem(cast(MoveRefusal, result)["error"])
    return result
