"""Plugs a Python game into cairn."""
from collections.abc import Callable
from typing import TypeVar, cast

from .dice import Dice, TracedRandom, traced
from .game import Game
from .loop import Loop, serve_loop
from .protocol import serve, serve_async
from .recorder import Recorder
from .run import Run
from .start import Start
from .tick import Goods, Holdings, Rejected, Tick, goods
from .verbs import Action, Argument, identifier, integer, name, payload, real
from .views import ViewWriter

__all__ = [
    "Action", "Argument", "Dice", "Game", "Goods", "Holdings", "Loop", "Recorder", "Rejected",
    "Run", "Start", "Tick", "TracedRandom", "ViewWriter", "fallible", "goods", "identifier",
    "integer", "name", "payload", "real", "serve", "serve_async", "serve_loop",
    "simulate", "traced",
]

_T = TypeVar("_T")


def fallible(store: _T, error: Callable[[], Exception] | Exception | None = None) -> _T:
    """Each call of what this returns is a fault point. `store` may be a function.

    So are the calls of the connections, cursors and transactions that it gives. A call that fails
    raises `error`: an exception, or what makes one when it is called with no arguments.
    """
    from .wrappers import wrap_store
    return cast(_T, wrap_store(store, error))


def simulate(tick_seconds: float = 0.05) -> None:
    """From here on, time follows the run's ticks, and `random` and `uuid4` its seed.

    Call it before the game's modules are imported.
    """
    from . import simulation
    simulation.begin(tick_seconds)
