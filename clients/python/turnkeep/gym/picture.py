"""Boards as RGB pictures, painted in layers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Colour = tuple[int, int, int]
# The squares to paint, the shape to paint on each, and its colour.
Layer = tuple[NDArray[Any], Mask, Colour]

SIDE = 48
Y, X = np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2
FULL = np.ones((SIDE, SIDE), bool)
TILE = np.maximum(abs(X), abs(Y)) < SIDE / 2 - 2
DISC = np.hypot(X, Y) < SIDE / 3
DIAMOND = abs(X) + abs(Y) < SIDE / 5
RIGHT_EDGE = X > SIDE / 2 - 4
LOWER_EDGE = RIGHT_EDGE.T

FLOOR, INK, GREY = (240, 236, 226), (40, 40, 40), (150, 150, 150)
BLUE, GREEN, RED, GOLD = (40, 100, 210), (50, 160, 80), (205, 50, 50), (225, 165, 40)

# Each digit is five rows of three dots, and a row is the bits of one figure here.
DIGITS = ("75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717")


def numeral(number: int) -> Mask:
    """The shape of a number, sized to fit a tile."""
    text = str(number)
    rows = np.array([list(map(int, DIGITS[int(digit)])) for digit in text], np.uint8).T
    dots = np.unpackbits(rows[..., None], axis=2)[..., 4:].reshape(5, -1)
    dots = np.pad(dots, (((dots.shape[1] - 2) // 2,) * 2, (1, 2)))
    nearest = [np.arange(SIDE) * length // SIDE for length in dots.shape]
    return dots[np.ix_(*nearest)].astype(bool)


def paint(height: int, width: int, layers: Iterable[Layer]) -> NDArray[np.uint8]:
    picture = np.full((height * SIDE, width * SIDE, 3), FLOOR, np.uint8)
    for squares, shape, colour in layers:
        picture[np.kron(squares, shape).astype(bool)] = colour
    return picture
