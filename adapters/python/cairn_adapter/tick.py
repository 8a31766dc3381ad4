"""What the rules tell cairn while they play a tick."""
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from .wire import Json, plain

Goods = Mapping[str, Any]
Holdings = Mapping[str, Iterable[Goods]]


def goods(kind: str, count: int = 1, **more: Any) -> Goods:
    """`more` may hold `id`, `rolls` and `unique`, and keys that are not checked, such as `name`."""
    return {"kind": kind, "count": count, **more}


def present(listed: Iterable[Goods]) -> list[Json]:
    return [plain(each) for each in listed if each.get("count") != 0]


class Rejected(Exception):
    """Raised by a verb to refuse its action, for the reason given."""


class Tick:
    def __init__(self) -> None:
        self.events: list[Json] = []
        self.ledger: list[Json] = []
        self.broken: list[Json] = []
        self.reached: list[str] = []
        self.measures: dict[str, float] = {}

    def reject(self, reason: str) -> NoReturn:
        raise Rejected(reason)

    def need(self, condition: object, reason: str) -> None:
        if not condition:
            raise Rejected(reason)

    def emit(self, event: str, /, **fields: Any) -> None:
        self.events.append({"event": event, **plain(fields)})

    def enter(self, *, made: Iterable[Goods] = (), spent: Iterable[Goods] = (),
              source: str | None = None, table: str | None = None, for_: str | None = None,
              renews: bool = False, varies: bool = False) -> None:
        """One entry of the ledger: a drop if it has a source, or else an exchange or a gift."""
        origin = {"source": source, "table": table, "for": for_, "renews": renews, "varies": varies}
        self.ledger.append({"made": present(made), "spent": present(spent),
                            **{key: value for key, value in origin.items() if value}})

    def made(self, *made: Goods, **origin: Any) -> None:
        self.enter(made=made, **origin)

    def spent(self, *spent: Goods, **origin: Any) -> None:
        self.enter(spent=spent, **origin)

    def always(self, condition: object, name: str, detail: str = "") -> None:
        if not condition:
            self.broken.append({"property": name, "detail": detail})

    def sometimes(self, condition: object, name: str) -> None:
        if condition:
            self.reached.append(name)

    def progress(self, name: str, value: float) -> None:
        self.measures[name] = plain(value)
