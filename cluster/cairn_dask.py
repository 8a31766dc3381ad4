#!/usr/bin/python3
"""Runs the shards of a cairn campaign on a Dask cluster, and prints the merged JSON report.

Example:
  cairn-dask --scheduler tcp://HOST:8786 --shards 64 -- fuzz --seed 1 --runs 1000000

Every worker needs the same cairn on its PATH, and any pack or logs at the same absolute paths.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from asyncio import CancelledError as CancelledTask
from concurrent.futures import CancelledError
from pathlib import Path
from xml.etree import ElementTree

from distributed import Client, KilledWorker, as_completed

CANNOT = 2  # cairn's exit code for a job that it could not do.
JUNIT = "junit.xml"

# A shard's report, and its failing logs and JUnit report by file name.
Outcome = tuple[str, dict[str, bytes]]


def run_shard(program: str, command: list[str], shard: str, junit: bool) -> Outcome:
    """On a worker. Raises if the shard gave no report, so that Dask tries it again."""
    with tempfile.TemporaryDirectory() as folder:
        out = ["--out", folder] if command[0] == "fuzz" else []
        out += ["--junit", str(Path(folder, JUNIT))] if junit else []
        done = subprocess.run(
            [program, *command, *out, "--shard", shard, "--jobs", "1", "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        try:
            report = json.loads(done.stdout)
        except ValueError:
            cause = done.stderr.strip() or f"it ended with {done.returncode}"
            raise RuntimeError(f"shard {shard}: {cause}") from None
        if report.get("interrupted"):
            raise RuntimeError(f"shard {shard} was interrupted")
        return done.stdout, {file.name: file.read_bytes() for file in Path(folder).glob("*.*")}


def gather(options: argparse.Namespace) -> list[Outcome]:
    with Client(options.scheduler, scheduler_file=options.scheduler_file) as client:
        futures = [
            client.submit(
                run_shard,
                options.cairn,
                options.command,
                f"{index}/{options.shards}",
                options.junit is not None,
                retries=options.retries,
                pure=False,
            )
            for index in range(options.shards)
        ]
        outcomes: dict[object, Outcome] = {}
        for future in as_completed(futures):
            outcomes[future] = future.result()
            print(f"{len(outcomes)} of {options.shards} shards", file=sys.stderr)
        return [outcomes[future] for future in futures]


def write_junit(outcomes: list[Outcome], path: Path) -> None:
    """One report, with the suites of every shard."""
    suites = ElementTree.Element("testsuites")
    for index, (_, files) in enumerate(outcomes):
        for suite in ElementTree.fromstring(files[JUNIT]):
            suite.set("name", f"{suite.get('name')}, shard {index}/{len(outcomes)}")
            suites.append(suite)
    ElementTree.ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def merge(program: str, outcomes: list[Outcome], out: Path) -> int:
    """Prints the merged report, and keeps the logs that it names. Gives the exit code."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.json") for index in range(len(outcomes))]
        for path, (report, _) in zip(paths, outcomes, strict=True):
            path.write_text(report, encoding="utf-8")
        done = subprocess.run([program, "merge", *paths], stdout=subprocess.PIPE, check=False)
    if not done.stdout:
        return CANNOT
    merged = json.loads(done.stdout)
    logs = {name: log for _, some in outcomes for name, log in some.items()}
    for failure in merged.get("failures", []):
        for key in ("log", "unshrunk_log"):
            if name := Path(failure[key]).name:
                out.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(logs[name])
                failure[key] = str(out / name)
    print(json.dumps(merged, indent=2))
    return done.returncode


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a running Dask scheduler")
    where.add_argument("--scheduler-file", metavar="FILE", help="which that scheduler wrote")
    parser.add_argument("--shards", type=int, default=16, metavar="N", help="default 16")
    parser.add_argument("--retries", type=int, default=2, metavar="N", help="default 2")
    parser.add_argument("--out", type=Path, default=Path("findings"), help="for failing logs")
    parser.add_argument("--cairn", default="cairn", metavar="PROGRAM", help="here and on workers")
    parser.add_argument("command", nargs="+", help="after --: fuzz, replay or seeds, with flags")
    options = parser.parse_args()
    # Each shard would write the same file, and on another machine.
    taken = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    taken.add_argument("--junit", type=Path)
    options.command = taken.parse_known_args(options.command, options)[1]
    if options.command[:1] not in (["fuzz"], ["replay"], ["seeds"]) or options.shards < 1:
        parser.error("the command must be fuzz, replay or seeds, in at least one shard")
    if options.scheduler_file and not Path(options.scheduler_file).is_file():
        parser.error(f"{options.scheduler_file}: no such file")
    return options


def main() -> int:
    options = parse_options()
    try:
        outcomes = gather(options)
        if options.junit:
            write_junit(outcomes, options.junit)
        return merge(options.cairn, outcomes, options.out)
    except (CancelledError, CancelledTask):
        print("cairn-dask: the scheduler is gone, or has cancelled the shards", file=sys.stderr)
    except (OSError, RuntimeError, ValueError, KilledWorker) as error:
        print(f"cairn-dask: {error}", file=sys.stderr)
    return CANNOT


if __name__ == "__main__":
    sys.exit(main())
