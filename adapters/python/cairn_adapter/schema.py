"""The shape of a state, which changes when its hash changes its meaning."""
import typing
from typing import Any

from .forms import START_CLASS
from .objects import is_the_games
from .start import Start
from .state import digest


def shape_of_type(hint: Any, enclosing: tuple[type, ...] = ()) -> Any:
    if origin := typing.get_origin(hint):
        parts = [shape_of_type(part, enclosing) for part in typing.get_args(hint)]
        return [getattr(origin, "__name__", ""), *parts]
    if not isinstance(hint, type) or hint in enclosing or not is_the_games(hint):
        return getattr(hint, "__name__", "")
    fields = typing.get_type_hints(hint)
    return {START_CLASS if hint is Start else f"{hint.__module__}:{hint.__qualname__}": {
        key: shape_of_type(field, (*enclosing, hint)) for key, field in fields.items()}}


def shape_of_value(saved: Any) -> Any:
    if isinstance(saved, list):
        return sorted({digest(shape_of_value(element)) for element in saved})
    if isinstance(saved, dict):
        return {key: member if key in ("$class", "$type") else shape_of_value(member)
                for key, member in saved.items()}
    return type(saved).__name__
