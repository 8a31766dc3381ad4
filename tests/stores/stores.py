"""Tries cairn on the games of tests/stores/, with a PostgreSQL server that it starts and stops.

This fails unless 90% of the campaigns find their bug, each finding fails in every replay and
becomes a test, no correct game raises an alarm or hangs, and faults cost the SQLite game at most
half of its runs a second. $CAIRN names another cairn than build/cairn, and nothing is then built
but the Go game.
"""
import argparse
import json
import os
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catalogue import ROOT, Bug
from metering import exits_with_zero, run_metered
from postgres import running_server

STORES = Path(__file__).resolve().parent
CAIRN = os.environ.get("CAIRN") or str(ROOT / "build" / "cairn")
SOURCES = {"market": STORES / "market.py", "raid": ROOT / "build" / "stores" / "raid"}
PARTS = ("bugs", "correct", "speed")


@dataclass(frozen=True)
class StoreBug(Bug):
    ticks: int = 0

    def correct_command(self) -> str:
        is_python = self.source.suffix == ".py"
        return super().correct_command() if is_python else shlex.quote(str(self.source))


@dataclass
class Finding:
    seconds: float
    actions: int
    always_fails: bool
    is_a_test: bool


def read_bugs() -> list[StoreBug]:
    return [StoreBug(each["game"], SOURCES[each["game"]], each["name"], each["property"],
                     each["actions"], each["ticks"])
            for each in tomllib.loads((STORES / "bugs.toml").read_text())["bug"]]


def cairn(*arguments: str) -> Any:
    done = subprocess.run([CAIRN, *arguments, "--json"], capture_output=True, text=True,
                          check=False)
    if not done.stdout:
        raise SystemExit(f"{shlex.join(arguments)}: {done.stderr}")
    return json.loads(done.stdout)


def verdict_of(log: str, game: str) -> str:
    [result] = cairn("replay", log, "--exec", game, "--jobs", "1")["results"]
    return str(result["property"] or result["verdict"])


def always_fails(log: str, broken: str, game: str, times: int) -> bool:
    copies = Path(log).parent / "copies"
    copies.mkdir()
    for number in range(times):
        shutil.copy(log, copies / f"{number}.cairn")
    results = cairn("replay", str(copies), "--exec", game, "--jobs", "1")["results"]
    return [result["property"] for result in results] == [broken] * times


def script_shows(bug: StoreBug, folder: Path) -> bool:
    def play(game: str) -> str:
        script, log = STORES / "scripts" / bug.game / f"{bug.name}.jsonl", str(folder / "log.cairn")
        cairn("record", "--script", str(script), "--ticks", str(bug.ticks), "--exec", game,
              "-o", log, "--force")
        return verdict_of(log, game)

    faulty, correct = play(bug.command()), play(bug.correct_command())
    is_met = (faulty, correct) == (bug.property, "match")
    print(f"{'ok' if is_met else 'FAILED':6} {bug.game} {bug.name}: {faulty}, and mended {correct}",
          flush=True)
    return is_met


def becomes_a_test(log: str, bug: StoreBug) -> bool:
    """A lock or a check may reject the loser of a race, which need not be the last action."""
    accept = ["accept", log, "--exec", bug.correct_command(), "--jobs", "1",
              "--to", str(Path(log).parent / "tests")]
    test = (cairn(*accept)["results"][0]["test"]
            or cairn(*accept, "--fix-is-earlier")["results"][0]["test"])
    return (bool(test) and exits_with_zero([CAIRN, "replay", test, "--exec", bug.correct_command()])
            and verdict_of(test, bug.command()) != "match")


def campaign(options: argparse.Namespace, game: str, seed: int, seconds: float,
             folder: Path) -> Any:
    return cairn("fuzz", "--exec", game, "--first", "--jobs", "1", "--seed", str(seed), "--time",
                 str(seconds), "--out", tempfile.mkdtemp(dir=folder), *shlex.split(options.flags))


def find(options: argparse.Namespace, bug: StoreBug, seed: int, folder: Path) -> Finding | None:
    for failure in campaign(options, bug.command(), seed, options.time, folder)["failures"]:
        return Finding(failure["seconds"], failure["actions"],
                       always_fails(failure["log"], failure["property"], bug.command(),
                                    options.replays),
                       becomes_a_test(failure["log"], bug))
    return None


def finds_bugs(options: argparse.Namespace, bugs: list[StoreBug], folder: Path,
               pool: ThreadPoolExecutor) -> bool:
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    print(f"| game | bug | shortest | found of {len(seeds)} | s | shrunk to "
          f"| fail {options.replays} times of {options.replays} | become tests |")
    print("| --- " * 8 + "|")
    findings = []
    under_way = [[pool.submit(find, options, bug, seed, folder) for seed in seeds] for bug in bugs]
    for bug, futures in zip(bugs, under_way):
        found = [each for future in futures if (each := future.result())]
        figures = [f"{statistics.median(each.seconds for each in found):.1f}",
                   str(statistics.median_high(each.actions for each in found)),
                   str(sum(each.always_fails for each in found)),
                   str(sum(each.is_a_test for each in found))] if found else [""] * 4
        print(f"| {bug.game} | {bug.name} | {bug.actions} | {len(found)} | {' | '.join(figures)} |",
              flush=True)
        findings += found
    print(f"\nfound: {len(findings)} of {len(bugs) * len(seeds)}, in a median of",
          f"{statistics.median([each.seconds for each in findings] or [0]):.1f} s and at most",
          f"{max((each.actions for each in findings), default=0)} actions")
    return (len(findings) >= 0.9 * len(bugs) * len(seeds)
            and all(each.always_fails and each.is_a_test for each in findings))


def raises_no_alarm(options: argparse.Namespace, game: StoreBug, folder: Path) -> bool:
    report = campaign(options, game.command(), options.first_seed, options.correct_time, folder)
    alarms = [f"{each['property']} ({each['cause']})" for each in report["failures"]]
    print(f"the correct {game.game}: {report['runs']} runs in {report['seconds']:.0f} s,",
          f"exit code {report['exit_code']}, alarms: {', '.join(alarms) or 'none'}", flush=True)
    return bool(report["exit_code"] == 0)


def faults_are_cheap(options: argparse.Namespace, folder: Path) -> bool:
    def runs_a_second(*flags: str) -> float:
        command = ["taskset", "1",  # With a core to spare, cairn would spend time on waiting.
                   CAIRN, "fuzz", "--exec", StoreBug("market", SOURCES["market"]).command(),
                   "--jobs", "1", "--seed", str(options.first_seed), "--time", "100000", "--json",
                   "--out", tempfile.mkdtemp(dir=folder), *flags]
        output, seconds = run_metered(command, options.time, lambda: False)
        return float(json.loads(output)["runs"] / seconds)

    faulted, plain = runs_a_second(), runs_a_second("--strategies=-faults,-chaos")
    print(f"runs a processor second on SQLite: {faulted:.1f} with faults, {plain:.1f} without,",
          f"a ratio of {faulted / plain:.2f}")
    return faulted >= plain / 2


def measure(options: argparse.Namespace, folder: Path) -> bool:
    bugs = [bug for bug in read_bugs()
            if not options.names or {bug.game, bug.name} & set(options.names)]
    if not bugs:
        raise SystemExit(f"There is no game or bug called {' or '.join(options.names)}.")
    if options.check:
        return all([script_shows(bug, folder) for bug in bugs])
    parts, results = options.only or PARTS, []
    games = [StoreBug(game, SOURCES[game]) for game in sorted({bug.game for bug in bugs})]
    pool = ThreadPoolExecutor(options.side_by_side)
    try:
        if "bugs" in parts:
            results.append(finds_bugs(options, bugs, folder, pool))
        if "correct" in parts:
            results += pool.map(lambda game: raises_no_alarm(options, game, folder), games)
    finally:
        pool.shutdown(cancel_futures=True)
    if "speed" in parts:
        results.append(faults_are_cheap(options, folder))
    return all(results)


def read_options() -> argparse.Namespace:
    flags = argparse.ArgumentParser(prog="ci/stores", description=__doc__)
    flags.add_argument("names", nargs="*", help="only these games or bugs")
    flags.add_argument("--check", action="store_true",
                       help="only see that each script shows its bug, and passes without it")
    flags.add_argument("--only", choices=PARTS, action="append")
    flags.add_argument("--seeds", type=int, default=1, help="how many")
    flags.add_argument("--first-seed", type=int, default=1)
    flags.add_argument("--time", type=float, default=60, help="seconds for a campaign")
    flags.add_argument("--correct-time", type=float, default=600, help="and for a correct game's")
    flags.add_argument("--side-by-side", type=int, default=1, help="campaigns at once")
    flags.add_argument("--replays", type=int, default=100, help="of each finding")
    flags.add_argument("--flags", default="", help="for `cairn fuzz`, as in --flags='--no-bots'")
    flags.add_argument("--keep", type=Path, help="a folder to keep the findings in")
    flags.add_argument("--run", nargs=argparse.REMAINDER, metavar="COMMAND",
                       help="only run this, with the server and paths that the games need")
    return flags.parse_args()


def main() -> int:
    options = read_options()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with running_server() as url, tempfile.TemporaryDirectory() as folder:
        os.environ["RAID_DATABASE"] = url
        if options.run:
            return subprocess.run(options.run, check=False).returncode
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
        return 0 if measure(options, options.keep or Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
