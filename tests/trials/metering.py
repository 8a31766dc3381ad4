"""Runs a command for so much processor time, that of its descendants included."""
import contextlib
import itertools
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LOOK_SECONDS = 0.05


def one_core_each(threads: int) -> ThreadPoolExecutor:
    """With a core to spare, cairn would spend processor time on waiting."""
    cores = itertools.cycle(sorted(os.sched_getaffinity(0)))
    return ThreadPoolExecutor(threads, initializer=lambda: os.sched_setaffinity(0, {next(cores)}))


def processor_seconds(process: int) -> float:
    ticks, children = 0, []
    with contextlib.suppress(OSError):  # It may have ended.
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        ticks = sum(map(int, fields[11:15]))
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return ticks / os.sysconf("SC_CLK_TCK") + sum(processor_seconds(int(each)) for each in children)


def run_metered(command: list[str], most_seconds: float,
                has_found: Callable[[], bool]) -> tuple[str, float]:
    """Gives its output, and the seconds until it had found something. It may then finish."""
    with (tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors,
          subprocess.Popen(command, stdout=output, stderr=errors) as process):
        seconds = 0.0
        while process.poll() is None and not has_found() and seconds < most_seconds:
            time.sleep(LOOK_SECONDS)
            seconds = max(seconds, processor_seconds(process.pid))
        if seconds >= most_seconds and not has_found():
            process.send_signal(signal.SIGINT)
        process.wait()
        output.seek(0)
        errors.seek(0)
        if not (text := output.read()):
            raise RuntimeError(f"{command}: {errors.read()}")
        return text, seconds


def exits_with_zero(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
