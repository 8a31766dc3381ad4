"""Python values as the JSON that cairn reads. None arrives as less than it is."""
import enum
import json
import math
import numbers
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from .objects import Unfit, attributes, is_a_record, is_the_games, needs_its_name

Json = dict[str, Any]

_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False,
                            check_circular=False)


def plain(value: Any, place: str = "value") -> Any:
    """A copy made of JSON's types alone, which later changes to the value do not reach."""
    try:
        return _plain(value)
    except Unfit as error:
        raise error.within(place) from None


def with_text_keys(members: Mapping[Any, Any], place: str) -> Mapping[str, Any]:
    for key in members:
        if type(key) is not str:
            keys = plain(dict.fromkeys(members), place)
            return dict(zip(keys, members.values()))
    return members


def _plain(value: Any) -> Any:
    kind: type = type(value)
    if kind is str or kind is int and -2**63 <= value < 2**64 or kind is bool or value is None:
        return value
    if kind is dict:
        return _members(value)
    if kind is list or kind is tuple:
        return _elements(value)
    if kind is float:
        return value if math.isfinite(value) else str(value)
    if isinstance(value, enum.Enum):
        return _plain(value.value) if value.name is None else value.name
    natural = _natural_form(value)
    if natural is not None:
        return _with_attributes(natural, value) if is_the_games(kind) else natural
    if not is_a_record(kind):
        raise Unfit(f"cairn cannot be sent a {kind.__qualname__}: give numbers or text instead")
    members = _members(attributes(value))
    return {"$class": kind.__name__, **members} if needs_its_name(kind) or not members else members


def _members(value: Mapping[Any, Any]) -> Json:
    members = {}
    for key, member in value.items():
        kind = type(member)
        if type(key) is str and (kind is str or kind is int and 0 <= member < 2**30
                                 or kind is bool):  # For speed.
            members[key] = member
            continue
        try:
            members[key if type(key) is str else str(_plain(key))] = _plain(member)
        except (Unfit, RecursionError) as error:
            raise Unfit.of(error).within(key) from None
    if len(members) < len(value):
        raise Unfit(f"two keys of this {type(value).__qualname__} are the same as text")
    return members


def _elements(value: Iterable[Any]) -> list[Any]:
    elements: list[Any] = []
    for element in value:
        try:
            elements.append(_plain(element))
        except (Unfit, RecursionError) as error:
            raise Unfit.of(error).within(len(elements)) from None
    return elements


def _natural_form(value: Any) -> Any:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, numbers.Number):
        return _number(value)
    if "uuid" in sys.modules and isinstance(value, sys.modules["uuid"].UUID):
        return str(value)
    if isinstance(value, Mapping):
        return _members(value)
    if isinstance(value, (set, frozenset)):
        return sorted(_elements(value), key=json.dumps)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return _elements(value)
    import datetime  # Most games need not pay for this import.
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    return str(value) if isinstance(value, datetime.timedelta) else None


def _number(value: Any) -> Any:
    """A number if JSON holds it exactly, and otherwise text. Equal numbers look alike."""
    import decimal
    if isinstance(value, numbers.Rational):
        above, below = int(value.numerator), int(value.denominator)
        if below != 1:
            return f"{above}/{below}"
        return above if -2**63 <= above < 2**64 else str(above)
    if isinstance(value, decimal.Decimal):
        if not value.is_finite():
            return str(value)
        if -2**63 <= value < 2**64 and value == int(value):
            return int(value)
        if decimal.Decimal(repr(float(value))) == value:
            return float(value)
        return str(value.normalize(decimal.Context(prec=len(value.as_tuple().digits))))
    return _plain(float(value)) if isinstance(value, numbers.Real) else str(value)


def _with_attributes(natural: Any, value: object) -> Any:
    """An object that acts as a list or a number may hold more than that shows."""
    members = _members({key: member for key, member in attributes(value).items()
                        if not key.endswith("__")})
    values, pairs = list(members.values()), list(map(list, members.items()))
    shows_all = not members or natural in (members, values, pairs) or values == [natural]
    return natural if shows_all else {"$value": natural, **members}


def to_line(value: Json) -> bytes:
    """A lone surrogate, which UTF-8 cannot hold, is spelled out as its escape."""
    text = _ENCODER.encode(value) + "\n"
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", lambda lone: rf"\\u{ord(lone[0]):x}", text).encode()
