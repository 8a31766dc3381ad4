"""Generators whose draws cairn can trace to the game's own lines."""
import os
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from .wire import Json

T = TypeVar("T")

_MASK = 2**64 - 1
_draws: list[Json] | None = None


def trace_draws(into: list[Json] | None) -> None:
    global _draws
    _draws = into


def traced(value: T) -> T:
    """Wrap what a generator's function returns. The draw is placed at that function's caller."""
    if _draws is not None:
        frame = sys._getframe(2)
        while frame.f_back and frame.f_code.co_filename in (__file__, random.__file__):
            frame = frame.f_back
        place = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
        _draws.append({"at": place, "value": str(value)})
    return value


@dataclass
class Dice:
    """SplitMix64. It gives the same numbers in each of cairn's libraries."""
    state: int

    def below(self, bound: int) -> int:
        self.state = mixed = (self.state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return traced((mixed ^ mixed >> 31) % bound)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]


class TracedRandom(random.Random):
    """Gives the numbers of `random.Random`."""

    def random(self) -> float:
        return traced(super().random())

    def getrandbits(self, k: int, /) -> int:
        return traced(super().getrandbits(k))
