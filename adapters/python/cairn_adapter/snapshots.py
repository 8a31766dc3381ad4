"""Puts a state back into the very objects that it had, which is far quicker than to make others."""
import collections
import functools
import operator
import random
import types
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .forms import is_saved_by_attributes
from .objects import attributes, has_slots, set_attributes
from .start import Start


class _Keeper(NamedTuple):
    copy: Callable[[Any], Any]
    put_back: Callable[[Any, Any], object]


def _put_items(value: Any, items: Any) -> None:
    value.clear()
    value += items


def _put_members(value: Any, members: Any) -> None:
    value.clear()
    value.update(members)


def _put_vars(value: object, kept: tuple[type, dict[str, Any]]) -> None:
    kind, members = kept
    if type(value) is not kind:
        object.__setattr__(value, "__class__", kind)
    own = value.__dict__
    own.clear()
    own |= members


def _put_attributes(value: object, members: dict[str, Any]) -> None:
    for key in attributes(value).keys() - members.keys():
        object.__delattr__(value, key)
    set_attributes(value, members)


def _put_generator(value: random.Random, kept: tuple[Any, dict[str, Any]]) -> None:
    _put_attributes(value, kept[1])
    random.Random.setstate(value, kept[0])


_copy = operator.methodcaller("copy")
_UNCHANGING = (tuple, frozenset, Start, functools.partial, types.BuiltinMethodType,
               types.FunctionType, types.MappingProxyType, types.MethodType)
_KEEPERS: dict[type, _Keeper] = {
    **dict.fromkeys(_UNCHANGING, _Keeper(id, lambda value, kept: None)),
    **dict.fromkeys((list, bytearray, collections.deque), _Keeper(_copy, _put_items)),
    **dict.fromkeys((dict, set, collections.Counter, collections.OrderedDict,
                     collections.defaultdict), _Keeper(_copy, _put_members))}


@functools.cache
def _keeper_of(kind: type) -> _Keeper | None:
    if kind in _KEEPERS:
        return _KEEPERS[kind]
    if issubclass(kind, random.Random):
        return _Keeper(lambda value: (random.Random.getstate(value), attributes(value)),
                       _put_generator)
    if not (is_saved_by_attributes(kind) or issubclass(kind, tuple)):
        return None
    if has_slots(kind) or not kind.__dictoffset__:
        return _Keeper(attributes, _put_attributes)
    return _Keeper(lambda value: (kind, value.__dict__.copy()), _put_vars)


class Snapshot:
    def __init__(self, copies: list[tuple[Callable[[Any, Any], object], object, object]]) -> None:
        self._copies = copies

    @staticmethod
    def of(objects: Iterable[object]) -> "Snapshot | None":
        """None if one of them holds what cannot be put back, as an iterator does."""
        copies = []
        for each in objects:
            kind: type = type(each)
            if (keeper := _keeper_of(kind)) is None:
                return None
            copies.append((keeper.put_back, each, keeper.copy(each)))
        return Snapshot(copies)

    def restore(self) -> None:
        for put_back, each, copy in self._copies:
            put_back(each, copy)
