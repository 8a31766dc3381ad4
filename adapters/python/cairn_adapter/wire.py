"""Python values as the JSON that cairn reads."""
import enum
import functools
import json
import math
import uuid
from collections.abc import Iterable, Mapping
from typing import Any

Json = dict[str, Any]

_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def plain(value: Any) -> Any:
    """A copy made of JSON's types alone, which later changes to the value do not reach."""
    if type(value) in (str, int):
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, (dict, Mapping)):
        return {str(plain(key)): plain(member) for key, member in value.items()}
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=json.dumps)
    if isinstance(value, Iterable):
        return [plain(element) for element in value]
    return plain(attributes(value))


@functools.cache
def _slots_of(kind: type) -> list[str]:
    return [slot for base in kind.__mro__ for slot in vars(base).get("__slots__", ())
            if not slot.startswith("__")]


def attributes(value: object) -> Json:
    kind: type = type(value)
    members = dict(getattr(value, "__dict__", ()))
    for slot in _slots_of(kind):
        if hasattr(value, slot):
            members[slot] = getattr(value, slot)
    return members


def to_line(value: Json) -> bytes:
    """A lone surrogate, which UTF-8 cannot hold, becomes a question mark."""
    return _ENCODER.encode(value).encode(errors="replace") + b"\n"
