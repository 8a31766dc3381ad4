"""Fuzzes each bug of bugs.toml with one job, and prints the table of docs/fuzzing.md.

It fails unless 90% are found, 80% of those in the game that was held out, and nine findings in
ten shrink to twice the shortest known script plus two; or if a correct game raises an alarm.
"""
import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRIALS = ROOT / "tests" / "trials"
HELD_OUT = "homestead"
HONEST = ["delve", "bazaar", "homestead", "smithy", "fair"]


@dataclass
class Bug:
    game: str
    name: str
    row: str
    property: str
    actions: int


@dataclass
class Finding:
    property: str
    seconds: float
    actions: int
    needs_the_bug: bool


def fuzz(options: argparse.Namespace, game: str, bug: list[str], *flags: str) -> Finding | None:
    """The seconds are those until the finding is first saved, before it is shrunk."""
    correct = shlex.join([sys.executable, str(TRIALS / f"{game}.py")])
    child = f"{correct} {shlex.join(bug)}"
    with tempfile.TemporaryDirectory() as folder:
        began = time.time()
        done = subprocess.run(
            [options.cairn, "fuzz", "--exec", child, "--jobs", "1", "--first", "--json",
             "--out", folder, "--seed", str(options.seed), "--time", str(options.time), *flags],
            capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{child}: {done.stderr}")
        for failure in json.loads(done.stdout)["failures"]:
            saved = Path(failure["unshrunk_log"] or folder).stat().st_mtime
            mended = subprocess.run(
                [options.cairn, "replay", failure["log"], "--exec", correct, "--update", "loot",
                 "--force"], capture_output=True, check=False)
            return Finding(failure["property"], saved - began, failure["actions"],
                           mended.returncode == 0)
    return None


def try_bug(options: argparse.Namespace, bug: Bug) -> Finding | None:
    def find(*flags: str) -> Finding | None:
        """One bug may break several properties: what doubles one bag empties another."""
        finding = fuzz(options, bug.game, ["--bug", bug.name], *flags)
        if finding and (finding.property == bug.property or finding.needs_the_bug):
            return finding
        return None

    def time_of(finding: Finding | None) -> str:
        return f"{finding.seconds:.1f}" if finding else "missed"

    found = find()
    uniform = "" if options.no_baseline else time_of(
        find("--generator", "uniform", "--shrink-time", "0"))
    print(f"| {bug.game} | {bug.name} | {bug.row} | {bug.actions} | {time_of(found)} |",
          f"{found.actions if found else ''} | {uniform} |", flush=True)
    return found


def main() -> int:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("names", nargs="*", help="only these games or bugs")
    flags.add_argument("--cairn", default=str(ROOT / "build" / "cairn"))
    flags.add_argument("--seed", type=int, default=1)
    flags.add_argument("--time", type=float, default=60)
    flags.add_argument("--side-by-side", type=int, default=1, help="campaigns at once")
    flags.add_argument("--no-baseline", action="store_true")
    options = flags.parse_args()
    listed = tomllib.loads((TRIALS / "bugs.toml").read_text())["bug"]
    bugs = [Bug(*(each[key] for key in Bug.__annotations__)) for each in listed]
    bugs = [bug for bug in bugs if not options.names or {bug.game, bug.name} & set(options.names)]

    print("| game | bug | behind | shortest | s to find | shrunk to | uniform: s to find |")
    print("| --- " * 7 + "|")
    honest = [] if options.names else HONEST
    with ThreadPoolExecutor(options.side_by_side) as pool:
        results = list(zip(bugs, pool.map(lambda bug: try_bug(options, bug), bugs)))
        alarms = list(pool.map(lambda game: fuzz(options, game, []), honest))
    shares = [
        ("found", 0.9, [bool(found) for _, found in results]),
        (f"in {HELD_OUT}", 0.8, [bool(found) for bug, found in results if bug.game == HELD_OUT]),
        ("shrunk well", 0.9,
         [found.actions <= 2 * bug.actions + 2 for bug, found in results if found]),
        ("no false alarm", 1, [alarm is None for alarm in alarms])]
    print("\n" + "; ".join(f"{what}: {sum(each)} of {len(each)}" for what, _, each in shares))
    return 0 if all(sum(each) >= least * len(each) for _, least, each in shares) else 1


if __name__ == "__main__":
    sys.exit(main())
