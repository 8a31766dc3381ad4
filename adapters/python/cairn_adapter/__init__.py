"""Plugs a Python game into cairn."""
from .dice import Dice, TracedRandom, traced
from .fallible import fallible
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


def simulate(tick_seconds: float = 0.05) -> None:
    """From here on, time follows the run's ticks, and `random` and `uuid4` its seed.

    Call it before the game's modules are imported.
    """
    from . import simulation
    simulation.begin(tick_seconds)
