"""Follows the asyncio tasks that a game starts, so that none fails unseen."""
import asyncio
import contextlib
import contextvars
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from typing import Any, TypeVar

from .event_loop import EventLoop
from .life import Life, LifeIsOver, came_of_a_fault
from .tick import Rejected

T = TypeVar("T")

TASK_SECONDS = 1.0
"""How long an action waits for a task that it left running. Some never end."""

_MOST_CANCELLATIONS = 100

watcher: contextvars.ContextVar["Tasks | None"] = contextvars.ContextVar("cairn", default=None)
_thread = threading.local()


class _TaskFactory:
    def __init__(self, earlier: Callable[..., Any] | None) -> None:
        self._earlier = earlier

    def __call__(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> Any:
        task = (self._earlier(loop, work, **options) if self._earlier
                else asyncio.Task(work, loop=loop, **options))
        if tasks := watcher.get():
            tasks.adopter.new.append(task)
        return task


def lost_error(task: asyncio.Task[Any]) -> BaseException | None:
    """Only a private flag tells whether the game has seen a task's error, and so dealt with it."""
    unseen = task.done() and not task.cancelled() and getattr(task, "_log_traceback", True)
    return task.exception() if unseen else None


def only_rejections(error: BaseException) -> Rejected | None:
    """A task group wraps what its tasks raise."""
    found = [only_rejections(each) for each in getattr(error, "exceptions", ())]
    return error if isinstance(error, Rejected) else found[0] if found and all(found) else None


def _new_loop() -> asyncio.AbstractEventLoop:
    """The library's own, unless the game has chosen another kind, or Windows has."""
    is_usual = sys.platform != "win32" and "uvloop" not in sys.modules
    return EventLoop() if is_usual or Life.current.clock else asyncio.new_event_loop()


class Tasks:
    def __init__(self) -> None:
        self.adopter = self
        self.new: list[asyncio.Task[Any]] = []
        self.turn = asyncio.Lock()
        self._old: list[asyncio.Task[Any]] = []
        self._callback_errors: list[BaseException] = []

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """In this thread's own loop, which lasts, since the game's locks and pools bind to it."""
        if getattr(_thread, "process", None) != os.getpid():
            _thread.process, _thread.loop = os.getpid(), _new_loop()
        _thread.loop.set_exception_handler(self._handle)
        result: T = _thread.loop.run_until_complete(work)
        return result

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        if not isinstance(loop.get_task_factory(), _TaskFactory):
            loop.set_task_factory(_TaskFactory(loop.get_task_factory()))
        token = watcher.set(self)
        try:
            yield
        finally:
            watcher.reset(token)

    async def finish(self, given: Awaitable[object] | None) -> None:
        """Waits for what a rule gave, and then for the tasks that it left running."""
        try:
            if given is not None:
                await given
        except Exception as error:
            if (rejection := only_rejections(error)) is None:
                raise
            await self._finish_new_tasks()
            raise rejection from None
        await self._finish_new_tasks()

    def leave_running(self) -> None:
        self._old += self.new
        self.new.clear()

    def adopt(self, other: "Tasks") -> None:
        """Its tasks, and those that they start, go on in the background."""
        self._old += [task for task in other.new if not task.done() or Life.current.over]
        other.adopter, other.new = self, []

    def running(self) -> list[asyncio.Task[Any]]:
        return [task for task in self._old + self.new if not task.done()]

    def raise_lost_error(self) -> None:
        if self._callback_errors:
            raise self._callback_errors.pop(0)
        self.leave_running()
        for task in self._old:
            if (error := lost_error(task)) and not came_of_a_fault(error):
                raise error
        self._old = [task for task in self._old if not task.done()]

    async def cancel(self) -> None:
        """Lets them unwind. One that catches its cancellation is cancelled again."""
        for _ in range(_MOST_CANCELLATIONS):
            if not (running := self.running()):
                break
            for task in running:
                task.cancel()
            await asyncio.sleep(0)
        for task in self._old + self.new:
            lost_error(task)
        self._old, self.new, self._callback_errors = [], [], []

    async def _finish_new_tasks(self) -> None:
        await asyncio.sleep(0)  # For callbacks that are due.
        clock = asyncio.get_running_loop().time
        deadline = clock() + TASK_SECONDS
        while (running := [task for task in self.new if not task.done()]) and clock() < deadline:
            await asyncio.wait(running, timeout=deadline - clock())
        errors = [error for task in self.new if (error := lost_error(task))]
        self.leave_running()
        if errors:
            raise min(errors, key=lambda error: isinstance(error, Rejected))

    def _handle(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if isinstance(error := context.get("exception"), LifeIsOver) or came_of_a_fault(error):
            return
        if "exception" in context:
            self._callback_errors.append(context["exception"])
        loop.default_exception_handler(context)
