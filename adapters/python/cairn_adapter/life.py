"""A game from one `start` to the next, and the turns that are played in that time."""
import contextvars
import enum
import gc
import weakref
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from .tick import Rejected, Report, Tick
from .wire import Json

if TYPE_CHECKING:
    from .clock import Clock
    from .stage import Stage
    from .wrappers import Fallible

PATIENCE_SECONDS = 0.5
"""Where nothing proves that a turn waits for a held one, it is taken to after this long."""

_SLIPS = (AssertionError, AttributeError, LookupError, NameError, TypeError)

Faults = Mapping[tuple[int, bool], str]
"""What is done at a call, by its number and by whether the call has been made."""


class LifeIsOver(BaseException):
    """Unwinds what was held or stopped, past any `except Exception`."""

    def __str__(self) -> str:
        return "the game was stopped, and needs a start"


class Pause(enum.Enum):
    """Why a turn gives way."""
    ENDED = enum.auto()
    HELD = enum.auto()
    STOPPED = enum.auto()
    WAITING = enum.auto()
    ASLEEP = enum.auto()


class Runner(Protocol):
    """Plays a turn so that it can pause: in a thread, or in a task."""

    last_try: bool
    """Nothing else can go on, so what the turn waits for may never come."""

    sleeps_apart: bool
    """Whether `time.sleep` holds up this turn alone."""

    async def go_on(self) -> Pause:
        """Returns at the turn's next pause."""

    def can_block(self) -> bool:
        """Whether the calling thread may wait in `block`."""

    def block(self, why: Pause) -> None:
        """Returns when the turn may go on."""

    async def pause(self, why: Pause | None) -> None:
        """Like `block`, for a coroutine. Without a reason, it only waits for its turn."""

    def wake(self) -> None:
        """A timer of the turn's has fired."""

    def can_go_on(self) -> bool:
        """Whether a turn that was left asleep or waiting needs `go_on`."""

    def unwind(self) -> None:
        """Its life is over."""

    def join(self) -> None:
        """Waits for `unwind`, which may need that of other turns."""


class Turn(Tick):
    """An action or the end of a tick, with the calls that it has come to."""

    faults: Faults = {}
    runner: Runner | None = None
    life: "Life"
    places: tuple[str, ...] = ()

    def continued(self, places: tuple[str, ...]) -> "Turn":
        """Another turn at the same place in the step, whose calls are counted after those."""
        turn = Turn(self.life.report)
        turn.life, turn.index, turn.faults, turn.places = self.life, self.index, self.faults, places
        return turn

    def takes(self, error: BaseException) -> bool:
        """Whether that end is no crash: a rejection, or an error that came of a fault."""
        if isinstance(error, Rejected) and self.action:
            self.tell_rejection(str(error))
        elif not came_of_a_fault(error):
            return False
        elif self.action:
            self.tell_rejection("failed")
        return True


acting: contextvars.ContextVar[Turn | None] = contextvars.ContextVar("cairn_turn", default=None)
"""Set only for a turn that has a runner."""


def as_a_fault(error: Exception) -> Exception:
    vars(error)["_cairn_fault"] = True
    return error


def came_of_a_fault(error: BaseException | None) -> bool:
    """A slip in the code that handles a fault is a crash all the same."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if "_cairn_fault" in vars(error):
            return True
        if type(error).__name__ == "ExceptionGroup":
            return all(map(came_of_a_fault, getattr(error, "exceptions")))
        error = error.__cause__ or (None if isinstance(error, _SLIPS) else error.__context__)
    return False


class Life:
    current: "Life"
    """The one that cairn plays. A live server's runs meet no faults, and leave it alone."""

    has_had_a_store = False

    new_clock: "Callable[[int], Clock] | None" = None
    """Set by `simulate`."""

    credit: Callable[[Turn | None], None] | None = None
    """Told whose turn it has been, for coverage."""

    def __init__(self, ticks_so_far: int = 0,
                 on_stop: Callable[[Json], None] | None = None) -> None:
        self.report = Report(ticks_so_far)
        self.turns: list[Turn] = []
        self._actions = 0
        self.running: Turn | None = None
        self.stage: Stage | None = None
        self.clock = Life.new_clock(ticks_so_far) if Life.new_clock else None
        self.over = self.has_garbage = False
        self.closers: list[Callable[[], Any]] = []
        self._on_stop = on_stop
        self._weak_closers: list[weakref.WeakMethod[Callable[[], object]]] = []

    def own_stage(self) -> "Stage":
        if self.stage is None:
            from .stage import Stage
            self.stage = Stage(self)
        return self.stage

    def switch_to(self, turn: Turn | None) -> None:
        if self.credit:
            self.credit(self.running)
        self.running = turn
        if self.has_garbage:
            # A connection to SQLite is in a cycle, so one that is dropped keeps its locks till now.
            self.has_garbage = False
            gc.collect()

    def begin_step(self, actions: int) -> None:
        self.turns, self._actions = [], actions
        if self.clock:
            self.clock.begin_step()

    def begin_turn(self, action: Json | None, faults: list[Json] | None) -> Turn:
        turn = Turn(self.report, action)
        turn.life, turn.index = self, len(self.turns)
        self.turns.append(turn)
        if faults:
            turn.faults = {(fault["call"], bool(fault.get("after"))): fault["do"]
                           for fault in faults if fault["action"] == turn.index}
        return turn

    def close_step(self) -> Json:
        results = self.report.take()
        self.report.step += 1
        if not results.get("ledger", True):
            del results["ledger"]
        if self.has_had_a_store and any(turn.places for turn in self.turns):
            unplayed: list[list[str]] = [[]] * (self._actions + 1 - len(self.turns))
            results["calls"] = [list(turn.places) for turn in self.turns] + unplayed
        if self.stage:
            results |= self.stage.counts()
        return results

    def stop(self, turn: Turn) -> NoReturn:
        """Nothing unwinds until cairn has had the reply, and the time to kill the process."""
        self.end()
        unended = {turn, *(self.stage.unended if self.stage else ())}
        for each in unended:
            each.withhold_entries()
        results = self.close_step()
        if waiting := sum(each.action is not None for each in unended):
            results["waiting"] = waiting
        if self._on_stop:
            self._on_stop({**results, "stopped": True})
        raise LifeIsOver

    def close_at_end(self, closer: Callable[[], object]) -> None:
        """It is held weakly, since a game may close a connection by dropping it."""
        if len(self._weak_closers) % 256 == 255:
            self._weak_closers = [each for each in self._weak_closers if each()]
        self._weak_closers.append(weakref.WeakMethod(closer))

    def end(self) -> None:
        """What is open now is held on to, so that unwinding cannot drop it unclosed."""
        self.over = True
        self.closers = [closer for each in reversed(self._weak_closers) if (closer := each())]


Life.current = Life()

stores: "weakref.WeakSet[Fallible]" = weakref.WeakSet()
"""All that the game has wrapped and still has."""


def current_turn() -> Turn | None:
    """The one on whose behalf the caller works."""
    turn = acting.get()
    if Life.current.over or turn and turn.life.over:
        raise LifeIsOver
    return turn if turn and not turn.ended else Life.current.running
