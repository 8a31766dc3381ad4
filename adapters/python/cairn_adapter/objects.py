"""Looks into a game's own objects, and names the place of a value that cannot be taken."""
import functools
import sys
import types
from typing import Any

from .places import is_the_games_file

_IMMUTABLE_TYPE = 1 << 8  # The flag of a class that is written in C.
_MOST_STEPS = 12


class Unfit(TypeError):
    """It gathers its path on the way out, so that values that fit pay nothing for one."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self._cause = cause
        self._path: list[str] = []

    @staticmethod
    def of(error: Exception) -> "Unfit":
        if isinstance(error, Unfit):
            return error
        return Unfit("this value holds itself, or is nested too deeply")

    def within(self, key: object) -> "Unfit":
        self._path.insert(0, f".{key}" if isinstance(key, str) else f"[{key!r}]")
        return self.with_traceback(None)

    def __str__(self) -> str:
        path = "".join(self._path[:_MOST_STEPS]) + "..." * (len(self._path) > _MOST_STEPS)
        return f"{path.removeprefix('.')}: {self._cause}" if path else self._cause


def is_the_games(kind: type) -> bool:
    """Anything but the standard library's, whose names a game's own modules may have too."""
    package = kind.__module__.partition(".")[0]
    if package == "__main__" or package not in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    return file is not None and is_the_games_file(file)


@functools.cache
def is_a_record(kind: type) -> bool:
    """Its attributes are all that there is to it, since no base keeps anything in C."""
    return kind is not object and not any(
        base.__flags__ & _IMMUTABLE_TYPE
        or isinstance(vars(base).get("__new__"), types.BuiltinFunctionType)
        for base in kind.__mro__ if base not in (object, types.SimpleNamespace)
        and base.__module__ != "typing")


@functools.cache
def needs_its_name(kind: type) -> bool:
    """Its attributes may not tell it from a relative, or from a twin in its module."""
    package = kind.__module__.partition(".")[0]
    if any(base.__module__.partition(".")[0] == package for base in kind.__mro__[1:]):
        return True
    fields = _declared_fields(kind)
    return bool(fields) and any(
        isinstance(other, type) and other is not kind and not issubclass(other, kind)
        and _declared_fields(other) == fields
        for other in list(getattr(sys.modules.get(kind.__module__), "__dict__", {}).values()))


def _declared_fields(kind: type) -> set[str]:
    code = getattr(getattr(kind, "__init__"), "__code__", None)
    return set(code.co_varnames[1:code.co_argcount + code.co_kwonlyargcount]) if code else set()


@functools.cache
def _slots_of(kind: type) -> list[str]:
    return [name for base in kind.__mro__ if "__slots__" in vars(base)
            for name, member in vars(base).items()
            if isinstance(member, types.MemberDescriptorType)]


def has_slots(kind: type) -> bool:
    return bool(_slots_of(kind))


def attributes(value: object) -> dict[str, Any]:
    kind: type = type(value)
    members = dict(getattr(value, "__dict__", ()))
    for slot in _slots_of(kind):
        if hasattr(value, slot):
            members[slot] = getattr(value, slot)
    return members


def set_attributes(value: object, members: dict[str, Any]) -> None:
    """As they were stored, past any property or `__setattr__`."""
    kind: type = type(value)
    slots = _slots_of(kind)
    for key in slots:
        if key in members:
            object.__setattr__(value, key, members[key])
    if others := {key: members[key] for key in members if key not in slots} if slots else members:
        vars(value).update(others)
