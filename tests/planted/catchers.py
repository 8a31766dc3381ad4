"""The ways in which a planted bug can be caught. Each uses cairn's commands as a user would."""

import json
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LIMIT_S = 60
FINDING = 1
UNPATCHED = Path(__file__).resolve().parents[2] / "build/cairn"


class Survived(Exception):
    pass


@dataclass
class Catch:
    how: str
    seconds: float
    runs: int = 0
    actions: int | None = None


class Scratch:
    """An empty folder in which to run the patched program, and a clock."""

    def __init__(self, tree: Path) -> None:
        self.tree = tree
        self.program = tree / "build/cairn"
        self.folder = Path(tempfile.mkdtemp())
        self.start = time.monotonic()

    def __enter__(self) -> "Scratch":
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder)

    def seconds(self) -> float:
        return time.monotonic() - self.start

    def run(self, line: str, *more: str, program: Path | None = None) -> tuple[int, Any]:
        command = [str(program or self.program), *line.split(), *more, "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        if not done.stdout:
            raise Survived(f"`cairn {line}` failed: {done.stderr.decode().strip()}")
        return done.returncode, json.loads(done.stdout)

    def finding(self, line: str, *more: str) -> Any:
        code, report = self.run(line, *more)
        if code != FINDING:
            raise Survived(f"`cairn {line}` exits with {code}")
        return report


def fuzz(scratch: Scratch, seed: int, game: str) -> Catch:
    report = scratch.finding(f"fuzz --game {game} --seed {seed}")
    first = min(report["failures"], key=lambda failure: int(failure["run"]))
    how = f"fuzz: {first['property']}"
    catch = Catch(how, scratch.seconds(), first["run"] + 1, first["actions"])
    # The finding must fail while the bug lives, and serve as a test once it is fixed.
    scratch.finding("replay", first["log"])
    for line in ("replay --update loot --force", "replay --require state"):
        if scratch.run(line, first["log"], program=UNPATCHED)[0] != 0:
            raise Survived(f"without the bug, `cairn {line}` still fails")
    return catch


def time_to_finding(scratch: Scratch, game: str, generator: str) -> float | None:
    before = scratch.seconds()
    code, _ = scratch.run(f"fuzz --game {game} --seed 1 --generator {generator} --shrink-time 0")
    return scratch.seconds() - before if code == FINDING else None


def time_through_a_child(scratch: Scratch, game: str) -> float | None:
    child = shlex.quote(str(scratch.tree / "build/cairn-sim"))
    code, _ = scratch.run(f"fuzz --game {game} --seed 1 --time {LIMIT_S} --first --shrink-time 0",
                          "--exec", child, program=UNPATCHED)
    return scratch.seconds() if code == FINDING else None


def odds(scratch: Scratch, seed: int) -> Catch:
    scratch.finding(f"odds cave1_chest --verify 1000000 --seed {seed}")
    return Catch("odds --verify", scratch.seconds())


def observed(scratch: Scratch, seed: int) -> Catch:
    runs = 40
    for run in range(runs):
        scratch.run(f"record --bots 8 --seed {1000 * seed + run} -o {run}.cairn")
    scratch.finding("odds --observed .")
    return Catch("odds --observed", scratch.seconds(), runs)


def replay(scratch: Scratch, seed: int) -> Catch:
    scratch.run(f"record --bots 8 --seed {2**53 + 2 * seed + 1} -o run.cairn")
    scratch.finding("replay run.cairn")
    return Catch("replay", scratch.seconds(), 1)


def shrink(scratch: Scratch, seed: int) -> Catch:
    """From a whole run of eight bots, which must shrink to under 2% within 30 s."""
    for runs in range(1, 200):
        scratch.run(f"record --bots 8 --seed {1000 * seed + runs} -o run.cairn --force")
        long_enough = scratch.run("inspect run.cairn")[1]["actions"] >= 2000
        if long_enough and scratch.run("replay run.cairn")[0] == FINDING:
            break
    scratch.start = time.monotonic()
    _, small = scratch.run("shrink run.cairn -o small.cairn")
    if small["actions"] >= 0.02 * small["original_actions"] or scratch.seconds() > 30:
        raise Survived(f"shrunk only to {small['actions']} of {small['original_actions']} actions")
    catch = Catch("replay, shrink of a long log", scratch.seconds(), runs, small["actions"])
    scratch.finding("replay small.cairn")
    return catch


def host(scratch: Scratch, seed: int) -> None:
    """A live run with chests so rich that bags fill up."""
    pack = scratch.folder / "pack"
    shutil.copytree(scratch.tree / "data/cave", pack)
    tables = pack / "tables.json"
    tables.write_text(tables.read_text().replace('"rolls": [2, 3]', '"rolls": [25, 30]'))
    line = f"serve -o live.cairn --data pack --seed {seed} --speed 40 --ticks 2000"
    with subprocess.Popen([str(scratch.program), *line.split()], cwd=scratch.folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        address = server.stdout.readline().split()[2]
        scratch.run(f"bot --connect {address} --count 8 --seed {seed} --views views")


def live_replay(scratch: Scratch, seed: int) -> Catch:
    host(scratch, seed)
    scratch.finding("replay live.cairn")
    return Catch("replay of a live log", scratch.seconds(), 1)


def parity(scratch: Scratch, seed: int) -> Catch:
    host(scratch, seed)
    if scratch.run("replay live.cairn")[0] != 0:
        raise Survived("the log itself does not verify")
    scratch.finding("parity live.cairn views")
    return Catch("parity", scratch.seconds(), 1)


def against(scratch: Scratch, seed: int) -> Catch:
    build = [str(scratch.tree / "ci/build-sim"), "clang"]
    built = subprocess.run(build, capture_output=True, check=True)
    scratch.start = time.monotonic()
    scratch.run(f"record --bots 40 --ticks 1000 --seed {seed} -o run.cairn")
    if scratch.run("replay run.cairn")[0] != 0:
        raise Survived("the log itself does not verify")
    scratch.finding("replay run.cairn --against", built.stdout.decode().strip())
    return Catch("replay --against clang with libc++", scratch.seconds(), 1)


CATCHERS: dict[str, Callable[..., Catch]] = {
    "fuzz": fuzz,
    "odds": odds,
    "observed": observed,
    "replay": replay,
    "shrink": shrink,
    "live_replay": live_replay,
    "parity": parity,
    "against": against,
}
