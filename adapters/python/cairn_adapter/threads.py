"""What Linux shows of this process's threads. Elsewhere nothing is known of them."""
import os
import re
import threading

_STATUS = re.compile(rb"State:\s+(\w).*\nvoluntary_ctxt_switches:\s+(\d+)", re.DOTALL)


def _read(thread: threading.Thread, name: str) -> bytes:
    try:
        file = os.open(f"/proc/self/task/{thread.native_id}/{name}", os.O_RDONLY)
    except OSError:
        return b""
    try:
        return os.read(file, 8192)
    except OSError:
        return b""
    finally:
        os.close(file)


def others() -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread is not threading.current_thread()]


def is_runnable(thread: threading.Thread) -> bool:
    """It has a core, or waits for one or for the disk."""
    return _read(thread, "stat").rpartition(b") ")[2][:1] in (b"R", b"D")


def waits_for_a_lock(thread: threading.Thread) -> bool:
    """That may be the interpreter's own, unless `naps` stays the same."""
    return b"futex" in _read(thread, "wchan")


def is_in_a_timed_sleep(thread: threading.Thread) -> bool:
    return b"nanosleep" in _read(thread, "wchan")


def naps() -> list[bytes] | None:
    """How often each other thread has gone to sleep, or None unless all are known to sleep now.

    If two calls give the same, none of them ran in between, though the interpreter was free.
    """
    counts = []
    for thread in others():
        status = _STATUS.search(_read(thread, "status"))
        if not status or status[1] != b"S":
            return None
        counts.append(status[2])
    return counts
