"""Fuzzes each package of packages.toml, and holds cairn to what that file expects.

Each finding must be made, shrunk and replayed. Any other is a false alarm, or a bug that has yet
to be confirmed, and fails too. With them all set aside, the campaign takes other ways, and may
find only what comes past one of them.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MOST_ACTIONS = 10
# Only the number of runs may limit a campaign, so that a busy machine gives the same answer.
AMPLE_SECONDS = "600"


class Unmet(Exception):
    """Something did not go as packages.toml expects."""


@dataclass
class Finding:
    property: str
    says: str
    verbs: list[str]

    def describes(self, detail: str) -> bool:
        return re.search(self.says, detail) is not None


@dataclass
class Package:
    name: str
    file: str
    runs: int
    findings: list[Finding]


def read_packages() -> list[Package]:
    listed = tomllib.loads((HERE / "packages.toml").read_text())["package"]
    return [Package(**each | {"findings": [Finding(**finding) for finding in each["findings"]]})
            for each in listed]


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unmet(otherwise)


def run(command: list[str], exits: set[int]) -> str:
    done = subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=False)
    expect(done.returncode in exits,
           f"`{shlex.join(command)}` exited with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def cairn(package: Package, *arguments: str, exits: set[int]) -> Any:
    child = f"node adapters/{package.file}"
    return json.loads(run(["cairn", *arguments, "--exec", child, "--json"], exits))


def conform(package: Package) -> None:
    """`conform` plays the game too, so it may meet the package's bugs, but no other fault."""
    report = cairn(package, "conform", exits={0, 1} if package.findings else {0})
    for fault in report["faults"]:
        expect(any(finding.describes(fault["detail"]) for finding in package.findings),
               f"conform fails {fault['check']}: {fault['detail']}")
    passed = [check["name"] for check in report["checks"] if check["status"] == "passed"]
    expect("save_and_load" in passed, "its state is not saved")


def verbs_of(log: str) -> list[str]:
    lines = map(json.loads, run(["cairn", "export", log], {0}).splitlines())
    return [line["do"] for line in lines if "do" in line]


def is_instance(failure: Any, finding: Finding) -> bool:
    return (failure["property"] == finding.property and finding.describes(failure["detail"])
            and set(finding.verbs) <= set(verbs_of(failure["log"])))


def comes_past_another(failure: Any) -> bool:
    return any(line["label"] == "past" for line in failure["lines"])


def check_log(package: Package, failure: Any) -> None:
    name, verbs = failure["property"], verbs_of(failure["log"])
    expect(len(verbs) <= MOST_ACTIONS, f"{name} is shrunk only to {len(verbs)} actions")
    [result] = cairn(package, "replay", failure["log"], exits={1})["results"]
    told = "\n".join([result["summary"], *(line["text"] for line in result["lines"])])
    expect(result["property"] == name and failure["detail"].splitlines()[0] in told,
           f"{name} fails in another way when it is replayed:\n{told}")
    print(f"  {name} after {failure['seconds']:.1f} s: {failure['cause']}", flush=True)
    for line in failure["lines"][:len(verbs)]:
        print(f"    {line['text']}")


def try_package(package: Package, seed: int, folder: str) -> None:
    if package.findings:
        run(["node", f"proofs/{package.file}"], {0})
    conform(package)
    failures = cairn(package, "fuzz", "--seed", str(seed), "--runs", str(package.runs),
                     "--jobs", "1", "--shrink-time", AMPLE_SECONDS, "--out", folder,
                     exits={0, 1})["failures"]
    for failure in failures:
        expect(comes_past_another(failure)
               or any(is_instance(failure, finding) for finding in package.findings),
               f"unexpected {failure['property']}: {failure['detail']}")
        check_log(package, failure)
    for finding in package.findings:
        expect(any(is_instance(failure, finding) for failure in failures),
               f"not found in {package.runs} runs: {finding}")
    if failures:
        others = cairn(package, "fuzz", "--seed", str(seed), "--runs", str(package.runs),
                       "--known", folder, "--out", f"{folder}/new", exits={0, 1})["failures"]
        causes = [each["cause"] for each in others]
        expect(all(map(comes_past_another, others)), f"with those known, it finds {causes}")
        print(f"  with those known: {', '.join(causes) or 'nothing'}")


def passes(package: Package, seed: int) -> bool:
    print(package.name, flush=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            try_package(package, seed, folder)
    except Unmet as unmet:
        print(f"  FAILED: {unmet}", flush=True)
        return False
    return True


def main() -> int:
    packages = {package.name: package for package in read_packages()}
    flags = argparse.ArgumentParser(prog="ci/real", description=__doc__)
    flags.add_argument("names", nargs="*", help=f"only these of {', '.join(packages)}")
    flags.add_argument("--seed", type=int, default=1)
    options = flags.parse_args()
    if unknown := set(options.names) - set(packages):
        flags.error(f"packages.toml has no {', '.join(sorted(unknown))}")
    results = [passes(packages[name], options.seed) for name in options.names or packages]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
