"""The JSON form of each kind of value. What JSON cannot tell apart has a key that starts with `$`.

A form gives one value's node, and asks the walk for the nodes of its parts.
"""
import _thread
import collections
import enum
import functools
import gc
import json
import random
import sys
import threading
import types
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import references
from .objects import attributes, has_slots, is_a_record, is_the_games
from .start import Start
from .tick import TICKET_PLACE, Tick
from .wire import Json

if TYPE_CHECKING:
    from .walks import Walk

Form = Callable[["Walk", Any, int], Any]

START_CLASS = "cairn_adapter.game:Start"
STORE: Json = {"$type": "store"}
SEQUENCES: dict[str, Any] = {kind.__name__: kind for kind in (
    list, tuple, bytes, bytearray, collections.deque)}
SETS: dict[str, Any] = {kind.__name__: kind for kind in (set, frozenset, weakref.WeakSet)}
MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (
    dict, collections.Counter, collections.OrderedDict, collections.defaultdict,
    weakref.WeakKeyDictionary, weakref.WeakValueDictionary)}
FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (int, float, str, list, set, dict)}
SPELLED = {"int": "builtins", "float": "builtins", "complex": "builtins", "UUID": "uuid",
           "Decimal": "decimal", "Fraction": "fractions",
           **dict.fromkeys(("PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath"),
                           "pathlib")}
BASES: tuple[Any, ...] = (collections.defaultdict, collections.OrderedDict, collections.deque, dict,
                          list, set, frozenset, tuple, bytes, str, int, float, BaseException)

# Those of the standard library that hold data alone, and do nothing when they are made or dropped.
_RECORDS = ("argparse:Namespace", "asyncio.locks:", "asyncio.queues:", "builtins:object",
            "collections:", "graphlib:", "queue:", "sched:", "string:Template", "threading:Event",
            "threading:Condition", "threading:Semaphore", "threading:BoundedSemaphore",
            "types:SimpleNamespace")
_REDUCERS = ("array:", "builtins:range", "builtins:slice", "ipaddress:IPv", "itertools:count",
             "itertools:repeat", "itertools:cycle", "re:_compile")
_RESOURCES = ("threading:Thread", "concurrent.futures.", "multiprocessing.", "asyncio.events:")
_OWNERS_OF_METHODS = (list, dict, set, collections.deque, random.Random, _thread.LockType,
                      type(threading.RLock()))

reducers: dict[str, Any] = {}
"""Those of other packages, which this process has had from their own objects."""


def is_saved_by_attributes(kind: type) -> bool:
    if any(references.name_of(base).startswith(_RESOURCES) for base in kind.__mro__):
        return False
    if is_the_games(kind):
        return is_a_record(kind)
    return references.name_of(kind).startswith(_RECORDS) and (is_a_record(kind) or kind is object)


def base_of(kind: type) -> Any:
    """The built-in type that holds all that its objects have besides attributes."""
    base = next((base for base in kind.__mro__ if base in BASES), None)
    return base if is_the_games(kind) or base is BaseException else None


def is_a_standard_reducer(name: str) -> bool:
    return name.startswith(_REDUCERS)


def may_bind(owner: object, name: str) -> bool:
    return isinstance(owner, _OWNERS_OF_METHODS) and not name.startswith("__")


@functools.cache
def form_of(kind: type) -> tuple[Form, bool]:
    """With whether it matters which object a value is."""
    name, module = kind.__name__, kind.__module__.partition(".")[0]
    if kind in _FORMS:
        return _FORMS[kind], kind not in (str, bytes)
    if hasattr(kind, "_cairn_target"):
        return lambda *given: dict(STORE), False
    if issubclass(kind, Tick):
        return lambda *given: {"$type": "tick"}, False
    if issubclass(kind, (type, types.ModuleType)):
        return _reference, False
    if issubclass(kind, enum.Enum):
        return _enum, False
    if not is_the_games(kind):
        if SPELLED.get(name) == module:
            return lambda walk, value, depth: {"$type": name, "text": str(value)}, False
        if module in ("datetime", "zoneinfo"):
            return _date, False
        if module == "logging" and hasattr(kind, "getEffectiveLevel") and "Adapter" not in name:
            return lambda walk, value, depth: {"$type": "logger", "name": value.name}, False
    if any(base.__name__ == "AbstractEventLoop" for base in kind.__mro__):
        return lambda *given: {"$type": "event loop"}, False
    if issubclass(kind, random.Random) and not issubclass(kind, random.SystemRandom):
        return _generator, True
    if issubclass(kind, tuple) and hasattr(kind, "_asdict"):
        return _named_tuple, True
    if is_saved_by_attributes(kind):
        is_simple = not has_slots(kind) and kind.__dictoffset__ and module != "asyncio"
        return _simple_record(kind) if is_simple else _record, True
    return _derived if base_of(kind) else _reduced, True


def _list(walk: "Walk", value: list[Any], depth: int) -> list[Any]:
    return walk.elements(value, depth) if value else []


def _text(walk: "Walk", text: str, depth: int) -> Any:
    try:
        text.encode()
    except UnicodeEncodeError:
        return {"$type": "surrogates", "items": list(map(ord, text))}
    return text


def _sequence(walk: "Walk", value: Any, depth: int) -> Json:
    node = {"$type": type(value).__name__, "items": walk.elements(value, depth)}
    return node | {"most": value.maxlen} if type(value) is collections.deque else node


def _set(walk: "Walk", value: Any, depth: int) -> Json:
    return {"$type": type(value).__name__, "items": walk.unordered(value, depth)}


def _dict(walk: "Walk", value: dict[Any, Any], depth: int) -> Json:
    for key in value:
        if type(key) is not str or key[:1] == "$" or not (
                key.isascii() or walk.is_a_tree or _text(walk, key, depth) is key):
            if TICKET_PLACE not in value:
                return _mapping(walk, value, depth)
            ticket = {key: member for key, member in value.items() if key != TICKET_PLACE}
            return _dict(walk, ticket, depth)
    return walk.members({}, value, value, depth)


def _mapping(walk: "Walk", value: Any, depth: int) -> Json:
    items, left_out = value.items(), walk.left_out_of(value)
    factory = getattr(value, "default_factory", None)
    if factory and walk.options.forgets_defaults:
        from .defaults import telling_items
        items = telling_items(value)
    node = {"$type": type(value).__name__,
            "pairs": [walk.elements(pair, depth + 1) for pair in items if pair[0] not in left_out]}
    if factory:
        is_plain = isinstance(factory, type) and factory in FACTORIES.values()
        node["factory"] = factory.__name__ if is_plain else walk.node(factory, depth + 1)
    return node


def _simple_record(kind: type) -> Form:
    """Most objects are such, so this is `_record` with all done beforehand that can be."""
    name = references.name_of(kind)
    return lambda walk, value, depth: walk.members(
        {"$class": name if walk.is_a_tree else walk.name(kind)}, value, value.__dict__, depth)


def _record(walk: "Walk", value: Any, depth: int) -> Json:
    members = attributes(value)
    if type(value).__module__.startswith("asyncio."):  # These tell only of past waits.
        members.pop("_loop", None)
        if walk.options.is_for_hash and not members.get("_waiters"):
            members.pop("_waiters", None)
    return walk.members({"$class": walk.name(type(value))}, value, members, depth)


def _start(walk: "Walk", value: Start, depth: int) -> Json:
    fields = {key: member for key, member in vars(value).items() if not key.startswith("_")}
    return walk.members({"$class": START_CLASS}, value, fields, depth)


def _enum(walk: "Walk", value: enum.Enum, depth: int) -> Json:
    node: Json = {"$class": walk.name(type(value))}
    if walk.is_a_tree or isinstance(value.value, (int, str)):
        return node | {"$value": walk.node(value.value, depth + 1)}
    return node | {"$name": value.name}


def _generator(walk: "Walk", value: random.Random, depth: int) -> Json:
    members = attributes(value)
    members.pop("gauss_next", None)
    members["$generator"] = json.dumps(value.getstate())  # One text, not 625 fields to explore.
    return walk.members({"$class": walk.name(type(value))}, value, members, depth)


def _named_tuple(walk: "Walk", value: Any, depth: int) -> Json:
    members = value._asdict() | attributes(value)
    return walk.members({"$class": walk.name(type(value))}, value, members, depth)


def _date(walk: "Walk", value: Any, depth: int) -> Json:
    from . import dates
    if (parts := dates.parts(value)) is None:
        return walk.unsaved(f"a {type(value).__qualname__}")
    return {"$date": type(value).__name__, "parts": walk.elements(parts, depth)}


def _derived(walk: "Walk", value: Any, depth: int) -> Json:
    """The base's own methods are asked, since the class may override any."""
    base = base_of(type(value))
    if base is BaseException:
        copy: Any = list(value.args)
    elif base in (str, int, float):
        copy = getattr(base, f"__{base.__name__}__")(value)
    elif base is collections.defaultdict:
        copy = base(value.default_factory, dict.items(value))
    elif base is collections.deque:
        copy = base(base.__iter__(value), value.maxlen)
    else:
        copy = base(base.items(value) if issubclass(base, dict) else base.__iter__(value))
    return _record(walk, value, depth) | {"$base": walk.copy(copy, depth + 1)}


def _reference(walk: "Walk", value: Any, depth: int) -> Json:
    return {"$type": "reference", "name": walk.name(value)}


def _has_a_name(value: Any) -> bool:
    return hasattr(value, "__qualname__") and (
        references.look_up(references.name_of(value)) is value)


def _function(walk: "Walk", value: types.FunctionType, depth: int) -> Json:
    if _has_a_name(value):
        return _reference(walk, value, depth)
    node: Json = {"$type": "function", "name": value.__qualname__}
    if not walk.options.is_for_hash:  # It names a line, which any edit may move.
        node["code"] = references.name_code(value.__code__, value.__globals__)
    parts = {"cells": dict(zip(value.__code__.co_freevars, value.__closure__ or ())),
             "defaults": value.__defaults__, "named_defaults": value.__kwdefaults__,
             "attributes": vars(value)}
    return walk.members(node, value, {key: part for key, part in parts.items() if part}, depth)


def _cell(walk: "Walk", value: Any, depth: int) -> Json:
    try:
        content = value.cell_contents
    except ValueError:
        return {"$type": "cell"}
    return {"$type": "cell", "value": walk.node(content, depth + 1)}


def _method(walk: "Walk", value: Any, depth: int) -> Json:
    if _has_a_name(value) or isinstance(value.__self__, (types.ModuleType, types.NoneType)):
        return _reference(walk, value, depth)
    if isinstance(value, types.MethodType):
        parts = {"function": value.__func__, "self": value.__self__}
        return walk.members({"$type": "method"}, value, parts, depth)
    if isinstance(value.__self__, type):
        return _reference(walk, value, depth)
    if not may_bind(value.__self__, value.__name__):
        return walk.unsaved(f"the method {value.__qualname__}")
    return {"$type": "method", "name": value.__name__, "self": walk.node(value.__self__, depth + 1)}


def _made_of(name: str, parts: Callable[[Any], list[Any]]) -> Form:
    return lambda walk, value, depth: {"$type": name, "parts": walk.elements(parts(value), depth)}


def _lock(walk: "Walk", value: Any, depth: int) -> Json:
    if repr(value).startswith("<locked"):
        return walk.unsaved("a lock that is taken")
    return {"$type": "Lock" if type(value) is _thread.LockType else "RLock"}


def _reduced(walk: "Walk", value: Any, depth: int) -> Json:
    """By the recipe that the object gives to `copy` and `pickle`."""
    import copyreg
    for stream in ("stderr", "stdout"):
        if value is getattr(sys, stream) or value is getattr(sys, f"__{stream}__"):
            return {"$type": "stream"}
    kind = type(value)
    what = f"a {kind.__module__}.{kind.__qualname__}".replace(" builtins.", " ")
    try:
        if _has_a_name(value):
            return _reference(walk, value, depth)
        reduce = getattr(copyreg, "dispatch_table").get(kind)
        maker, given, *more = reduce(value) if reduce else value.__reduce_ex__(4)
        state, items, pairs = [*more, None, None, None][:3]
        by_new = maker is getattr(copyreg, "__newobj__")
        maker, given = (given[0], given[1:]) if by_new else (maker, given)
        name, is_standard = references.name_of(maker), not is_the_games(maker)
        parts = [list(given), state, list(items or ()), list(pairs or ())]
    except Exception:
        return walk.unsaved(what)
    if not is_a_standard_reducer(name):
        if is_standard:
            return walk.unsaved(what)
        reducers[name] = maker
    return {"$type": "reduced", "by": name, "new": by_new, "parts": walk.elements(parts, depth)}


_FORMS: dict[type, Form] = {
    **dict.fromkeys(SEQUENCES.values(), _sequence), **dict.fromkeys(SETS.values(), _set),
    **dict.fromkeys(MAPPINGS.values(), _mapping), list: _list, dict: _dict, str: _text,
    Start: _start, types.FunctionType: _function, types.CellType: _cell,
    types.MethodType: _method, types.BuiltinMethodType: _method,
    types.MethodDescriptorType: _reference, _thread.LockType: _lock, type(threading.RLock()): _lock,
    functools.partial: _made_of("partial", lambda value: [value.func, value.args, value.keywords]),
    types.MappingProxyType: _made_of("mappingproxy", gc.get_referents),
    weakref.ref: _made_of("weakref", lambda value: [value()])}
