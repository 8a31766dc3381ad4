"""Builds for Windows and arm64 give the replies of this machine's. other_platforms runs this."""
import os
import socket
import subprocess
from pathlib import Path, PureWindowsPath

import pytest
from programs import HELLO, SAVE, START, Json, act, ask, run, step
from test_coverage import PLAYS, SOURCE, covered, told
from test_faults import RESTART, WRITE, fault
from test_socket import converse, launch, port

__all__ = ["port"]

BAZAAR = [HELLO, *PLAYS["bazaar"][2], step(act("mine"), trace=True), SAVE]


def test_windows_speaks_the_same_lines_on_its_standard_streams() -> None:
    assert ask("bazaar.exe", *BAZAAR) == ask("bazaar_gcc", *BAZAAR)


def test_windows_connects(port: socket.socket) -> None:
    game = launch("bazaar.exe", port)
    with pytest.raises(subprocess.TimeoutExpired):
        game.wait(timeout=3)
    assert converse(port, *BAZAAR) == ask("bazaar_gcc", *BAZAAR) and game.wait() == 0


def test_windows_fails_stops_and_restarts_in_a_folder_of_its_own() -> None:
    requests = [START, step(act("open"), WRITE, act("weigh", weight=0.1 + 0.2),
                            faults=[fault("fail", 1, 2)]),
                step(WRITE, faults=[fault("stop", 0, 1)]), RESTART, step(WRITE)]
    assert ask("depot.exe", *requests) == ask("depot", *requests)
    folder = PureWindowsPath(run("depot.exe", *requests).stderr.split()[2])
    here = Path(os.environ["WINEPREFIX"], "drive_c", *folder.parts[1:])
    assert here.parent.exists() and not here.exists()


def lines_of(source: Json) -> set[tuple[str, int]]:
    return {(file["path"], line) for file in source["files"] for line in file["lines"]}


@pytest.mark.parametrize(("game", "play"), [(game, play) for game in PLAYS for play in range(3)])
def test_arm64_tells_the_same_lines(game: str, play: int) -> None:
    *there, source_there = covered(f"{game}_arm64", *PLAYS[game][play], SOURCE)
    *here, source_here = covered(f"{game}_gcc", *PLAYS[game][play], SOURCE)
    both = lines_of(source_here) & lines_of(source_there)
    assert len(both) > 0.9 * len(lines_of(source_here))
    for key in ("ran", "ran_rejected"):
        assert set(told(there, key)) & both == set(told(here, key)) & both
