"""Gymnasium environments for 2048, Sokoban and Dunslip. Importing this module registers them."""

import gymnasium

from turnkeep.gym.env import TurnkeepEnv
from turnkeep.gym.tasks import ACTIONS
from turnkeep.gym.vector import TurnkeepVectorEnv

__all__ = ["ACTIONS", "TurnkeepEnv", "TurnkeepVectorEnv"]

for name, max_episode_steps in [("2048", None), ("Sokoban", 200), ("Dunslip", 100)]:
    gymnasium.register(
        f"turnkeep/{name}-v0",
        entry_point="turnkeep.gym:TurnkeepEnv",
        vector_entry_point="turnkeep.gym:TurnkeepVectorEnv",
        max_episode_steps=max_episode_steps,
        kwargs={"kind": name.lower()},
    )
