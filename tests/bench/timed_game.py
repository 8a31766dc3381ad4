"""Runs a game's script, and keeps the processor time of its process in the file `times/PID`.

cairn kills its children, so the time is written as they go: often at first, since most live only
for a moment, and then seldom enough to cost them nothing that could be measured.
"""
import os
import runpy
import signal
import sys
import time

LONGEST_STEP_S = 0.02

notes = os.open(f"times/{os.getpid()}", os.O_WRONLY | os.O_CREAT)


def note_the_time(*_: object) -> None:
    so_far_s = time.process_time()
    os.pwrite(notes, b"%12.6f\n" % so_far_s, 0)
    signal.setitimer(signal.ITIMER_PROF, min(so_far_s / 20, LONGEST_STEP_S))


signal.signal(signal.SIGPROF, note_the_time)
note_the_time()
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
