#!/usr/bin/env python3
"""Steps a second of the Gymnasium environments, alone and 256 at once, beside those of `gymnasium-2048`.

Usage: benches/environments.py BINARY [SECONDS]     Exits 1 if 2048 has under 0.2 of that peer's rate alone, or under 3
times its rate at once. It needs `pip install './clients/python[gym]' gymnasium-2048`.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

GAMES = 256
PEER = "gymnasium_2048:gymnasium_2048/TwentyFortyEight-v0"
TARGETS = 0.2, 3

random = np.random.default_rng(0)


def actions(info: dict[str, Any], shape: tuple[int, ...]) -> Any:
    """Random actions, which are legal if the environment says which are. An illegal one would cost ours no request."""
    return (info.get("action_mask", 0) + random.random(shape)).argmax(axis=-1)


def single(name: str, seconds: float) -> float:
    with gymnasium.make(name) as env:
        _, info = env.reset(seed=0)
        steps, started = 0, time.perf_counter()
        while (took := time.perf_counter() - started) < seconds:
            _, _, terminated, truncated, info = env.step(actions(info, (4,)))
            steps += 1
            if terminated or truncated:
                _, info = env.reset()
    return steps / took


def vector(name: str, seconds: float) -> float:
    envs = gymnasium.make_vec(name, GAMES)
    _, infos = envs.reset(seed=0)
    steps, started = 0, time.perf_counter()
    while (took := time.perf_counter() - started) < seconds:
        *_, infos = envs.step(actions(infos, (GAMES, 4)))
        steps += GAMES
    envs.close()
    return steps / took


def compare(seconds: float) -> bool:
    held = []
    for rate, what, target in zip((single, vector), ("One game", f"{GAMES} games"), TARGETS, strict=True):
        pairs = [(rate("turnkeep.gym:turnkeep/2048-v0", seconds), rate(PEER, seconds)) for _ in range(3)]
        ours, ratio = statistics.median(pair[0] for pair in pairs), statistics.median(a / b for a, b in pairs)
        print(f"{what} of 2048: {ours:,.0f} steps a second, which is {ratio:.2f} of the peer's")
        held.append(ratio >= target)
        for kind in ("Sokoban", "Dunslip"):
            print(f"{what} of {kind}: {rate(f'turnkeep.gym:turnkeep/{kind}-v0', seconds):,.0f} steps a second")
    return all(held)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Each environment runs a server of its own, as it does by default.
        Path(folder, "turnkeep").symlink_to(Path(sys.argv[1]).resolve())
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        sys.exit(not compare(float(sys.argv[2]) if sys.argv[2:] else 4))
