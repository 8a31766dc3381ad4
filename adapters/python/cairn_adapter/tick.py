"""What the rules tell cairn while they play a tick."""
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from .wire import Json, plain

Goods = Mapping[str, Any]
Holdings = Mapping[str, Iterable[Goods]]

TICKET_PLACE = "$action"
"""It matters only within the action's own step, so saves and hashes leave it out."""


def goods(kind: str, count: int = 1, contents: Iterable[Goods] | None = None,
          limit: int | None = None, **more: Any) -> Goods:
    """Each one of the stack holds `contents`, and the stack's count may not pass `limit`.

    `more` may hold `id`, `rolls`, `unique`, `name` and `rarity`, and keys that are not checked.
    """
    if contents is not None:
        more["contents"] = list(contents)
    if limit is not None:
        more["limit"] = limit
    return {"kind": kind, "count": count, **more}


def present(listed: Iterable[Goods], place: str) -> list[Json]:
    copies: list[Json] = []
    for each in listed:
        if (count := each.get("count")) != 0:
            is_bare = (len(each) == 2 and type(count) is int and 0 < count < 2**63
                       and type(each.get("kind")) is str)  # Most are, and need no walk.
            copies.append(dict(each) if is_bare else plain(dict(each), f"{place}[{len(copies)}]"))
    return copies


class Rejected(Exception):
    """Raised by a verb to refuse its action, for the reason given."""


class Report:
    """What the rules have told so far in the step that is in play."""

    def __init__(self, step: int = 0) -> None:
        self.step = step
        self.told: Json = {"events": []}
        self.ticketed: dict[str, Tick] = {}

    def add(self, key: str, value: object) -> None:
        self.told.setdefault(key, []).append(value)

    def take(self) -> Json:
        told, self.told = self.told, {"events": []}
        self.ticketed.clear()
        return told


class Tick:
    """Each action has one of its own. What it tells belongs to the step that is then in play."""

    index = 0
    rejected = False
    _exchange: Json | None = None
    _exchange_step = 0
    _withholds = False

    def __init__(self, report: Report | None = None, action: Json | None = None) -> None:
        self._report = report = report or Report()
        self.step = report.step
        self.action = action
        self.ended = False
        self._entries: list[Json] = []

    @property
    def events(self) -> list[Json]:
        events: list[Json] = self._report.told["events"]
        return events

    @property
    def ledger(self) -> list[Json]:
        ledger: list[Json] = self._report.told.setdefault("ledger", [])
        return ledger

    def reject(self, reason: str) -> NoReturn:
        raise Rejected(reason)

    def need(self, condition: object, reason: str) -> None:
        if not condition:
            raise Rejected(reason)

    def ticket(self) -> Json:
        """Plain data that stands for this action, for `reject_queued`."""
        if self.action is None:
            raise ValueError("only a verb's tick has a ticket")
        place = f"{self.step}.{self.index}"
        self._report.ticketed[place] = self
        return {"player": self.action["player"], "do": self.action["do"], TICKET_PLACE: place}

    def reject_queued(self, ticket: Mapping[str, Any], reason: str) -> None:
        """Rejects the action that took the ticket, in its own tick or a later one."""
        if owner := self._report.ticketed.get(ticket.get(TICKET_PLACE, "")):
            owner.tell_rejection(reason)
        else:
            self._tell_late_rejection(ticket, reason)

    def emit(self, event: str, /, **fields: Any) -> None:
        self.events.append({"event": event, **plain(fields, event)})

    def enter(self, *, made: Iterable[Goods] = (), spent: Iterable[Goods] = (),
              source: str | None = None, table: str | None = None, for_: str | None = None,
              renews: bool = False, varies: bool = False) -> None:
        """One entry of the ledger: a drop if it has a source, or else an exchange or a gift."""
        entry: Json = {"made": present(made, "made") if made else [],
                       "spent": present(spent, "spent") if spent else []}
        if source or table or for_ or renews or varies:
            origin = {"source": source, "table": table, "for": for_, "renews": renews,
                      "varies": varies}
            entry |= plain({key: value for key, value in origin.items() if value}, "entry")
        self._entries.append(entry)
        if not self._withholds:
            self.ledger.append(entry)

    def made(self, *made: Goods, **origin: Any) -> None:
        """Without a source or a table, it joins the action's other such calls in one entry."""
        self.enter(made=made, **origin)
        self._join_exchange()

    def spent(self, *spent: Goods, **origin: Any) -> None:
        """Without a source or a table, it joins the action's other such calls in one entry."""
        self.enter(spent=spent, **origin)
        self._join_exchange()

    def always(self, condition: object, name: str, detail: str = "") -> None:
        if not condition:
            self._report.add("broken", {"property": name, "detail": detail})
        elif name not in self._report.told.get("held", ()):
            self._report.add("held", name)

    def sometimes(self, condition: object, name: str) -> None:
        if condition:
            self._report.add("reached", name)

    def progress(self, name: str, value: float) -> None:
        self._report.told.setdefault("progress", {})[name] = plain(value, name)

    def tell_rejection(self, reason: str) -> None:
        if self.rejected:
            return
        self.rejected = True
        if self.step == self._report.step:
            self.events.append({"event": "reject", "index": self.index, "reason": plain(reason)})
        elif self.action:
            self._tell_late_rejection(self.action, reason)

    def withhold_entries(self) -> None:
        """Takes back those of this step, and keeps them and all later ones until `end`."""
        if not self._withholds:
            self._withholds = True
            own, told = set(map(id, self._entries)), self.ledger
            self._entries = [entry for entry in told if id(entry) in own]
            told[:] = [entry for entry in told if id(entry) not in own]
            if self._exchange_step != self._report.step:
                self._exchange = None

    def end(self) -> None:
        self.ended = True
        if self._withholds:
            self._withholds = False
            self.ledger.extend(self._entries)

    def _tell_late_rejection(self, action: Mapping[str, Any], reason: str) -> None:
        self.events.append({"event": "reject", "later": True, "player": action["player"],
                            "do": action["do"], "reason": plain(reason)})

    def _join_exchange(self) -> None:
        entry, exchange, step = self._entries[-1], self._exchange, self._report.step
        if self.action is None or self.ended or "source" in entry or "table" in entry:
            return
        if exchange is None or self._exchange_step != step and not self._withholds:
            self._exchange, self._exchange_step = entry, step
            return
        exchange.update(self._entries.pop(), made=exchange["made"] + entry["made"],
                        spent=exchange["spent"] + entry["spent"])
        if not self._withholds:
            self.ledger.pop()
