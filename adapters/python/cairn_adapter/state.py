"""Saves, loads and hashes a state: a tree of containers and of the game's own objects.

What JSON cannot tell apart is tagged by a key that starts with `$`.
"""
import collections
import enum
import functools
import hashlib
import importlib
import json
import math
import random
import sys
import typing
from collections.abc import Collection, Iterable
from typing import Any

from .objects import Unfit, attributes, is_a_record, is_the_games
from .start import Start
from .wire import Json

HASH_SCHEME = "python-blake2b-1"

_COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (tuple, set, frozenset, bytes, bytearray)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (
    dict, collections.Counter, collections.OrderedDict, collections.defaultdict)}
_FACTORIES: dict[str, Any] = {kind.__name__: kind for kind in (int, float, str, list, set, dict)}
_SPELLED = {"int": "builtins", "float": "builtins", "complex": "builtins", "UUID": "uuid",
            "Decimal": "decimal", "Fraction": "fractions"}
_SORTING = json.JSONEncoder(sort_keys=True, check_circular=False)
_ADVICE = "see `transient` and `save`"


@functools.cache
def _is_a_record(kind: type) -> bool:
    return is_the_games(kind) and is_a_record(kind) and not issubclass(kind, enum.Enum)


@functools.cache
def _class_name(kind: type) -> str:
    if not is_the_games(kind) and kind is not random.Random or "<locals>" in kind.__qualname__:
        raise Unfit(f"a state cannot hold a {kind.__qualname__}: {_ADVICE}")
    return f"{kind.__module__}:{kind.__qualname__}"


def _find_class(name: str) -> Any:
    """A log may come from anyone, so this imports nothing and finds only what `save` accepts."""
    module, _, path = name.partition(":")
    kind: Any = functools.reduce(getattr, path.split("."), sys.modules[module])
    _class_name(kind)
    return kind


def save(value: Any, left_out: Collection[str] = (), hidden: Collection[str] = ()) -> Any:
    """`left_out` names members of the value itself, and `hidden` those at any depth."""
    try:
        return _save(value, left_out, hidden)
    except Unfit as error:
        raise error.within("state") from None


def _save(value: Any, left_out: Collection[str], hidden: Collection[str]) -> Any:
    kind: type = type(value)
    if kind is int and -2**63 <= value < 2**64 or kind is bool or value is None:
        return value
    if kind is str:
        return value if value.isascii() else _save_text(value)
    if kind is float and math.isfinite(value):
        return value
    if kind is list:
        return _save_elements(value, hidden)
    if kind is Start:
        fields = {key: member for key, member in vars(value).items() if key[0] != "_"}
        return {"$class": "cairn_adapter.game:Start", **_save_members(fields, left_out, hidden)}
    if _is_a_record(kind):
        return {"$class": _class_name(kind), **_save_members(attributes(value), left_out, hidden)}
    if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return _save_members(value, left_out, hidden)
    if kind in _MAPPINGS.values():
        return _save_mapping(value, left_out, hidden)
    if kind in _COLLECTIONS.values():
        items = _save_elements(value, hidden)
        return {"$type": kind.__name__,
                "items": sorted(items, key=json.dumps) if kind in (set, frozenset) else items}
    if kind is collections.deque:
        return {"$type": "deque", "items": _save_elements(value, hidden), "most": value.maxlen}
    if _SPELLED.get(kind.__name__) == kind.__module__:
        return {"$type": kind.__name__, "text": str(value)}
    if kind.__module__ in ("datetime", "zoneinfo") and not is_the_games(kind):
        from . import dates
        return {"$date": kind.__name__, "parts": _save_elements(dates.parts(value), hidden)}
    return {"$class": _class_name(kind), **_save_object(value, left_out, hidden)}


def _save_text(text: str) -> Any:
    try:
        text.encode()
    except UnicodeEncodeError:
        return {"$type": "surrogates", "items": list(map(ord, text))}
    return text


def _save_elements(elements: Iterable[Any], hidden: Collection[str]) -> list[Any]:
    saved: list[Any] = []
    for element in elements:
        try:
            saved.append(_save(element, (), hidden))
        except (Unfit, RecursionError) as error:
            raise Unfit.of(error).within(len(saved)) from None
    return saved


def _save_members(members: Json, left_out: Collection[str], hidden: Collection[str]) -> Json:
    saved = {}
    for key, member in members.items():
        if key not in left_out and key not in hidden:
            try:
                saved[key] = _save(member, (), hidden)
            except (Unfit, RecursionError) as error:
                raise Unfit.of(error).within(key) from None
    return saved


def _save_mapping(value: Any, left_out: Collection[str], hidden: Collection[str]) -> Json:
    pairs = []
    for key, member in value.items():
        if key not in left_out and key not in hidden:
            try:
                pairs.append([_save(key, (), hidden), _save(member, (), hidden)])
            except (Unfit, RecursionError) as error:
                raise Unfit.of(error).within(key) from None
    saved = {"$type": type(value).__name__, "pairs": pairs}
    if factory := getattr(value, "default_factory", None):
        if factory not in _FACTORIES.values():
            raise Unfit(f"a state cannot hold a defaultdict of {factory}: {_ADVICE}")
        saved["factory"] = factory.__name__
    return saved


def _save_object(value: Any, left_out: Collection[str], hidden: Collection[str]) -> Json:
    if isinstance(value, enum.Enum):
        return {"$value": _save(value.value, (), ())}
    members = attributes(value)
    if isinstance(value, random.Random):
        members.pop("gauss_next", None)
        members["$generator"] = json.dumps(value.getstate())  # One text, not 625 fields to explore.
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        members = value._asdict() | members
    else:
        raise Unfit(f"a state cannot hold a {type(value).__qualname__}, which keeps more than its "
                    f"attributes: {_ADVICE}")
    return _save_members(members, left_out, hidden)


def load(saved: Any) -> Any:
    if isinstance(saved, list):
        return [load(element) for element in saved]
    if not isinstance(saved, dict):
        return saved
    members = {key: load(member) for key, member in saved.items()}
    if "$class" in members:
        return _load_object(_find_class(members.pop("$class")), members)
    if "$date" in members:
        from . import dates
        return dates.from_parts(members["$date"], members["parts"])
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
    if kind == "surrogates":
        return "".join(map(chr, members["items"]))
    return getattr(importlib.import_module(_SPELLED[kind]), kind)(members["text"])


def _load_object(kind: Any, members: Json) -> Any:
    if issubclass(kind, enum.Enum):
        return kind(members["$value"])
    if issubclass(kind, random.Random):
        version, words, gauss = json.loads(members.pop("$generator"))
        value = kind.__new__(kind)
        value.setstate((version, tuple(words), gauss))
    elif issubclass(kind, tuple):
        value = tuple.__new__(kind, [members.pop(field) for field in getattr(kind, "_fields")])
    else:
        value = object.__new__(kind)
    for key, member in members.items():
        object.__setattr__(value, key, member)
    return value


def digest(saved: Any) -> str:
    return hashlib.blake2b(_SORTING.encode(saved).encode(), digest_size=8).hexdigest()


def shape_of_type(hint: Any, enclosing: tuple[type, ...] = ()) -> Any:
    if origin := typing.get_origin(hint):
        parts = [shape_of_type(part, enclosing) for part in typing.get_args(hint)]
        return [getattr(origin, "__name__", ""), *parts]
    if not isinstance(hint, type) or hint in enclosing or not is_the_games(hint):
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
