"""Each kind of game as a task: how an episode starts, what is observed, and what is rewarded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from os import PathLike
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from turnkeep.client import Client
from turnkeep.gym import picture
from turnkeep.shapes import Game, Json, Position

Observation = NDArray[np.uint8]

ACTIONS = ("up", "right", "down", "left")


def plain(options: Json) -> Json:
    """Replaces NumPy's numbers and arrays in a value, which JSON does not take, with Python's own."""
    return {name: np.asarray(value).tolist() for name, value in options.items()}


def reset_options(options: Json, *known: str) -> Json:
    if unknown := options.keys() - known:
        raise ValueError(f"a reset takes no option {', '.join(sorted(unknown))}, only {' and '.join(known)}")
    return plain(options)


class Task(ABC):
    observation_space: Space[Any]

    @abstractmethod
    def start(self, random: np.random.Generator, options: Json) -> Game:
        """Creates an episode's game. `options` are those of `reset`."""

    @abstractmethod
    def observe(self, options: Json, state: Any) -> Observation:
        """Gives the observation of a game's `state`, which may depend on the game's `options`."""

    def observe_many(self, games: Sequence[tuple[Json, Any]]) -> Observation:
        """Stacks the observations of several games, each given by its options and its state."""
        return np.array([self.observe(options, state) for options, state in games])

    @abstractmethod
    def layers(self, observation: Observation) -> Iterable[picture.Layer]:
        """Gives the layers of an observation's picture, from the bottom up."""

    def reward(self, before: Position, after: Position) -> float:
        return float((after["score"] or 0) - (before["score"] or 0))


class Twenty48(Task):
    """The task of playing 2048. It takes the game's options, such as `width=5`."""

    # An exponent above the highest tile that any play reaches from the highest that a start may have.
    MAX_EXPONENT = 63
    EXPONENTS: ClassVar = {0: 0} | {2**exponent: exponent for exponent in range(1, MAX_EXPONENT + 1)}

    def __init__(self, client: Client, **options: Any) -> None:
        self.client = client
        self.options = plain(options)
        # The server checks the options, and knows their defaults.
        self.shape = np.shape(client.create_game("2048", self.options, seed=0)["state"]["board"])
        self.observation_space = Box(0, self.MAX_EXPONENT, self.shape, np.uint8)

    def start(self, random: np.random.Generator, options: Json) -> Game:
        seed = reset_options(options, "seed").get("seed")
        return self.client.create_game("2048", self.options, seed=random.bytes(32).hex() if seed is None else seed)

    def observe(self, options: Json, state: Any) -> Observation:
        return self.exponents(state["board"]).reshape(self.shape)

    def observe_many(self, games: Sequence[tuple[Json, Any]]) -> Observation:
        return self.exponents(chain.from_iterable(state["board"] for _, state in games)).reshape(-1, *self.shape)

    def exponents(self, rows: Iterable[list[int]]) -> Observation:
        return np.frombuffer(bytearray(map(self.EXPONENTS.__getitem__, chain.from_iterable(rows))), np.uint8)

    def layers(self, observation: Observation) -> Iterable[picture.Layer]:
        for exponent in np.unique(observation).tolist():
            squares, heat = observation == exponent, min(exponent, 12)
            yield squares, picture.TILE, (250, 225 - 10 * heat, 180 - 15 * heat) if exponent else (220, 214, 202)
            if exponent:
                yield squares, picture.numeral(2**exponent), picture.INK


class Puzzle(Task):
    """The task of solving the levels of a `pack` or an uploaded `level_file`, or only the numbers in `levels`."""

    STEP_REWARD = -0.1
    WIN_REWARD = 10
    FAILURE_REWARD = -10

    kind: str

    def __init__(
        self,
        client: Client,
        pack: str | None = None,
        level_file: str | PathLike[str] | None = None,
        levels: Collection[int] | None = None,
    ) -> None:
        if pack and level_file:
            raise ValueError("give `pack` or `level_file`, not both")
        self.client = client
        self.pack = client.upload_pack(self.kind, level_file)["id"] if level_file else pack or f"{self.kind}-starter"
        if (kind := client.pack(self.pack)["kind"]) != self.kind:
            raise ValueError(f"the pack {self.pack} holds levels of {kind}")
        listed = {level["number"]: level for level in client.levels(self.pack)}
        self.numbers = list(listed) if levels is None else [int(number) for number in levels]
        if not self.numbers:
            raise ValueError("`levels` is empty")
        if missing := [number for number in self.numbers if number not in listed]:
            raise ValueError(f"the pack has no playable level {missing[0]}")
        height, width = (max(listed[number][side] for number in self.numbers) for side in ("height", "width"))
        self.size = (height, width)

    def start(self, random: np.random.Generator, options: Json) -> Game:
        options = reset_options(options, "level", "seed")
        seed, drawn = options.get("seed"), self.numbers[random.integers(len(self.numbers))]
        # The API starts at the first level, whatever the seed.
        number = options.get("level", drawn if seed is None else self.numbers[0])
        if number not in self.numbers:
            raise ValueError(f"level {number!r} is not among this environment's levels")
        return self.client.create_game(self.kind, {"level": f"{self.pack}/{number}"}, seed=seed)

    def reward(self, before: Position, after: Position) -> float:
        ending = self.WIN_REWARD if after["outcome"] == "won" else 0 if after["legal_moves"] else self.FAILURE_REWARD
        return super().reward(before, after) + self.STEP_REWARD + ending


class Sokoban(Puzzle):
    kind = "sokoban"
    # The map's characters, each at the index that stands for it in an observation.
    MARKS = b" #.$@*+"
    NUMBERS = bytes.maketrans(MARKS, bytes(range(len(MARKS))))

    def __init__(self, client: Client, **settings: Any) -> None:
        super().__init__(client, **settings)
        self.observation_space = Box(0, len(self.MARKS) - 1, self.size, np.uint8)

    def observe(self, options: Json, state: Any) -> Observation:
        height, width = self.size
        marks = "".join(row.ljust(width, "#") for row in state["rows"]).ljust(height * width, "#")
        return np.frombuffer(bytearray(marks, "ascii").translate(self.NUMBERS), np.uint8).reshape(self.size)

    def layers(self, observation: Observation) -> Iterable[picture.Layer]:
        for marks, shape, colour in [
            (b"#", picture.FULL, picture.GREY),
            (b"$*", picture.TILE, picture.GOLD),
            (b"@+", picture.DISC, picture.BLUE),
            (b".*+", picture.DIAMOND, picture.GREEN),
        ]:
            yield np.isin(observation, list(marks.translate(self.NUMBERS))), shape, colour


class Dunslip(Puzzle):
    kind = "dunslip"
    PLANES = ("player", "closed exit", "open exit", "treasure", "goblin", "pit", "wall right", "wall below")

    def __init__(self, client: Client, **settings: Any) -> None:
        super().__init__(client, **settings)
        self.observation_space = Box(0, 1, (len(self.PLANES), *self.size), np.uint8)

    def observe(self, options: Json, state: Any) -> Observation:
        level = options["map"]
        width, height = level["width"], level["height"]
        exits = [[], [level["exit"]]] if state["exit_open"] else [[level["exit"]], []]
        walls = [[wall["at"] for wall in level["walls"] if wall["side"] == side] for side in ("right", "down")]
        squares = [[state["player"]], *exits, state["treasures"], state["goblins"], level["pits"], *walls]
        planes = np.zeros((len(self.PLANES), *self.size), np.uint8)
        for plane, marked in zip(planes, squares, strict=True):
            for x, y in marked:
                plane[y, x] = 1
        # The edge of a level is a wall, which shows where a small one ends.
        planes[-2, :height, width - 1] = planes[-1, height - 1, :width] = 1
        return planes

    def layers(self, observation: Observation) -> Iterable[picture.Layer]:
        player, closed_exit, open_exit, treasures, goblins, pits, walls_right, walls_below = observation
        return [
            (closed_exit, picture.TILE, picture.GREY),
            (open_exit, picture.TILE, picture.GREEN),
            (pits, picture.TILE, picture.INK),
            (player, picture.DISC, picture.BLUE),
            (goblins, picture.DISC, picture.RED),
            (treasures, picture.DIAMOND, picture.GOLD),
            (walls_right, picture.RIGHT_EDGE, picture.INK),
            (walls_below, picture.LOWER_EDGE, picture.INK),
        ]


TASKS: dict[str, Callable[..., Task]] = {"2048": Twenty48, "sokoban": Sokoban, "dunslip": Dunslip}
