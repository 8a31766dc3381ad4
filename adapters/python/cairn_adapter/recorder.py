"""Records live runs in the text form, for `cairn import - --out DIR`."""
import atexit
import collections
import contextlib
import os
import secrets
import select
import sys
import threading
from collections.abc import Sequence

from .game import Start
from .wire import Json, plain, to_line

BUILD = "cairn-python 1.0"


class Recorder:
    """One output for any number of runs and threads. A thread of its own does the writing."""

    def __init__(self, descriptor: int = 1, backlog_bytes: int = 16 << 20) -> None:
        self.dropped_lines = 0
        self._descriptor, self._room = descriptor, backlog_bytes
        self._backlog: collections.deque[tuple[bytes, int]] = collections.deque()
        self._changed = threading.Condition()
        self._open = True
        threading.Thread(target=self._write_backlog, daemon=True).start()
        atexit.register(self.close)

    def close(self, timeout_seconds: float = 5) -> None:
        """Waits for the backlog, and says on standard error how many lines were dropped."""
        atexit.unregister(self.close)
        with self._changed:
            self._changed.wait_for(lambda: not self._backlog, timeout_seconds)
            self._give_up()
        if self.dropped_lines:
            with contextlib.suppress(OSError):
                print(f"cairn: the recorder dropped {self.dropped_lines} lines", file=sys.stderr)

    def offer(self, lines: Sequence[bytes], past_limit: bool = False) -> bool:
        # The first newline ends any line that the game has left half written.
        chunk = b"".join([b"\n", *lines])
        with self._changed:
            if not self._open or len(chunk) > self._room and not past_limit:
                return False
            self._room -= len(chunk)
            self._backlog.append((chunk, len(lines)))
            self._changed.notify_all()
        return True

    def drop(self, lines: int) -> None:
        with self._changed:
            self.dropped_lines += lines

    def _give_up(self) -> None:
        with self._changed:
            self._open = False
            self.dropped_lines += sum(lines for _, lines in self._backlog)
            self._backlog.clear()
            self._changed.notify_all()

    def _write_backlog(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._backlog or not self._open)
                if not self._open:
                    return
                chunk, _ = self._backlog[0]
            try:
                self._write(chunk)
            except OSError:
                return self._give_up()
            with self._changed:
                if self._open:
                    self._backlog.popleft()
                self._room += len(chunk)
                self._changed.notify_all()

    def _write(self, chunk: bytes) -> None:
        while chunk:
            try:
                chunk = chunk[os.write(self._descriptor, chunk):]
            except BlockingIOError:
                select.select([], [self._descriptor], [])


class Recording:
    """One run's lines. A tick's results wait for the next tick's actions, to share their write."""

    def __init__(self, recorder: Recorder, declaration: Json, start: Start,
                 holdings: Json | None) -> None:
        self.id = secrets.token_hex(8)
        self._recorder, self._ticks = recorder, 0
        self._stored_events = declaration["loot_events"]
        self._results: list[bytes] = []
        header = {"cairn": 1, "run": self.id, "build": BUILD, **declaration, "rules": start.rules,
                  "seed": str(start.seed), "setup": plain(start.setup), "pack": plain(start.pack)}
        if holdings is not None:
            header["holdings"] = holdings
        self._open = recorder.offer([to_line({**header, "cairn_run": self.id})])
        if not self._open:
            recorder.drop(1)

    def before_tick(self, actions: Sequence[Json | None]) -> None:
        lines = [self._line(plain(action)) for action in actions if action]
        chunk = self._results + lines
        if self._open and (not chunk or self._recorder.offer(chunk)):
            self._results = []
        else:
            self.stop("salvaged")
            self._recorder.drop(len(lines))

    def after_tick(self, actions: Sequence[Json | None], results: Json) -> None:
        for event in results["events"]:
            if event["event"] == "reject" and actions[event["index"]]:
                index = event["index"] - actions[:event["index"]].count(None)
                self._results.append(self._line({"event": "reject", "index": index}))
            elif event["event"] in self._stored_events:
                self._results.append(self._line(event))
        if "holdings_changed" in results:
            self._results.append(self._line({"holdings_changed": results["holdings_changed"]}))
        self._ticks += 1

    def crash(self) -> None:
        self._results.append(self._line({"unanswered": True}))
        self._ticks += 1
        self.stop("crashed")

    def stop(self, reason: str) -> None:
        lines, self._results = self._results, []
        if self._open:
            lines.append(self._line({"stop": reason}))
        if not (self._open and self._recorder.offer(lines, past_limit=True)):
            self._recorder.drop(len(lines))
        self._open = False

    def _line(self, members: Json) -> bytes:
        return to_line({"cairn_run": self.id, **members, "tick": self._ticks})
