"""Calls a game's functions, any of which may be async, from callers that may or may not be.

The library's steps are coroutines. For a game that never waits they are run by hand, with no
event loop, and asyncio is not even imported.
"""
import sys
import types
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar, Union

if TYPE_CHECKING:
    from .tasks import Tasks

T = TypeVar("T")

Later = Union[T, Awaitable[T]]
"""What a plain or an async function gives."""


def _loop_is_running() -> bool:
    asyncio = sys.modules.get("asyncio")
    return bool(asyncio and asyncio._get_running_loop())


def _name(function: object) -> str:
    return getattr(function, "__qualname__", repr(function))


def refuse_a_generator(function: object, given: object) -> None:
    if isinstance(given, (types.GeneratorType, types.AsyncGeneratorType)):
        raise TypeError(f"{_name(function)} is a generator, so calling it plays nothing: "
                        "make it a plain or an async function")


def first_cause(error: BaseException) -> BaseException:
    """The game's own error, which a task group or a coroutine may have wrapped."""
    if type(error).__name__ == "ExceptionGroup":
        return first_cause(getattr(error, "exceptions")[0])
    if type(error) is RuntimeError and isinstance(error.__cause__, StopIteration):
        return error.__cause__
    return error


class Waiter:
    """One run's calls of the game, and the tasks that they start."""

    def __init__(self, is_async: bool) -> None:
        self._is_async = is_async
        self._can_await = False
        self.tasks: Tasks | None = None

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """For a caller that cannot await."""
        if self._is_async and not _loop_is_running():
            return self.own_tasks().run(self.run_async(work))
        could_await, self._can_await = self._can_await, False
        try:
            work.send(None)
        except StopIteration as end:
            result: T = end.value
            return result
        except RuntimeError as error:
            failure = first_cause(error)
        else:
            failure = AssertionError("a step has waited with no event loop")
        finally:
            self._can_await = could_await
        raise failure

    async def run_async(self, work: Awaitable[T]) -> T:
        self._can_await = True
        try:
            with self.own_tasks().watching():
                return await work
        finally:
            self._can_await = False

    async def ask(self, function: Callable[..., Later[T]], *arguments: object) -> T:
        given: Any = function(*arguments)
        result: T = await self._wait(function, given) if hasattr(given, "__await__") else given
        return result

    async def finish(self, function: object, given: Any) -> None:
        """Plays out what a verb or another rule gave, and the tasks that it started."""
        refuse_a_generator(function, given)
        if hasattr(given, "__await__"):
            await self._wait(function, given, with_its_tasks=True)
        elif self._can_await:
            await self.own_tasks().finish(None)

    async def cancel_tasks(self) -> None:
        if self.tasks:
            await self._wait(self.tasks.cancel, self.tasks.cancel())

    @property
    def is_in_a_loop(self) -> bool:
        return self._can_await

    async def _wait(self, function: object, given: Any, with_its_tasks: bool = False) -> Any:
        if not self._can_await and _loop_is_running():
            if isinstance(given, types.CoroutineType):
                given.close()
            raise TypeError(f"{_name(function)} is async, and this call cannot wait for it inside "
                            "a running event loop: use serve_async, Run.start_async or step_async")
        tasks = self.own_tasks()
        work = tasks.finish(given) if with_its_tasks else given
        return await work if self._can_await else tasks.run(self.run_async(work))

    def own_tasks(self) -> "Tasks":
        if self.tasks is None:
            from .tasks import Tasks
            self.tasks = Tasks()
        return self.tasks
