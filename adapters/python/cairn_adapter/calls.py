"""One call of a store, and the faults that cairn has asked for at it."""
import errno
import functools
import inspect
from collections.abc import Callable
from typing import Any

from . import databases
from .life import Pause, Turn, as_a_fault, current_turn

MakeError = Callable[[], Exception]


class Call:
    def __init__(self, turn: Turn, place: str, store: Any, name: str,
                 function: "functools.partial[Any]", error: MakeError | Exception | None) -> None:
        self._turn, self._store, self._name = turn, store, name
        self._function, self._error = function, error
        self._connection = databases.connection_of(store)
        turn.places += (place,)
        self._before = turn.faults.get((len(turn.places), False))
        self._after = turn.faults.get((len(turn.places), True))
        if self._after == "fail" and databases.begins(self._connection, function.args):
            self._before, self._after = self._before or "fail", None

    def make(self) -> Any:
        turn = self._turn
        if not turn.runner and not (self._before or self._after):
            return self._function()
        if inspect.iscoroutinefunction(self._function) or self._name in ("__aenter__", "__aexit__"):
            return self._make_async(self._function, self._before)
        put_off = self._before == "hold" and not (turn.runner and turn.runner.can_block())
        self._meet(self._before, made=False)
        result = databases.call_in_turn(turn, self._connection, self._name, self._function)
        if not inspect.isawaitable(result):
            self._meet(self._after, made=True)
            return result
        if hasattr(result, "__aenter__"):
            return result
        return self._make_async(lambda: result, "hold" if put_off else None)

    def _meet(self, fault: str | None, made: bool) -> None:
        if fault == "fail":
            if undo := self._undoing(made):
                undo()
            raise self._new_error()
        runner = self._turn.runner
        if fault and runner and runner.can_block():
            runner.block(Pause.STOPPED if fault == "stop" else Pause.HELD)
        elif fault == "stop":
            self._turn.life.stop(self._turn)

    async def _make_async(self, function: Callable[[], Any], before: str | None) -> Any:
        if self._turn.runner:
            await self._turn.runner.pause(None)
        current_turn()
        await self._meet_async(before, made=False)
        result = await function()
        await self._meet_async(self._after, made=True)
        return result

    async def _meet_async(self, fault: str | None, made: bool) -> None:
        if fault == "fail":
            if (undo := self._undoing(made)) and inspect.isawaitable(undone := undo()):
                await undone
            raise self._new_error()
        if fault == "stop":
            self._turn.life.stop(self._turn)
        if fault == "hold" and self._turn.runner:
            await self._turn.runner.pause(Pause.HELD)
            current_turn()

    def _undoing(self, made: bool) -> Callable[[], object] | None:
        """A real store that fails to enter, to leave or to commit leaves no transaction open."""
        if self._name in (("__enter__", "__aenter__") if made else ("__exit__", "__aexit__")):
            error = self._new_error()
            leave = getattr(self._store, self._name.replace("enter", "exit"))
            return functools.partial(leave, type(error), error, None)
        if not made and databases.commits(self._connection, self._name, self._function.args):
            return functools.partial(self._connection.rollback)
        return None

    def _new_error(self) -> Exception:
        if isinstance(self._error, Exception):
            return as_a_fault(self._error.with_traceback(None))
        if self._error:
            return as_a_fault(self._error())
        kind = databases.error_class(self._connection or self._store)
        return as_a_fault(kind(errno.EIO, "cairn made this call fail"))
