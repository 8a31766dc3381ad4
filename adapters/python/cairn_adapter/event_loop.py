"""An asyncio loop that tells when it has nothing to do, and whose timers may be simulated."""
import asyncio
import selectors
from collections.abc import Callable
from typing import Any

from .life import PATIENCE_SECONDS, Life

_TURNS_TO_SETTLE = 25


class _Selector(selectors.DefaultSelector):
    """The loop asks its selector to wait only when no callback is ready."""

    def __init__(self) -> None:
        super().__init__()
        self.watchers: list[tuple[asyncio.Future[bool], float]] = []

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is not None and timeout <= 0:
            return super().select(0)
        if self.watchers:
            return self._tell_watcher(timeout)
        clock = Life.current.clock
        if clock and clock.has_timers():
            return self._skip_ahead(clock.fire_next)
        return super().select(timeout)

    def _tell_watcher(self, timeout: float | None) -> list[tuple[selectors.SelectorKey, int]]:
        watcher, seconds = self.watchers.pop()
        timer_is_first = timeout is not None and timeout <= seconds
        ready = super().select(timeout if timer_is_first else seconds)
        if ready or timer_is_first:
            self.watchers.append((watcher, 0))
        elif not watcher.done():
            watcher.set_result(timeout is not None or self._has_files())
        return ready

    def _skip_ahead(self, fire: Callable[[], object]) -> list[tuple[selectors.SelectorKey, int]]:
        """What sleeps outside a step, as in `start`, has no tick to wait for."""
        from . import threads
        may_wake = self._has_files() or not all(map(threads.waits_for_a_lock, threads.others()))
        ready = super().select(PATIENCE_SECONDS if may_wake else 0)
        if not ready:
            fire()
        return ready

    def _has_files(self) -> bool:
        return len(self.get_map()) > 1  # The first is the loop's own.


class EventLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self.watched = _Selector()
        super().__init__(self.watched)

    def call_later(self, delay: float, callback: Any, *given: Any, context: Any = None) -> Any:
        if clock := Life.current.clock:
            return clock.call_later(delay, callback, given, context)
        return super().call_later(delay, callback, *given, context=context)

    def call_at(self, when: float, callback: Any, *given: Any, context: Any = None) -> Any:
        if Life.current.clock:
            return self.call_later(when - self.time(), callback, *given, context=context)
        return super().call_at(when, callback, *given, context=context)


async def idle(seconds: float = 0) -> bool:
    """Returns once no callback is ready, having waited that long for an event.

    It gives whether a file or a real timer may yet wake the loop.
    """
    loop = asyncio.get_running_loop()
    if isinstance(loop, EventLoop):
        watcher: asyncio.Future[bool] = loop.create_future()
        loop.watched.watchers.append((watcher, seconds))
        return await watcher
    await asyncio.sleep(seconds)
    for _ in range(_TURNS_TO_SETTLE):
        await asyncio.sleep(0)
    return True
