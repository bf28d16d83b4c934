#!/usr/bin/env python3
"""Steps a second of the Gymnasium environments: 256 games at once, against one.

Usage: benches/environments.py BINARY [RATE_LIMIT]     Exits 1 if 2048 or Sokoban is under 10 times as fast at once.
It needs `pip install './clients/python[gym]'`.
"""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
from turnkeep import LocalServer

GAMES = 256
# Long enough for many episodes to end, and for a rate limit's burst to matter little.
SECONDS = 10
TARGET = 10

random = np.random.default_rng(0)


def legal_actions(info: dict[str, Any]) -> Any:
    masks = info["action_mask"]
    return (masks + random.random(masks.shape)).argmax(axis=-1)


def single(name: str, url: str) -> float:
    """Moves a second."""
    with gymnasium.make(name, url=url) as env:
        _, info = env.reset(seed=0)
        moves, started = 0, time.perf_counter()
        while (seconds := time.perf_counter() - started) < SECONDS:
            _, _, terminated, truncated, info = env.step(legal_actions(info))
            moves += 1
            if terminated or truncated:
                _, info = env.reset()
    return moves / seconds


def vector(name: str, url: str) -> tuple[float, float]:
    """Moves a second, and moves an episode."""
    envs = gymnasium.make_vec(name, GAMES, url=url)
    _, infos = envs.reset(seed=0)
    moves, episodes, ended, started = 0, GAMES, 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        moves, episodes = moves + GAMES - ended, episodes + ended
        _, _, terminations, truncations, infos = envs.step(legal_actions(infos))
        ended = int(np.count_nonzero(terminations | truncations))
    envs.close()
    return moves / seconds, moves / episodes


def compare(kind: str, url: str) -> float:
    name = f"turnkeep.gym:turnkeep/{kind}-v0"
    alone, (together, length) = single(name, url), vector(name, url)
    print(f"{kind}: {alone:,.0f} moves a second in one game, and {together:,.0f} in {GAMES}", end=", ")
    print(f"which is {together / alone:.1f} times as many, at {length:.0f} moves an episode")
    return together / alone


if __name__ == "__main__":
    with LocalServer("--rate-limit", sys.argv[2] if sys.argv[2:] else "0", binary=sys.argv[1]) as server:
        ratios = {kind: compare(kind, server.url) for kind in ("2048", "Sokoban", "Dunslip")}
    sys.exit(min(ratios["2048"], ratios["Sokoban"]) < TARGET)
