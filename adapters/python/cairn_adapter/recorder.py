"""The output that live runs share, with a backlog for when its reader is slow."""
import atexit
import collections
import contextlib
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .output import MOST_BYTES, SharedWrites, has_room, write_now
from .real_time import monotonic

_PATIENCE_SECONDS = 5


@dataclass
class _Piece:
    """One write. Its first newline ends any line that the game has left half written."""
    text: bytes = b"\n"
    lines: int = 0
    shared: SharedWrites | None = None
    place: int = 0


def _pieces(lines: Iterable[list[bytes]]) -> Iterator[_Piece]:
    piece = _Piece()
    for parts in lines:
        for part in parts:
            if len(piece.text) + len(part) > MOST_BYTES:
                yield piece
                piece = _Piece()
            piece.text += part
        piece.lines += 1
    if piece.lines:
        yield piece


class Recorder:
    """One output for any number of runs, threads and forked processes.

    The caller writes what there is room for. A thread writes the rest, and an exit waits for it.
    """

    def __init__(self, descriptor: int = 1, backlog_bytes: int = 16 << 20) -> None:
        os.fstat(descriptor)
        self._descriptor, self._limit = descriptor, backlog_bytes
        self._backlog: collections.deque[_Piece] = collections.deque()
        self._bytes = 0
        self._open = True
        self._begin_in_this_process()
        _unclosed.add(self)

    def _begin_in_this_process(self) -> None:
        self.dropped_lines = self._told_lines = 0
        self._lock = threading.RLock()
        self._progress_at = 0.0
        self._draining = self._in_use = False

    def close(self, timeout_seconds: float = _PATIENCE_SECONDS) -> None:
        """Waits for the backlog until the reader has taken nothing for that long.

        It says on standard error how many lines were dropped. A normal exit does this too.
        """
        self._finish(timeout_seconds)
        self._give_up()
        self._tell_of_drops()
        _unclosed.discard(self)

    def offer(self, lines: list[list[bytes]], past_limit: bool = False) -> bool:
        """Takes all of the lines, each as its parts, or none."""
        pieces = list(_pieces(lines))
        size = sum(len(piece.text) for piece in pieces)
        with self._lock:
            self._note_use()
            self._write_what_fits()
            is_full = self._backlog and self._bytes + size > self._limit
            if not self._open or is_full and not past_limit:
                return False
            had_room = not self._backlog
            self._backlog.extend(pieces)
            self._bytes += size
            if had_room:
                self._write_what_fits()
            if self._backlog and not self._draining and not _exiting.is_set():
                self._start_draining()
        if _exiting.is_set():
            self._at_exit()
        return True

    def drop(self, lines: int) -> None:
        with self._lock:
            self._note_use()
            self.dropped_lines += lines
            _unclosed.add(self)
        if _exiting.is_set():
            self._tell_of_drops()

    def _note_use(self) -> None:
        if not self._in_use:
            self._in_use = True
            _watch_for_the_end_of_a_worker()

    def _write_what_fits(self) -> None:
        try:
            while self._backlog and self._write(self._backlog[0]):
                self._bytes -= len(self._backlog.popleft().text)
                self._progress_at = monotonic()
        except OSError:
            self._give_up()

    def _write(self, piece: _Piece) -> bool:
        if piece.shared:
            return piece.shared.write_now(self._descriptor, piece.text, piece.place)
        return write_now(self._descriptor, piece.text)

    def _write_more(self) -> None:
        has_room(self._descriptor, 0.1)
        with self._lock:
            self._write_what_fits()

    def _start_draining(self) -> None:
        with contextlib.suppress(RuntimeError):  # Without a thread, the next offer tries again.
            threading.Thread(target=self._drain, name="cairn recorder", daemon=True).start()
            self._draining = True

    def _drain(self) -> None:
        while True:
            self._write_more()
            with self._lock:
                if not self._backlog:
                    self._draining = False
                    return

    def _finish(self, patience_seconds: float) -> None:
        self._progress_at = monotonic()
        while self._in_use and self._backlog:
            self._write_more()
            if self._backlog and monotonic() - self._progress_at > patience_seconds:
                self._give_up()

    def _give_up(self) -> None:
        with self._lock:
            self._open = False
            self.dropped_lines += sum(piece.lines for piece in self._backlog)
            self._backlog.clear()

    def _tell_of_drops(self) -> None:
        with self._lock:
            untold, self._told_lines = self.dropped_lines - self._told_lines, self.dropped_lines
        # Standard error may be the very pipe that has stalled.
        if untold and has_room(2, 1):
            with contextlib.suppress(OSError, ValueError):
                print(f"cairn: the recorder dropped {untold} lines", file=sys.stderr, flush=True)

    def _at_exit(self) -> None:
        """The recorder stays open, since the game's own exit handlers may yet stop runs."""
        self._finish(_PATIENCE_SECONDS)
        self._tell_of_drops()

    def _share_backlog(self) -> None:
        unshared = [piece for piece in self._backlog if not piece.shared]
        shared = SharedWrites() if unshared else None
        for place, piece in enumerate(unshared):
            piece.shared, piece.place = shared, place

    def _inherit_backlog(self) -> None:
        self._begin_in_this_process()
        for piece in self._backlog:
            piece.lines = 0  # They are the parent's to count.


_unclosed: set[Recorder] = set()
_exiting = threading.Event()
_forking = threading.local()


def _at_exit() -> None:
    _exiting.set()
    for recorder in list(_unclosed):
        recorder._at_exit()


def _watch_for_the_end_of_a_worker() -> None:
    """A worker of multiprocessing leaves through os._exit, past the handlers of atexit."""
    workers = sys.modules.get("multiprocessing")
    if workers and workers.parent_process():
        from multiprocessing.util import Finalize
        Finalize(None, _at_exit, exitpriority=-1000)


def _before_fork() -> None:
    _forking.recorders = sorted(_unclosed, key=id)
    for recorder in _forking.recorders:
        recorder._lock.acquire()
    for recorder in _forking.recorders:
        recorder._share_backlog()


def _after_fork_in_parent() -> None:
    for recorder in _forking.recorders:
        recorder._lock.release()


def _after_fork_in_child() -> None:
    for recorder in _unclosed:
        recorder._inherit_backlog()


atexit.register(_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent,
                        after_in_child=_after_fork_in_child)
