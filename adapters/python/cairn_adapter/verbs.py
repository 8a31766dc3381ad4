"""Verbs and their arguments."""
import inspect
import math
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .wire import Json, plain

Action = Mapping[str, Any]
"""`player`, the verb in `do`, and the arguments by name."""

_TYPES = {"integer": (int,), "real": (int, float), "name": (str,), "id": (int, str)}
_DEFAULTS = {"integer": 0, "real": 0.0, "name": ""}


@dataclass(frozen=True)
class Argument:
    kind: str
    worth_trying: Json = field(default_factory=dict)

    def fits(self, value: object) -> bool:
        if value is None or self.kind == "json":
            return True
        if isinstance(value, int) and not -2**63 <= value < 2**63:
            return False
        return type(value) in _TYPES[self.kind] and (
            type(value) is not float or math.isfinite(value))

    def read(self, value: Any) -> Any:
        if value is None:
            return _DEFAULTS.get(self.kind)
        return float(value) if self.kind == "real" else value


def is_a_player(number: object) -> bool:
    return type(number) is int and 0 <= number < 2**32


def integer(low: int, high: int) -> Argument:
    return Argument("integer", {"min": low, "max": high})


def real(low: float, high: float) -> Argument:
    return Argument("real", {"min": low, "max": high})


def name(choices: Iterable[str]) -> Argument:
    return Argument("name", {"choices": list(choices)})


def payload(*examples: Any) -> Argument:
    return Argument("json", {"choices": plain(examples)} if examples else {})


def identifier(field: str = "id") -> Argument:
    return Argument("id", {"field": field})


def _argument_for(hint: Any) -> Argument:
    if typing.get_origin(hint) is Literal and all(type(v) is str for v in typing.get_args(hint)):
        return name(typing.get_args(hint))
    return Argument({int: "integer", float: "real", str: "name"}.get(hint, "json"))


def arguments_of(function: Callable[..., object]) -> dict[str, Argument]:
    """Those after the state, the tick and the player, by their annotations."""
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())[3:]
    return {each.name: _argument_for(each.annotation) for each in parameters
            if each.kind is not each.VAR_KEYWORD}


@dataclass(frozen=True)
class Verb:
    name: str
    arguments: dict[str, Argument]
    function: Callable[..., object] | None
    atomic: bool = False

    def declaration(self) -> Json:
        arguments = [{"name": key, "kind": each.kind, **each.worth_trying}
                     for key, each in self.arguments.items()]
        return {"name": self.name, "args": arguments, **({"atomic": True} if self.atomic else {})}

    def read(self, action: Action) -> Json | None:
        """The action with just the declared arguments, or None if no log could hold it."""
        player = action.get("player")
        if not is_a_player(player):
            return None
        read = {"player": player, "do": self.name}
        for key, each in self.arguments.items():
            if not each.fits(value := action.get(key)):
                return None
            read[key] = each.read(value)
        return read
