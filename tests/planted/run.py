"""Plants each bug in a scratch copy, and prints how cairn's own commands catch it."""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from catchers import (CATCHERS, LIMIT_S, Catch, Scratch, Survived, time_through_a_child,
                      time_to_finding)

ROOT = Path(__file__).resolve().parents[2]
SEEDS = (1, 2, 3)
MOST_MEDIAN_ACTIONS = 12
LEAST_CLEAR_WINS = 5


class DoesNotApply(Exception):
    pass


@dataclass
class Edit:
    file: str
    find: str
    replace: str
    includes: list[str] = field(default_factory=list)

    def made_in(self, source: str) -> str:
        """It finds its own words, wherever they are and however they are laid out."""
        words = re.findall(r"\w+|\S", self.find)
        parts = re.split(r"\s*".join(map(re.escape, words)), source)
        if len(parts) != 2:
            raise DoesNotApply(f"{self.file} has {len(parts) - 1} places with: {self.find}")
        includes = "".join(f"#include {header}\n" for header in self.includes)
        return includes + self.replace.join(parts)


class Bug:
    def __init__(self, path: Path) -> None:
        fields = tomllib.loads(path.read_text(encoding="utf-8"))
        self.bug: str = fields["bug"]
        self.caught_by: list[str] = fields["caught_by"]
        self.edits = [Edit(**edit) for edit in fields["edit"]]

    def faulty_sources(self) -> dict[str, str]:
        sources = {edit.file: (ROOT / edit.file).read_text(encoding="utf-8") for edit in self.edits}
        for edit in self.edits:
            sources[edit.file] = edit.made_in(sources[edit.file])
        return sources


def fresh_copy() -> Path:
    """At the same place each time, so that ccache serves it."""
    tree = ROOT / "build-planted"
    shutil.rmtree(tree, ignore_errors=True)
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"],
                                     cwd=ROOT, text=True)
    for name in filter(None, listed.split("\0")):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tree / name)
    return tree


def race_uniform(tree: Path, game: str) -> tuple[str, bool]:
    """Both generators' seconds to a first finding, and whether ours wins clearly."""
    with Scratch(tree) as scratch:
        ours = time_to_finding(scratch, game, "plans") or LIMIT_S
        theirs = time_to_finding(scratch, game, "uniform")
    shown = "missed" if theirs is None else f"{theirs:.2f}"
    return f"{ours:.2f} | {shown}", theirs is None or theirs >= 10 * ours


def hunt_through_a_child(tree: Path, game: str) -> str:
    with Scratch(tree) as scratch:
        seconds = time_through_a_child(scratch, game)
    if seconds is None:
        raise Survived("only linked fuzzing catches it")
    return f"{seconds:.1f}"


def hunt(bug: Bug, tree: Path, baseline: bool) -> tuple[list[Catch], bool]:
    catches: list[Catch] = []
    race, clear_win = " | ", False
    for way in bug.caught_by:
        name, *arguments = way.split()
        found = []
        for seed in SEEDS:
            with Scratch(tree) as scratch:
                found.append(CATCHERS[name](scratch, seed, *arguments))
        if baseline and name == "fuzz":
            race, clear_win = race_uniform(tree, *arguments)
        child = hunt_through_a_child(tree, *arguments) if name == "fuzz" else ""
        how = ", ".join(sorted({catch.how for catch in found}))
        runs = ", ".join(str(catch.runs) for catch in found if catch.runs)
        actions = ", ".join(str(catch.actions) for catch in found if catch.actions is not None)
        slowest = max(catch.seconds for catch in found)
        print(f"| {bug.bug} | {how} | {runs} | {actions} | {slowest:.1f} | {child} | {race} |",
              flush=True)
        if slowest > LIMIT_S:
            raise Survived(f"it took {slowest:.0f} s")
        catches += found
        race = " | "
    return catches, clear_win


def hunt_all(bugs: list[Bug], baseline: bool, whole_list: bool) -> bool:
    tree = fresh_copy()
    print("| bug | caught by | runs | actions | s | `--exec`: s | s to find | uniform: s to find |")
    print("| --- " * 8 + "|")
    sizes: list[int] = []
    clear_wins, survivors = 0, 0
    for bug in bugs:
        for file, source in bug.faulty_sources().items():
            (tree / file).write_text(source, encoding="utf-8")
        try:
            subprocess.run([tree / "ci/build"], stdout=subprocess.PIPE, check=True)
            catches, clear_win = hunt(bug, tree, baseline)
            sizes += [catch.actions for catch in catches if catch.actions is not None]
            clear_wins += clear_win
        except (Survived, subprocess.CalledProcessError) as why:
            print(f"| {bug.bug} | **survived**: {why} | | | | | | |", flush=True)
            survivors += 1
        for edit in bug.edits:
            shutil.copyfile(ROOT / edit.file, tree / edit.file)
    median = statistics.median(sizes or [0])
    print(f"\n{survivors} of {len(bugs)} survived. Median after shrinking: {median:g} actions.")
    if baseline:
        print(f"Uniform actions miss {clear_wins}, or take ten times as long for them.")
    wins_enough = clear_wins >= LEAST_CLEAR_WINS or not baseline
    good_overall = median <= MOST_MEDIAN_ACTIONS and wins_enough
    return survivors == 0 and (good_overall or not whole_list)


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/planted", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    parser.add_argument("--check", action="store_true", help="only see that each can be planted")
    parser.add_argument("--no-baseline", action="store_true", help="skip the uniform generator")
    options = parser.parse_args()
    folder = Path(__file__).resolve().parent
    paths = [folder / f"{name}.toml" for name in options.names]
    bugs = [Bug(path) for path in paths or sorted(folder.glob("*.toml"))]
    for bug in bugs:
        try:
            bug.faulty_sources()
        except DoesNotApply as why:
            print(f"{bug.bug}: {why}", file=sys.stderr)
            return 1
    if options.check:
        print(f"All {len(bugs)} planted bugs apply.")
        return 0
    return 0 if hunt_all(bugs, not options.no_baseline, not options.names) else 1


if __name__ == "__main__":
    sys.exit(main())
