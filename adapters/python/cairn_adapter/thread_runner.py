"""Plays a synchronous turn in a thread, and notices when it waits for another's lock."""
import contextvars
import dis
import queue
import sys
import threading
import types
from collections.abc import Callable
from typing import Any

from . import threads
from .life import PATIENCE_SECONDS, LifeIsOver, Pause, Turn, acting
from .places import is_the_librarys
from .real_time import sleep
from .waiting import Waiter

_FIRST_LOOK_SECONDS = 0.0002
_LATER_LOOKS_SECONDS = 0.005
_PATIENCE_IN_WITH_SECONDS = 0.02
_ENTERING = {dis.opmap.get(name) for name in ("BEFORE_WITH", "SETUP_WITH")}


class ThreadRunner:
    """The thread runs only while its gate is open.

    One that blocks on a lock cannot be stopped there. A trace function stops it at the gate
    instead, as soon as it wakes.
    """

    sleeps_apart = True

    def __init__(self, turn: Turn, function: object, call: Callable[[], object]) -> None:
        self.last_try = False
        self._turn = turn
        self._gate = threading.Lock()
        self._pauses: queue.SimpleQueue[Pause | BaseException] = queue.SimpleQueue()
        self._thread = threading.Thread(target=contextvars.copy_context().run, name="cairn turn",
                                        args=[self._main, function, call], daemon=True)
        self._blocked = self._woken = False
        self._rivals: list[threading.Thread] = []

    async def go_on(self) -> Pause:
        stage = self._turn.life.stage
        self._rivals = [runner._thread for runner in (stage.unended.values() if stage else ())
                        if isinstance(runner, ThreadRunner) and runner._blocked
                        and runner is not self]
        self._blocked = self._woken = False
        if self._thread.ident is None:
            self._thread.start()
        else:
            self._trace_the_games_frames()
            self._gate.release()
        why = self._watch()
        if isinstance(why, BaseException):
            raise why
        if why is Pause.ENDED:
            self._thread.join()
        return why

    def can_block(self) -> bool:
        return True

    def block(self, why: Pause) -> None:
        self._gate.acquire()
        self._pauses.put(why)
        self._pass_gate()
        if self._turn.life.over:
            raise LifeIsOver

    async def pause(self, why: Pause | None) -> None:
        if why:
            self.block(why)

    def wake(self) -> None:
        self._woken = True

    def can_go_on(self) -> bool:
        while self._blocked and (
                threads.is_runnable(self._thread) or threads.naps() != threads.naps()):
            sleep(0)
        return self._woken

    def unwind(self) -> None:
        if self._gate.locked():
            self._gate.release()

    def join(self) -> None:
        self._thread.join(PATIENCE_SECONDS * 10)

    def _main(self, function: object, call: Callable[[], object]) -> None:
        acting.set(self._turn)
        sys.settrace(self._on_call)
        try:
            if (result := call()) is not None:
                waiter = Waiter(is_async=False)
                waiter.run(waiter.finish(function, result))
        except BaseException as error:
            if self._turn.life.over:
                return
            if not self._turn.takes(error):
                return self._pauses.put(error)
        self._pauses.put(Pause.ENDED)

    def _pass_gate(self) -> None:
        with self._gate:
            pass

    def _watch(self) -> Pause | BaseException:
        interval, still = _FIRST_LOOK_SECONDS, 0.0
        while True:
            try:
                return self._pauses.get(timeout=interval)
            except queue.Empty:
                pass
            # One that spins while it waits is runnable too, and so is one on a busy machine.
            still += interval / 20 if threads.is_runnable(self._thread) else interval
            interval = min(2 * interval, _LATER_LOOKS_SECONDS)
            if self._waits(still) and self._gate.acquire(blocking=False):
                if frame := self._frame():
                    self._blocked = True
                    frame.f_trace, frame.f_trace_opcodes = self._on_waking, True
                    return Pause.WAITING
                self._gate.release()

    def _waits(self, still_seconds: float) -> bool:
        if still_seconds > PATIENCE_SECONDS:
            return True
        if self.last_try and not self._turn.life.clock:
            return False
        frame = self._frame()
        if frame is None:
            return False
        if still_seconds > _PATIENCE_IN_WITH_SECONDS and (
                frame.f_code.co_code[frame.f_lasti] in _ENTERING):
            return not threads.is_runnable(self._thread)
        return self._is_stuck() and self._pauses.empty()

    def _is_stuck(self) -> bool:
        naps = threads.naps()
        return naps is not None and (
            threads.waits_for_a_lock(self._thread) or self._sleeps_in_sqlite()
        ) and naps == threads.naps()

    def _sleeps_in_sqlite(self) -> bool:
        """On a connection that is not wrapped itself, it sleeps between its tries for a lock."""
        frame = self._frame()
        return (frame is not None and "_sqlite3" in sys.modules
                and not any("sleep" in name for name in frame.f_code.co_names)
                and threads.is_in_a_timed_sleep(self._thread))

    def _frame(self) -> types.FrameType | None:
        return sys._current_frames().get(self._thread.ident or 0)

    def _on_waking(self, frame: types.FrameType, event: str, value: object) -> Any:
        frame.f_trace_opcodes = False
        self._woken = True
        self._pass_gate()
        return self._on_line

    def _trace_the_games_frames(self) -> None:
        frame = self._frame() if self._rivals else None
        while frame:
            frame.f_trace = frame.f_trace or self._on_call(frame, "", None)
            frame = frame.f_back

    def _on_call(self, frame: types.FrameType, event: str, value: object) -> Any:
        if self._blocked and event == "call":  # Python 3.12 may miss the frame's own next step.
            return self._on_waking(frame, event, value)
        is_traced = self._rivals and not is_the_librarys(frame.f_code.co_filename)
        return self._on_line if is_traced else None

    def _on_line(self, frame: types.FrameType, event: str, value: object) -> Any:
        """A lock that this thread frees goes to the one that waits, even if it wants it again."""
        for rival in self._rivals:
            while threads.is_runnable(rival):
                sleep(0)
        return self._on_line
