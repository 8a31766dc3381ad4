"""Dates, times and their zones as the parts from which they are made again."""
import datetime
import zoneinfo
from typing import Any

_DAY = ("year", "month", "day")
_TIME = ("hour", "minute", "second", "microsecond", "tzinfo", "fold")
_FIELDS = {"date": _DAY, "time": _TIME, "datetime": _DAY + _TIME,
           "timedelta": ("days", "seconds", "microseconds"), "ZoneInfo": ("key",)}


def parts(value: Any) -> list[Any] | None:
    if type(value) is datetime.timezone:
        return list(getattr(value, "__getinitargs__")())
    fields = _FIELDS.get(type(value).__name__)
    return [getattr(value, field) for field in fields] if fields else None


def from_parts(name: str, given: list[Any]) -> Any:
    if name == "timezone":
        return datetime.timezone(*given)
    named = dict(zip(_FIELDS[name], given))
    return getattr(zoneinfo if name == "ZoneInfo" else datetime, name)(**named)
