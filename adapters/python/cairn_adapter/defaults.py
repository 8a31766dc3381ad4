"""Finds the entries of a defaultdict that merely reading it would have made."""
import collections
import enum
import functools
import types
from collections.abc import Iterable
from typing import Any

from .objects import attributes, is_a_record
from .places import COUNTER
from .references import codes_within

_SCALARS = (bool, int, float, str, types.NoneType, enum.Enum)
_HARMLESS = ("bool", "int", "float", "str", "list", "tuple", "set", "dict", "Counter", "deque",
             "defaultdict", "OrderedDict", "Decimal", "Fraction", "collections", "decimal")


def telling_items(mapping: "collections.defaultdict[Any, Any]") -> Iterable[tuple[Any, Any]]:
    factory = mapping.default_factory
    if factory is None or not _is_pure(factory):
        return mapping.items()
    try:
        default = factory()
    except Exception:
        return mapping.items()
    return [(key, member) for key, member in mapping.items() if not _is_like(member, default, 8)]


def _is_like(value: Any, default: Any, depth: int) -> bool:
    kind: type = type(default)
    if type(value) is not kind or depth == 0:
        return False
    if isinstance(value, collections.defaultdict):
        inner = value.default_factory
        return not default and (not value or inner is not None and _is_pure(inner) and all(
            _is_like(member, inner(), depth - 1) for member in value.values()))
    if is_a_record(kind) and not isinstance(default, enum.Enum):
        value, default = attributes(value), attributes(default)
        return value.keys() == default.keys() and all(
            _is_like(value[key], default[key], depth - 1) for key in default)
    return bool(value == default)


def _is_pure(factory: Any) -> bool:
    """Whether a call of it surely changes nothing, as drawing an id or a number would."""
    if _is_harmless(factory):
        return True
    if isinstance(factory, functools.partial):
        return all(map(_is_harmless, (factory.func, *factory.args, *factory.keywords.values())))
    if type(factory) is type and is_a_record(factory) and (
            getattr(factory, "__new__") is object.__new__):
        factory = getattr(factory, "__init__")
    if not isinstance(factory, types.FunctionType):
        return False
    names = _globals_read(factory.__code__)
    return names is not None and all(
        _is_harmless(factory.__globals__[name]) if name in factory.__globals__
        else name in _HARMLESS for name in names) and all(
        _is_harmless(cell.cell_contents) for cell in factory.__closure__ or ())


def _is_harmless(value: object) -> bool:
    if isinstance(value, types.ModuleType):
        return value.__name__ in _HARMLESS
    if isinstance(value, type):
        return value.__name__ in _HARMLESS and value.__module__ in (
            "builtins", "collections", "decimal", "fractions")
    return isinstance(value, _SCALARS) or type(value).__module__ == "dataclasses"


@functools.cache
def _globals_read(code: types.CodeType) -> set[str] | None:
    """None if it does more with its surroundings than to read them."""
    import dis
    steps = [step for each in codes_within(code) for step in dis.get_instructions(each)]
    if any(step.opname in ("STORE_GLOBAL", "STORE_DEREF", "IMPORT_NAME")
           or step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval not in _HARMLESS
           for step in steps):
        return None
    return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"} - {COUNTER}
