"""One live run in the text form, for `cairn import - --out DIR`."""
import os
from collections.abc import Sequence

from .output import MOST_BYTES
from .recorder import Recorder
from .start import Start
from .wire import Json, plain, to_line

BUILD = "cairn-python 1.0"

_PART_CHARACTERS = 1000  # Each takes at most four bytes, escaped or not.


class Recording:
    """Its lines are numbered, and one closes each tick, so that the reader sees any loss."""

    def __init__(self, recorder: Recorder, declaration: Json, start: Start,
                 holdings: Json | None) -> None:
        self.id = os.urandom(8).hex()
        self._recorder = recorder
        self._stored_events = declaration["loot_events"]
        self._ticks = self._lines = 0
        self._open = True
        header = {"cairn": 1, "run": self.id, "build": BUILD, **declaration, "rules": start.rules,
                  "seed": str(start.seed), **plain({"setup": start.setup, "pack": start.pack})}
        if holdings is not None:
            header["holdings"] = holdings
        self._open = self._send([{**header, "line": 1}])

    def before_tick(self, actions: Sequence[Json | None]) -> None:
        if not self._send([{**plain(action), "tick": self._ticks} for action in actions if action]):
            self.stop("salvaged")

    def after_tick(self, actions: Sequence[Json | None], results: Json) -> None:
        lines = []
        for event in results["events"]:
            if event["event"] == "reject" and "index" in event and actions[event["index"]]:
                index = event["index"] - actions[:event["index"]].count(None)
                lines.append({"event": "reject", "index": index})
            elif event["event"] in self._stored_events:
                lines.append(event)
        if "holdings_changed" in results:
            lines.append({"holdings_changed": results["holdings_changed"]})
        lines.append({"line": self._lines + len(lines) + 1})
        self._end_tick(lines)

    def break_off(self, reason: str) -> None:
        """Ends the run in the middle of a tick."""
        self._end_tick([{"unanswered": True}])
        self.stop(reason)

    def stop(self, reason: str) -> None:
        if self._open:
            self._open = False
            line = {"stop": reason, "tick": self._ticks, "line": self._lines + 1}
            if not self._recorder.offer([self._parts(line)], past_limit=True):
                self._recorder.drop(1)

    def _end_tick(self, lines: list[Json]) -> None:
        self._send([{**line, "tick": self._ticks} for line in lines], past_limit=True)
        self._ticks += 1

    def _send(self, lines: list[Json], past_limit: bool = False) -> bool:
        if self._open and self._recorder.offer(list(map(self._parts, lines)), past_limit):
            self._lines += len(lines)
            return True
        self._recorder.drop(len(lines))
        return False

    def _parts(self, members: Json) -> list[bytes]:
        line = to_line({"cairn_run": self.id, **members})
        if len(line) < MOST_BYTES:
            return [line]
        text = line.decode()
        return [to_line({"cairn_run": self.id, "part": text[at:at + _PART_CHARACTERS]})
                for at in range(0, len(text), _PART_CHARACTERS)]
