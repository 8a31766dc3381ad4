"""Plays an async turn in a task, and notices when it waits for another turn or for time."""
import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable
from typing import Any

from . import threads
from .event_loop import idle
from .life import PATIENCE_SECONDS, LifeIsOver, Pause, Turn, acting, came_of_a_fault
from .tasks import Tasks, lost_error, only_rejections, watcher
from .waiting import refuse_a_generator

_LOOK_SECONDS = 0.005


def _innermost_function(task: asyncio.Task[Any]) -> str:
    """Its name, if it is one of asyncio's own."""
    work: Any = task.get_coro()
    while inspect.iscoroutine(inner := getattr(work, "cr_await", None)):
        work = inner
    frame = getattr(work, "cr_frame", None)
    is_asyncios = frame and frame.f_globals.get("__package__") == "asyncio"
    return str(work.__name__) if is_asyncios else ""


class TaskRunner:
    """The tasks that the turn starts are part of it, until they sleep or wait for good."""

    sleeps_apart = False

    def __init__(self, turn: Turn, function: object, call: Callable[[], object],
                 background: Tasks) -> None:
        self.last_try = False
        self._turn, self._background = turn, background
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.current_thread()
        self._own = Tasks()
        self._why: Pause | None = None
        self._resumed = asyncio.Event()
        self._is_behind = self._woken = self._pause_is_told = False
        context = contextvars.copy_context()
        context.run(acting.set, turn)
        context.run(watcher.set, self._own)
        self._main = context.run(lambda: self._loop.create_task(self._play(function, call)))

    async def go_on(self) -> Pause:
        if self._pause_is_told or self._why in (None, Pause.WAITING):
            self._why = None
            self._resumed.set()
        self._is_behind = False
        why = await self._watch()
        if why is Pause.ENDED:
            self._end()
        self._is_behind = why is Pause.WAITING and not self.last_try
        self._woken, self._pause_is_told = False, True
        return why

    def can_block(self) -> bool:
        """A plain call on the loop's own thread holds up all handlers, so none can overlap it."""
        return threading.current_thread() is not self._loop_thread

    def block(self, why: Pause) -> None:
        asyncio.run_coroutine_threadsafe(self.pause(why), self._loop).result()
        if self._turn.life.over:
            raise LifeIsOver

    async def pause(self, why: Pause | None) -> None:
        if why is None and not self._is_behind or self._turn.life.over:
            return
        if why:
            self._why, self._woken, self._pause_is_told = why, True, False
        self._resumed.clear()
        await self._resumed.wait()

    def wake(self) -> None:
        self._woken = True

    def can_go_on(self) -> bool:
        return self._woken or self._main.done()

    def unwind(self) -> None:
        self._resumed.set()
        self._background.adopt(self._own)

    def join(self) -> None:
        """The background's tasks are cancelled together."""

    async def _play(self, function: object, call: Callable[[], Any]) -> None:
        given = call()
        refuse_a_generator(function, given)
        if inspect.isawaitable(given):
            await given

    async def _watch(self) -> Pause:
        life, waited, seconds = self._turn.life, 0.0, 0.0
        while True:
            naps = threads.naps() if seconds or threading.active_count() == 1 else None
            may_wake = await idle(seconds if waited else 0)
            running = [task for task in self._own.new if not task.done()]
            if not running or life.over:
                return Pause.ENDED
            if self._why:
                return self._why
            if life.clock and life.clock.is_due(self._turn):
                life.clock.fire_next()
                continue
            waits_in = set(map(_innermost_function, running))
            sleeps = life.clock is not None and life.clock.has_timers(self._turn)
            is_stuck = not may_wake and naps is not None and all(
                map(threads.waits_for_a_lock, threads.others())) and naps == threads.naps()
            is_known = "acquire" in waits_in or sleeps and "sleep" in waits_in
            is_sure = (is_stuck or is_known) and (life.clock or not self.last_try)
            if is_sure or waited > PATIENCE_SECONDS:
                return self._reason(sleeps and "acquire" not in waits_in)
            # A worker that is runnable may only lack a core.
            waited += seconds / 20 if any(map(threads.is_runnable, threads.others())) else seconds
            seconds = _LOOK_SECONDS

    def _reason(self, sleeps: bool) -> Pause:
        if self._main.done() and (sleeps or self.last_try):
            return Pause.ENDED
        return Pause.ASLEEP if sleeps else Pause.WAITING

    def _end(self) -> None:
        if self._turn.life.over:
            return
        errors = [error for task in self._own.new if (error := lost_error(task))
                  and (task is self._main or not came_of_a_fault(error))]
        self._background.adopt(self._own)
        for error in errors:
            if not self._turn.takes(only_rejections(error) or error):
                raise error
