"""For a game's own tests, under pytest or unittest."""
import os
import subprocess


def replay(folder: str | os.PathLike[str], command: str, *flags: str) -> None:
    """Replays the logs in the game that `command` starts, and fails with cairn's report."""
    __tracebackhide__ = True
    done = subprocess.run(["cairn", "replay", folder, "--exec", command, *flags], check=False,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode != 0:
        raise AssertionError(f"cairn replay exits with {done.returncode}:\n{done.stdout}")
