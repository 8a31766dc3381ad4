"""A run's simulated time and chance."""
import array
import asyncio
import contextvars
import hashlib
import heapq
import itertools
import random
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from . import real_time
from .event_loop import idle
from .life import Life, Pause, Turn, acting
from .wire import Json

SECOND = 10**9


@dataclass(eq=False)
class Timer:
    """It serves as asyncio's handle, and is plain enough to be saved."""
    due_ns: int
    callback: Callable[..., object] | None
    arguments: tuple[Any, ...] = ()

    def cancel(self) -> None:
        self.callback, self.arguments = None, ()

    def cancelled(self) -> bool:
        return self.callback is None

    def when(self) -> float:
        return self.due_ns / SECOND

    def run(self) -> None:
        if self.callback:
            self.callback(*self.arguments)


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Clock:
    def __init__(self, tick_ns: int, ticks_so_far: int) -> None:
        self.tick_ns = tick_ns
        self.now_ns = self._end_ns = tick_ns * ticks_so_far
        self._timers: list[tuple[int, int, Timer, contextvars.Context]] = []
        self._order = itertools.count()
        self._ids = bytes(16)
        self._thread = threading.current_thread()

    def seed(self, seed: int, restarts: int) -> None:
        random.seed(f"{seed} {restarts}" if restarts else seed)
        self._ids = f"{seed} {restarts}".encode()

    def new_id(self) -> bytes:
        """Ids have a source of their own, so that one more of them changes no draw."""
        self._ids = hashlib.blake2b(self._ids, digest_size=16).digest()
        return self._ids

    def begin_step(self) -> None:
        self._end_ns = self.now_ns + self.tick_ns

    async def end_step(self, life: Life, play: Callable[[Callable[[], None]], Awaitable[None]]
                       ) -> None:
        """Fires the timers that fall in the step. Outside an event loop, `play` runs each."""
        in_a_loop = _running_loop() is not None
        while True:
            if in_a_loop:
                await idle()
            if life.stage:
                await life.stage.wake_sleepers()
            if life.over or not self.is_due():
                break
            if in_a_loop:
                self.fire_next()
            else:
                await play(self._take_next()[0].run)
        self.now_ns = max(self.now_ns, self._end_ns)

    def call_later(self, seconds: float, callback: Callable[..., object], given: tuple[Any, ...],
                   context: contextvars.Context | None = None) -> Timer:
        delay_ns = round(min(max(seconds, 0), 10**9) * SECOND)
        timer = Timer(self.now_ns + delay_ns, callback, given)
        self._add(timer, contextvars.copy_context() if context is None else context)
        return timer

    def sleep(self, seconds: float) -> None:
        """Unless its thread can give way, a sleep holds up the whole game, and the tick is long."""
        turn = acting.get()
        if turn is None and threading.current_thread() is not self._thread:
            return real_time.sleep(seconds)
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        until_ns = self.now_ns + round(seconds * SECOND)
        if until_ns > self._end_ns and turn and turn.runner and turn.runner.sleeps_apart:
            self.call_later(seconds, turn.runner.wake, ())
            turn.runner.block(Pause.ASLEEP)
        self.now_ns = max(self.now_ns, until_ns)

    def has_timers(self, turn: Turn | None = None) -> bool:
        return self._next_ns(turn) is not None

    def is_due(self, turn: Turn | None = None) -> bool:
        """Whether a timer, or one of that turn's, falls in this step."""
        due_ns = self._next_ns(turn)
        return due_ns is not None and due_ns <= max(self.now_ns, self._end_ns)

    def fire_next(self) -> None:
        timer, context = self._take_next()
        asyncio.get_running_loop().call_soon(timer.run, context=context)
        if (turn := context.get(acting)) and turn.runner:
            turn.runner.wake()

    def saved(self) -> Json:
        """Numbers are text, since they are no fields to explore."""
        version, words, gauss = random.getstate()
        return {"now": str(self.now_ns), "ids": self._ids.hex(),
                "random": array.array("I", words).tobytes().hex(), "gauss": gauss,
                "timers": [timer for _, _, timer, _ in sorted(self._timers) if timer.callback]}

    def load(self, saved: Json) -> None:
        self.now_ns, self._ids, self._timers = int(saved["now"]), bytes.fromhex(saved["ids"]), []
        words = tuple(array.array("I", bytes.fromhex(saved["random"])))
        random.setstate((random.Random.VERSION, words, saved["gauss"]))
        for timer in saved["timers"]:
            self._add(timer, contextvars.copy_context())

    def _add(self, timer: Timer, context: contextvars.Context) -> None:
        heapq.heappush(self._timers, (timer.due_ns, next(self._order), timer, context))

    def _next_ns(self, turn: Turn | None) -> int | None:
        while self._timers and self._timers[0][2].cancelled():
            heapq.heappop(self._timers)
        if turn is None:
            return self._timers[0][0] if self._timers else None
        return min((due_ns for due_ns, _, timer, context in self._timers
                    if timer.callback and context.get(acting) is turn), default=None)

    def _take_next(self) -> tuple[Timer, contextvars.Context]:
        self._next_ns(None)
        due_ns, _, timer, context = heapq.heappop(self._timers)
        self.now_ns = max(self.now_ns, due_ns)
        return timer, context
