"""Wraps a store, so that cairn can fail, hold or stop the game at each of its calls."""
import functools
import inspect
import os
import sys
import types
from collections.abc import Callable, Generator
from typing import Any

from .calls import Call, MakeError
from .databases import (close, connection_of, is_a_connection, is_in_a_transaction,
                        is_no_fault_point, roll_back)
from .life import Life, current_turn, stores
from .places import games_place, place_of

_POINTS = ("__call__", "__getitem__", "__setitem__", "__delitem__", "__contains__", "__enter__",
           "__exit__", "__aenter__", "__aexit__")
_PASSED_ON = ("__iter__", "__next__", "__aiter__", "__anext__", "__len__", "__bool__",
              "__fspath__")
_SIGNS_OF_A_HANDLE = ("__enter__", "__aenter__", "commit", "execute")


def wrap_store(store: object, error: MakeError | Exception | None) -> "Fallible":
    wrapper = _wrap(_unwrapped(store), error, None)
    stores.add(wrapper)
    Life.current.close_at_end(wrapper._cairn_close)
    Life.has_had_a_store = True
    return wrapper


class Fallible:
    """Its own members have a prefix, so that they hide none of the store's."""

    __slots__ = ("_cairn_target", "_cairn_error", "_cairn_parent", "__weakref__")
    _cairn_target: Any
    _cairn_error: MakeError | Exception | None
    _cairn_parent: "Fallible | None"

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._cairn_target, name)
        if inspect.isroutine(member) or isinstance(member, functools.partial):
            return _Method(self, name, member, place_of(sys._getframe(1)))
        is_a_store = callable(member) and not (isinstance(member, type) or is_a_connection(member))
        return _wrap(member, self._cairn_error, self) if is_a_store else self._cairn_result(member)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._cairn_target, name, value)

    def __del__(self) -> None:
        if is_in_a_transaction(self._cairn_target):
            Life.current.has_garbage = True

    def __repr__(self) -> str:
        return f"fallible({self._cairn_target!r})"

    def _cairn_result(self, result: Any) -> Any:
        if not _is_a_handle(type(result)):  # type: ignore[arg-type]
            return result
        known: Fallible | None = self
        while known is not None:
            if result is known._cairn_target:
                return known
            known = known._cairn_parent
        wrapper = _wrap(result, self._cairn_error, self)
        is_a_factory = callable(self._cairn_target) and not is_a_connection(self._cairn_target)
        if is_a_factory or is_a_connection(result):
            Life.current.close_at_end(wrapper._cairn_close)
        return wrapper

    def _cairn_close(self) -> object:
        return close(self._cairn_target)

    def _cairn_roll_back(self) -> object:
        return roll_back(self._cairn_target)


class _Method:
    def __init__(self, owner: Fallible, name: str, function: Callable[..., Any],
                 named_at: str) -> None:
        self._owner, self._name, self._function, self._named_at = owner, name, function, named_at

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        owner, turn = self._owner, current_turn()
        make = functools.partial(self._function, *map(_unwrapped, given), **named)
        connection = connection_of(owner._cairn_target)
        if turn is None or is_no_fault_point(connection, self._name, given):
            result = make()
        else:
            # A worker thread has none of the game's frames.
            place = games_place(sys._getframe(1)) or self._named_at
            call = Call(turn, place, owner._cairn_target, self._name, make, owner._cairn_error)
            result = call.make()
        return _later(owner, result) if inspect.isawaitable(result) else owner._cairn_result(result)


def _later(owner: Fallible, pending: Any) -> Any:
    if hasattr(pending, "__aenter__"):
        return _wrap(pending, owner._cairn_error, owner)
    return _result_of(owner, pending) if inspect.iscoroutine(pending) else pending


async def _result_of(owner: Fallible, pending: Any) -> Any:
    return owner._cairn_result(await pending)


def _unwrapped(value: object) -> object:
    return value._cairn_target if isinstance(value, Fallible) else value


def _wrap(target: object, error: MakeError | Exception | None, parent: Fallible | None) -> Fallible:
    wrapper = _wrapper_class(type(target))()  # type: ignore[arg-type]
    for name, value in zip(Fallible.__slots__, (target, error, parent)):
        object.__setattr__(wrapper, name, value)
    return wrapper


@functools.cache
def _is_a_handle(kind: type) -> bool:
    return (any(hasattr(kind, name) for name in _SIGNS_OF_A_HANDLE)
            and not issubclass(kind, (os.PathLike, memoryview, Fallible)))


@functools.cache
def _wrapper_class(kind: type) -> type[Fallible]:
    """Python looks for special methods in the class, so it must have just those of the store."""
    def has(name: str) -> bool:
        return any(name in vars(base) for base in kind.__mro__)

    members: dict[str, object] = {"__slots__": ()}
    members |= {name: _point(name) for name in _POINTS if has(name)}
    members |= {name: _passed_on(name) for name in _PASSED_ON if has(name)}
    if has("__await__"):
        members["__await__"] = _await
    if not issubclass(kind, (type, types.FunctionType, types.MethodType)):
        members["__class__"] = property(lambda self: kind)  # For the game's `isinstance`.
    return type("Fallible", (Fallible,), members)


def _point(name: str) -> Callable[..., Any]:
    def method(self: Fallible, /, *given: Any, **named: Any) -> Any:
        target = self._cairn_target
        function = target if name == "__call__" else getattr(target, name)
        return _Method(self, name, function, place_of(sys._getframe(1)))(*given, **named)

    return method


def _passed_on(name: str) -> Callable[[Fallible], Any]:
    def method(self: Fallible) -> Any:
        current_turn()
        return getattr(self._cairn_target, name)()

    return method


def _await(self: Fallible) -> Generator[Any, None, Any]:
    """What can be awaited or entered, as many drivers give, is a fault point either way."""
    async def wait() -> Any:
        return await self._cairn_target

    place = place_of(sys._getframe(1))
    result: Generator[Any, None, Any] = _Method(self, "__await__", wait, place)().__await__()
    return result
