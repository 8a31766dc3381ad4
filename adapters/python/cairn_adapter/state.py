"""Saves, loads and hashes a state: a tree of containers and of the game's own objects.

What JSON cannot tell apart is tagged by a key that starts with `$`.
"""
import collections
import enum
import functools
import hashlib
import json
import math
import random
import sys
import typing
import uuid
from collections.abc import Collection
from typing import Any

from .wire import Json, attributes

HASH_SCHEME = "python-blake2b-1"

_COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (tuple, set, frozenset, bytes, bytearray)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (
    dict, collections.Counter, collections.OrderedDict, collections.defaultdict)}
_FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (int, float, str, list, set, dict)}
_SPELLED: dict[str, type] = {"int": int, "float": float, "UUID": uuid.UUID}


def _is_the_games(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    return package == "__main__" or package not in sys.stdlib_module_names


@functools.cache
def _is_a_record(kind: type) -> bool:
    """Its attributes are all that there is to it."""
    return _is_the_games(kind) and not issubclass(
        kind, (enum.Enum, random.Random, list, dict, set, tuple, str, int, float))


@functools.cache
def _class_name(kind: type) -> str:
    if not _is_the_games(kind) and kind is not random.Random or "<locals>" in kind.__qualname__:
        raise TypeError(f"a state cannot hold a {kind.__qualname__}: see `transient` and `save`")
    return f"{kind.__module__}:{kind.__qualname__}"


def _find_class(name: str) -> Any:
    """A log may come from anyone, so this imports nothing and finds only what `save` accepts."""
    module, _, path = name.partition(":")
    kind: Any = functools.reduce(getattr, path.split("."), sys.modules[module])
    _class_name(kind)
    return kind


def save(value: Any, left_out: Collection[str] = (), hidden: Collection[str] = ()) -> Any:
    """`left_out` names members of the value itself, and `hidden` those at any depth."""
    kind: type = type(value)
    if kind is int and -2**63 <= value < 2**64 or kind is str or kind is bool or value is None:
        return value
    if kind is float and math.isfinite(value):
        return value
    if kind is list:
        return [save(element, (), hidden) for element in value]
    if _is_a_record(kind):
        return {"$class": _class_name(kind), **_save_members(attributes(value), left_out, hidden)}
    if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return _save_members(value, left_out, hidden)
    if kind in _MAPPINGS.values():
        return _save_mapping(value, hidden)
    if kind in _COLLECTIONS.values():
        items = save(list(value), (), hidden)
        return {"$type": kind.__name__,
                "items": sorted(items, key=json.dumps) if kind in (set, frozenset) else items}
    if kind is collections.deque:
        return {"$type": "deque", "items": save(list(value), (), hidden), "most": value.maxlen}
    if _SPELLED.get(kind.__name__) is kind:
        return {"$type": kind.__name__, "text": str(value)}
    return {"$class": _class_name(kind), **_save_object(value, left_out, hidden)}


def _save_members(members: Json, left_out: Collection[str], hidden: Collection[str]) -> Json:
    return {key: save(member, (), hidden) for key, member in members.items()
            if key not in left_out and key not in hidden}


def _save_mapping(value: Any, hidden: Collection[str]) -> Json:
    saved = {"$type": type(value).__name__,
             "pairs": [save(list(pair), (), hidden) for pair in value.items()
                       if pair[0] not in hidden]}
    if factory := getattr(value, "default_factory", None):
        if factory not in _FACTORIES.values():
            raise TypeError(f"a state cannot hold a defaultdict of {factory}")
        saved["factory"] = factory.__name__
    return saved


def _save_object(value: Any, left_out: Collection[str], hidden: Collection[str]) -> Any:
    if isinstance(value, enum.Enum):
        return {"$value": save(value.value)}
    if isinstance(value, random.Random):
        return {"$generator": json.dumps(value.getstate())}  # One text, not 625 fields to explore.
    if hasattr(value, "_asdict"):
        return save(value._asdict(), left_out, hidden)
    raise TypeError(f"a state cannot hold {type(value).__name__}, a built-in type's subclass")


def load(saved: Any) -> Any:
    if isinstance(saved, list):
        return [load(element) for element in saved]
    if not isinstance(saved, dict):
        return saved
    members = {key: load(member) for key, member in saved.items()}
    if "$class" in members:
        return _load_object(_find_class(members.pop("$class")), members)
    kind = members.get("$type")
    if kind is None:
        return members
    if kind == "deque":
        return collections.deque(members["items"], members["most"])
    if kind == "defaultdict":
        return collections.defaultdict(_FACTORIES.get(saved.get("factory", "")), members["pairs"])
    if kind in _MAPPINGS:
        return _MAPPINGS[kind](dict(members["pairs"]))
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](members["items"])
    return _SPELLED[kind](members["text"])


def _load_object(kind: Any, members: Json) -> Any:
    if issubclass(kind, enum.Enum):
        return kind(members["$value"])
    if issubclass(kind, random.Random):
        version, words, gauss = json.loads(members["$generator"])
        generator = kind.__new__(kind)
        generator.setstate((version, tuple(words), gauss))
        return generator
    if issubclass(kind, tuple):
        return kind(**members)
    value = object.__new__(kind)
    for key, member in members.items():
        object.__setattr__(value, key, member)
    return value


def digest(saved: Any) -> str:
    return hashlib.blake2b(json.dumps(saved, sort_keys=True).encode(), digest_size=8).hexdigest()


def shape_of_type(hint: Any, enclosing: tuple[type, ...] = ()) -> Any:
    if origin := typing.get_origin(hint):
        parts = [shape_of_type(part, enclosing) for part in typing.get_args(hint)]
        return [getattr(origin, "__name__", ""), *parts]
    if not isinstance(hint, type) or hint in enclosing or not _is_the_games(hint):
        return getattr(hint, "__name__", "")
    fields = typing.get_type_hints(hint)
    return {f"{hint.__module__}:{hint.__qualname__}": {
        key: shape_of_type(field, (*enclosing, hint)) for key, field in fields.items()}}


def shape_of_value(saved: Any) -> Any:
    if isinstance(saved, list):
        return sorted({digest(shape_of_value(element)) for element in saved})
    if isinstance(saved, dict):
        return {key: member if key in ("$class", "$type") else shape_of_value(member)
                for key, member in saved.items()}
    return type(saved).__name__
