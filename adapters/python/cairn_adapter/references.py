"""Names what a saved state refers to: classes, functions, and objects that modules hold.

A state may come from anyone. So a name finds only the game's own code, harmless types, and what a
state in this process has had. Nothing is imported.
"""
import collections
import enum
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from .objects import attributes, is_the_games
from .places import is_the_games_file

_MOST_GLOBALS = 50_000
_SCALARS = (int, str, float, bool, types.NoneType)
_PLAIN_TYPES = {
    *(f"builtins:{kind.__name__}"
      for kind in (bool, bytes, dict, float, frozenset, int, list, object, set, str, tuple)),
    *(f"collections:{name}" for name in ("Counter", "OrderedDict", "defaultdict", "deque")),
    "decimal:Decimal", "fractions:Fraction"}

_known: dict[str, Any] = {}
_in_their_modules: set[str] = set()
_codes: dict[str, list[tuple[types.CodeType, dict[str, Any]]]] = {}

global_names: dict[int, str] = {}
"""By id, for what the game's modules held before its first start."""

globals_by_name: dict[str, Any] = {}
globals_in_states: set[str] = set()


class Unknown(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(f"the state names {name}, which no state in this process has had")


def name_of(thing: Any) -> str:
    if isinstance(thing, type):
        return f"{thing.__module__}:{thing.__qualname__}"
    if isinstance(thing, types.ModuleType):
        return f"{thing.__name__}:"
    owner = getattr(thing, "__self__", None)
    if owner is not None and not isinstance(owner, (type, types.ModuleType)):
        return f"{type(owner).__module__}:{thing.__name__}"  # Such as `random.choice`.
    return f"{getattr(thing, '__module__', None) or 'builtins'}:{thing.__qualname__}"


def look_up(name: str) -> Any:
    module, _, path = name.partition(":")
    found: Any = sys.modules.get(module)
    for part in filter(None, path.split(".")):
        found = getattr(found, "__dict__", {}).get(part)
    return found.__func__ if isinstance(found, (staticmethod, classmethod)) else found


def remember(name: str, thing: object) -> None:
    _known[name] = thing
    (_in_their_modules.add if look_up(name) is thing else _in_their_modules.discard)(name)


def _recall(name: str) -> Any:
    """A start may import a module anew, to reset it. The state then refers to the new one."""
    found = look_up(name) if name in _in_their_modules else None
    return _known.get(name) if found is None else found


def find(name: str) -> Any:
    if name in _known:
        return _recall(name)
    found = look_up(name)
    is_code = isinstance(found, (type, types.FunctionType)) and name_of(found) == name
    if is_code and (name in _PLAIN_TYPES or _is_a_games_module(sys.modules[found.__module__])):
        return found
    raise Unknown(name)


def find_class(name: str) -> Any:
    """For making an object with no call of its code. The caller judges whether it may be made."""
    found = _recall(name) or look_up(name)
    if not isinstance(found, type):
        raise Unknown(name)
    return found


def name_code(code: types.CodeType, namespace: dict[str, Any]) -> str:
    place = f"{namespace.get('__name__')}:{code.co_name}:{code.co_firstlineno}"
    known = _codes.setdefault(place, [])
    for number, (each, its_namespace) in enumerate(known):
        if each is code and its_namespace is namespace:
            return f"{place}#{number}"
    known.append((code, namespace))
    return f"{place}#{len(known) - 1}"


def find_code(name: str) -> tuple[types.CodeType, dict[str, Any]]:
    place, _, number = name.rpartition("#")
    try:
        return _codes[place][int(number)]
    except LookupError:
        raise Unknown(name) from None


def code_mentions(name: str) -> bool:
    return any(name in code.co_names for known in _codes.values() for code, _ in known)


def _is_a_games_module(module: object) -> bool:
    members = getattr(module, "__dict__", {})
    file = members.get("__file__")
    return members.get("__name__") == "__main__" or type(file) is str and is_the_games_file(file)


def games_modules() -> list[types.ModuleType]:
    return [module for _, module in sorted(sys.modules.items())
            if isinstance(module, types.ModuleType) and _is_a_games_module(module)]


def note_globals(modules: Iterable[types.ModuleType]) -> None:
    """So that a state which holds `SWORD` or `ITEMS["axe"]` holds that very object after a load."""
    queue = collections.deque(
        (f"{module.__name__}:{key}", member) for module in modules
        for key, member in vars(module).items() if not key.startswith("__"))
    while queue and len(global_names) < _MOST_GLOBALS:
        name, value = queue.popleft()
        if id(value) in global_names or (parts := _parts(value)) is None:
            continue
        global_names[id(value)], globals_by_name[name] = name, value
        queue.extend((name + step, part) for step, part in parts
                     if type(part) not in _SCALARS)


def _parts(value: Any) -> Iterable[tuple[str, Any]] | None:
    """Only those whose names are the same in every process. None for what is not the game's."""
    kind: type = type(value)
    if issubclass(kind, types.FunctionType):
        return _parts_of_function(value) if is_the_games_file(value.__code__.co_filename) else None
    if kind in (staticmethod, classmethod, property):
        return [("", value.fget if kind is property else value.__func__)]
    if issubclass(kind, (list, tuple)):
        return ((f"[{place}]", part) for place, part in enumerate(value))
    if issubclass(kind, dict):
        return ((f"[{key!r}]", part) for key, part in dict.items(value)
                if isinstance(key, (str, int, enum.Enum)))
    owner = value if issubclass(kind, type) else kind
    if _is_a_games_module(sys.modules.get(owner.__module__)) and is_the_games(owner):
        members = vars(value) if owner is value else attributes(value)
        return ((f".{key}", part) for key, part in members.items()
                if not key.startswith("__") or callable(part))
    return () if kind in (object, set, types.SimpleNamespace) else None


def _parts_of_function(function: types.FunctionType) -> list[tuple[str, Any]]:
    for code in codes_within(function.__code__):
        name_code(code, function.__globals__)
    return [(".__wrapped__", vars(function).get("__wrapped__"))]


def codes_within(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_within(constant)
