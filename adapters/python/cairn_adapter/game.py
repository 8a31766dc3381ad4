"""What a game declares about itself."""
import contextlib
import inspect
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, TypeVar

from . import state as states
from .dice import Dice
from .life import Life
from .schema import shape_of_type, shape_of_value
from .start import Start
from .tick import Holdings, Tick
from .verbs import Action, Argument, Verb, arguments_of, is_a_player
from .waiting import Later, Waiter
from .wire import Json, plain

S = TypeVar("S")

Choices = Mapping[str, Mapping[str, Iterable[object]]]


def is_async(function: Any) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(
        inspect.unwrap(function))


@dataclass
class Game(Generic[S]):
    """`start` makes a run's state, of type S. The README describes the rest."""
    name: str
    start: Callable[[Start], Later[S]]
    _: KW_ONLY
    holdings: Callable[[S], Later[Holdings]] | None = None
    ledger: bool = False
    end_of_tick: Callable[[S, Tick], object] | None = None
    finished: Callable[[S], Later[bool]] | None = None
    suggest: Callable[[S, Dice, int], Later[Iterable[Iterable[Action]]]] | None = None
    observe: Callable[[S, int], object] | None = None
    draw: Callable[[S], object] | None = None
    world: Callable[[Dice], Later[Mapping[str, Any]]] | None = None
    choices: Callable[[S], Later[Choices]] | None = None
    close: Callable[[S], object] | None = None
    after_load: Callable[[S], object] | None = None
    restart: bool = False
    durable: bool | Sequence[str] = False
    concurrent: bool | None = None
    players: Sequence[int] = ()
    loot_events: Sequence[str] = ()
    checks: Sequence[str] = ()
    situations: Sequence[str] = ()
    odds: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    pack: Mapping[str, str] = field(default_factory=dict)
    opaque: Sequence[str] = ()
    transient: Sequence[str] = ()
    save: bool = True
    fresh_process: bool = False
    declares: Mapping[str, Any] = field(default_factory=dict)
    verbs: dict[str, Verb] = field(default_factory=dict, init=False)
    _schema: str | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        for player in self.players:
            if not is_a_player(player):
                raise ValueError(f"players: {player!r} is no whole number from 0 to 2**32 - 1")
        if isinstance(self.durable, str):
            self.durable = [self.durable]

    def verb(self, verb: Callable[..., object] | str, /, *, atomic: bool | Argument = False,
             **arguments: Argument) -> None:
        """Declares `verb(state, tick, player, ...)`, or a bare name for a game with its own loop.

        An argument that is not given here takes its kind from its annotation. A verb that is
        `atomic` leaves each holder as before it or as after it, whatever fails.
        """
        if isinstance(atomic, Argument):
            arguments["atomic"], atomic = atomic, False
        if isinstance(verb, str):
            self.verbs[verb] = Verb(verb, arguments, None, atomic)
        else:
            arguments = arguments_of(verb) | arguments
            self.verbs[verb.__name__] = Verb(verb.__name__, arguments, verb, atomic)

    @property
    def has_async_verbs(self) -> bool:
        return any(is_async(verb.function) for verb in self.verbs.values())

    @property
    def is_concurrent(self) -> bool:
        return self.has_async_verbs if self.concurrent is None else self.concurrent

    def declaration(self, can_load: bool = True) -> Json:
        abilities = {"save": self.save and can_load, "keep": self.save and can_load,
                     "holdings": self.holdings,
                     "ledger": self.ledger, "check": self.checks, "suggest": self.suggest,
                     "observe": self.observe, "trace": True, "skip_hash": True,
                     "world": self.world, "draw": self.draw, "environment": True,
                     "held": self.checks, "faults": True}
        optional = {"checks": self.checks, "situations": self.situations, "odds": self.odds,
                    "pack": self.pack, "opaque": self.opaque, "fresh_process": self.fresh_process,
                    "players": list(self.players), "restart": self.restart, "durable": self.durable,
                    "concurrent": self.is_concurrent and can_load,
                    "automatic_save": self.save and can_load,
                    "tick_ns": Life.current.clock and Life.current.clock.tick_ns}
        declared: Json = plain({
            "game": self.name, "verbs": [verb.declaration() for verb in self.verbs.values()],
            "can": [ability for ability, offered in abilities.items() if offered],
            "loot_events": self.loot_events, "hash_scheme": states.hash_scheme(),
            "state_schema": self.state_schema,
            **{key: value for key, value in optional.items() if value}, **self.declares})
        return declared

    def waiter(self) -> Waiter:
        return Waiter(self.has_async_verbs or is_async(self.start) or is_async(self.end_of_tick))

    @property
    def state_schema(self) -> str:
        if self._schema is None:
            waiter = self.waiter()
            waiter.run(self.learn_schema(waiter))
        return str(self._schema)

    async def learn_schema(self, waiter: Waiter) -> None:
        """From the annotations of the state's class, or else from seed 0's opening state."""
        if self._schema is None:
            self._schema = (self.declares.get("state_schema") or self._annotated_schema()
                            or await self._opening_schema(waiter) or "unknown")

    def _annotated_schema(self) -> str | None:
        with contextlib.suppress(NameError, TypeError):  # Names that only a type checker imports.
            is_class = isinstance(self.start, type)
            made = self.start if is_class else typing.get_type_hints(self.start).get("return")
            if isinstance(made, type) and typing.get_type_hints(made):
                return states.digest(shape_of_type(made))
        return None

    async def _opening_schema(self, waiter: Waiter) -> str | None:
        if self.save and not (self.fresh_process or self.restart):
            with contextlib.suppress(Exception):  # A real start will report it.
                opening: object = await waiter.ask(self.start, Start(0, pack=self.pack))
                shape = shape_of_value(states.for_hash(opening, self.transient))
                await waiter.cancel_tasks()
                if self.close:
                    await waiter.ask(self.close, opening)
                return states.digest(shape)
        return None
