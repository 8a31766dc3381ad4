"""Fuzzes each bug of the *.toml files under each seed, and prints the tables of docs/fuzzing.md.

A campaign has one job, and is judged by the processor time of cairn and the game together, so a
busy machine gives the same answer. This fails unless 92% of the bugs are found and 85% in the
game that is held out, none elsewhere is missed under every seed, 95% of the findings shrink to
twice the shortest known script plus two, and no correct game raises an alarm.
"""
import argparse
import collections
import json
import math
import os
import shlex
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catalogue import HELD_OUT, ROOT, TRIALS, Bug, correct_games, read_bugs
from metering import exits_with_zero, one_core_each, run_metered


@dataclass
class Finding:
    seconds: float
    actions: int
    strategy: str
    is_the_bug: bool
    runs: int = 0


@dataclass
class Trial:
    bug: Bug
    finding: Finding | None
    seed: int
    strategies: dict[str, Any]


def fuzz(options: argparse.Namespace, bug: Bug, seed: int, against_for_runs: int = 0) -> Trial:
    """One bug may break several properties: what doubles one bag empties another."""
    command = [options.cairn, "fuzz", "--exec", bug.command(), "--jobs", "1", "--first", "--json",
               "--seed", str(seed), "--time", "100000", *shlex.split(options.flags)]
    if against_for_runs:
        command += ["--against", bug.correct_command(), "--runs", str(against_for_runs),
                    "--shrink-time", "0"]
    with tempfile.TemporaryDirectory() as folder:
        output, seconds = run_metered([*command, "--out", folder],
                                      math.inf if against_for_runs else options.time,
                                      lambda: bool(os.listdir(folder)))
        report = json.loads(output)
        finding = None
        for failure in report["failures"][:1]:
            mended = [options.cairn, "replay", failure["log"], "--exec", bug.correct_command(),
                      "--update", "loot", "--force"]
            finding = Finding(seconds, failure["actions"], failure.get("strategy", ""),
                              failure["property"] == bug.property or exits_with_zero(mended),
                              report["runs"])
    return Trial(bug, finding, seed, report.get("strategies", {}))


def under_hypothesis(options: argparse.Namespace, bug: Bug, seed: int) -> Trial:
    command = [sys.executable, str(TRIALS / "state_machine.py"), bug.game, "--seed", str(seed),
               *(["--bug", bug.name] if bug.name else [])]
    output, seconds = run_metered(command, options.time, lambda: False)
    has_failed = len(output.split()) > 1
    return Trial(bug, Finding(seconds, 0, "", True) if has_failed else None, seed, {})


def findings_of(trials: list[Trial]) -> list[Finding]:
    return [each.finding for each in trials if each.finding and each.finding.is_the_bug]


def row_of(bug: Bug, trials: list[Trial]) -> str:
    found = findings_of(trials)
    medians = [f"{statistics.median(each.seconds for each in found):.1f}",
               f"{statistics.median_high(each.actions for each in found)}",
               statistics.mode(each.strategy for each in found)] if found else ["", "", ""]
    return f"| {bug.game} | {bug.name} | {bug.actions} | {len(found)} | {' | '.join(medians)} |"


def print_strategies(trials: list[Trial]) -> None:
    steps: collections.Counter[str] = collections.Counter()
    news: collections.Counter[str] = collections.Counter()
    for trial in trials:
        steps.update({name: counts["steps"] for name, counts in trial.strategies.items()})
        news.update({name: counts["news"] for name, counts in trial.strategies.items()})
    made = collections.Counter(each.strategy for each in findings_of(trials))
    print("\n| strategy | steps | news | findings |\n" + "| --- " * 4 + "|")
    for name, count in steps.most_common():
        print(f"| {name} | {count / steps.total():.1%} | {news[name] / max(news.total(), 1):.1%}",
              f"| {made[name]} |")


def judge(by_bug: list[list[Trial]], alarms: list[Trial]) -> bool:
    trials = [trial for each in by_bug for trial in each]
    shares = [
        ("found", 0.92, [bool(findings_of([trial])) for trial in trials]),
        (f"in {HELD_OUT}", 0.85,
         [bool(findings_of([trial])) for trial in trials if trial.bug.game == HELD_OUT]),
        ("found under some seed", 1,
         [bool(findings_of(each)) for each in by_bug if each[0].bug.game != HELD_OUT]),
        ("shrunk well", 0.95, [found.actions <= 2 * trial.bug.actions + 2
                               for trial in trials for found in findings_of([trial])]),
        ("no false alarm", 1, [trial.finding is None for trial in alarms])]
    print("\n" + "; ".join(f"{what}: {sum(each)} of {len(each)}" for what, _, each in shares))
    for trial in alarms:
        if trial.finding:
            print(f"a false alarm: {trial.bug.command()}")
    return all(sum(each) >= least * len(each) for _, least, each in shares)


def compare_with_lockstep(options: argparse.Namespace, trials: list[Trial]) -> bool:
    """`fuzz --against` the correct game gets as many runs as `fuzz` took."""
    ours = [(trial, found) for trial in trials for found in findings_of([trial])]
    with one_core_each(options.side_by_side) as pool:
        theirs = list(pool.map(lambda own: fuzz(options, own[0].bug, own[0].seed, own[1].runs),
                               ours))
    found = findings_of(theirs)
    seconds = sum(each.seconds for each in found) / sum(each.seconds for _, each in ours)
    print(f"\nOf the {len(ours)} findings, --against makes {len(found)} in as many runs,",
          f"and {seconds:.1f} times the time.")
    for trial in theirs:
        if not findings_of([trial]):
            print(f"missed with --against: {trial.bug.command()}")
    return len(found) == len(ours)


def compare_with_hypothesis(options: argparse.Namespace, trials: list[Trial], seed: int) -> bool:
    """On the games that use the Python library, which it can play in its own process."""
    ours = [trial for trial in trials if trial.bug.source.parent == TRIALS]
    correct = {Bug(trial.bug.game, trial.bug.source) for trial in ours}
    with one_core_each(options.side_by_side) as pool:
        theirs = list(pool.map(lambda trial: under_hypothesis(options, trial.bug, seed), ours))
        alarms = findings_of(list(pool.map(lambda game: under_hypothesis(options, game, seed),
                                           correct)))
    pairs = [(findings_of([own]), findings_of([other])) for own, other in zip(ours, theirs)]
    ratios = [own[0].seconds / other[0].seconds for own, other in pairs if own and other]
    ratio = statistics.median(ratios or [0])
    theirs_alone = len(findings_of(theirs)) - len(ratios)
    by_game = collections.Counter(trial.bug.game for trial in theirs if findings_of([trial]))
    print(f"\nHypothesis finds, by game: {dict(by_game)}")
    print(f"Of {len(ours)} bugs under seed {seed}, cairn finds {len(findings_of(ours))}, and",
          f"Hypothesis {len(findings_of(theirs))}, with {theirs_alone} that only it finds and",
          f"{len(alarms)} false alarms. On those of both, cairn takes {ratio:.2f} of its time.")
    return ratio <= 0.1 and not theirs_alone and not alarms


def read_options() -> argparse.Namespace:
    flags = argparse.ArgumentParser(prog="ci/trials", description=__doc__)
    flags.add_argument("names", nargs="*", help="only these games or bugs")
    flags.add_argument("--cairn", default=str(ROOT / "build" / "cairn"))
    flags.add_argument("--seeds", type=int, default=1, help="how many")
    flags.add_argument("--first-seed", type=int, default=1)
    flags.add_argument("--time", type=float, default=30, help="processor seconds for a campaign")
    flags.add_argument("--side-by-side", type=int, default=1, help="campaigns at once")
    flags.add_argument("--flags", default="", help="for `cairn fuzz`, as in --flags='--no-bots'")
    flags.add_argument("--against", action="store_true", help="find each again, in lockstep")
    flags.add_argument("--hypothesis", action="store_true", help="race it, under the first seed")
    flags.add_argument("--save", type=Path, help="write each campaign's result as a JSON line")
    return flags.parse_args()


def main() -> int:
    options = read_options()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    bugs = [bug for bug in read_bugs()
            if not options.names or {bug.game, bug.name} & set(options.names)]
    print(f"| game | bug | shortest | found of {len(seeds)} | s | shrunk to | mostly by |")
    print("| --- " * 7 + "|")
    by_bug = []
    with one_core_each(options.side_by_side) as pool:
        under_way = [[pool.submit(fuzz, options, bug, seed) for seed in seeds] for bug in bugs]
        for bug, futures in zip(bugs, under_way):
            by_bug.append([future.result() for future in futures])
            if bug.game != HELD_OUT:
                print(row_of(bug, by_bug[-1]), flush=True)
        correct = [] if options.names else correct_games()
        alarms = list(pool.map(lambda game: fuzz(options, game, seeds[0]), correct))
    trials = [trial for each in by_bug for trial in each]
    if options.save:
        options.save.write_text("".join(
            json.dumps({"game": trial.bug.game, "bug": trial.bug.name, **vars(found)}) + "\n"
            for trial in trials for found in findings_of([trial])))
    print_strategies(trials)
    is_met = judge(by_bug, alarms)
    if options.against:
        is_met &= compare_with_lockstep(options, trials)
    if options.hypothesis:
        is_met &= compare_with_hypothesis(options, [each[0] for each in by_bug], seeds[0])
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
