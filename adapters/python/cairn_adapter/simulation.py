"""Puts the run's clock in the place of the standard library's."""
import asyncio
import contextvars
import datetime
import functools
import queue  # noqa: F401 (It must take the real clock for its timeouts.)
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import references
from .clock import SECOND, Clock, Timer
from .event_loop import EventLoop
from .life import Life

_EPOCH_NS = 1_893_456_000 * SECOND  # 2030-01-01T00:00:00Z
_REAL_DATETIME = datetime.datetime


def _clock() -> Clock:
    assert Life.current.clock
    return Life.current.clock


def _now() -> float:
    return (_EPOCH_NS + _clock().now_ns) / SECOND


class _AnyDatetime(type):
    def __instancecheck__(cls, value: object) -> bool:
        return type.__instancecheck__(_REAL_DATETIME if cls is _Datetime else cls, value)


class _Datetime(datetime.datetime, metaclass=_AnyDatetime):
    __slots__ = ()

    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Any:
        return cls.fromtimestamp(_now(), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


class ThreadTimer:
    """Stands for `threading.Timer`, and needs no thread."""

    daemon = False
    _timer: Timer | None = None

    def __init__(self, interval: float, function: Callable[..., object],
                 args: Iterable[Any] | None = None, kwargs: Mapping[str, Any] | None = None
                 ) -> None:
        self.interval, self.function = interval, function
        self.args, self.kwargs = tuple(args or ()), dict(kwargs or {})

    def start(self) -> None:
        self._timer = _clock().call_later(self.interval, self._fire, (), contextvars.Context())

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def is_alive(self) -> bool:
        return self._timer is not None and not self._timer.cancelled()

    def _fire(self) -> None:
        self.cancel()
        self.function(*self.args, **self.kwargs)


class _Policy(asyncio.DefaultEventLoopPolicy):
    def new_event_loop(self) -> asyncio.AbstractEventLoop:
        return EventLoop()


def _replace(module: Any, name: str, function: Callable[..., object]) -> None:
    """It takes the name too, by which a state that holds it is saved."""
    setattr(module, name, functools.wraps(getattr(module, name))(function))


def _of_now(real: Callable[[float], object]) -> Callable[..., object]:
    return lambda seconds=None: real(_now() if seconds is None else seconds)


def _replace_clocks() -> None:
    strftime = time.strftime
    _replace(time, "time", lambda: _now())
    _replace(time, "time_ns", lambda: _EPOCH_NS + _clock().now_ns)
    for name in ("monotonic", "perf_counter"):
        _replace(time, name, lambda: _clock().now_ns / SECOND)
        _replace(time, f"{name}_ns", lambda: _clock().now_ns)
    for name in ("gmtime", "localtime", "ctime"):
        _replace(time, name, _of_now(getattr(time, name)))
    _replace(time, "strftime", lambda form, at=None: strftime(form, at or time.localtime()))
    _replace(time, "sleep", lambda seconds: _clock().sleep(seconds))
    _replace(uuid, "uuid4", lambda: uuid.UUID(bytes=_clock().new_id(), version=4))
    _Datetime.__module__ = _Datetime.__name__ = _Datetime.__qualname__ = "datetime"
    setattr(datetime, "datetime", _Datetime)
    setattr(threading, "Timer", ThreadTimer)
    references.remember(references.name_of(ThreadTimer._fire), ThreadTimer._fire)
    asyncio.set_event_loop_policy(_Policy())


def begin(tick_seconds: float) -> None:
    if not 1 / SECOND <= tick_seconds <= 10**6:
        raise ValueError(f"tick_seconds is {tick_seconds!r}, and must be from 1e-9 to 1e6")
    if Life.new_clock is None:
        _replace_clocks()
    Life.new_clock = functools.partial(Clock, round(tick_seconds * SECOND))
    Life.current = Life()
    _clock().seed(0, 0)
