"""The add-on's examples and tests, as commands."""
import shlex
from pathlib import Path

from languages import ADAPTERS, LANGUAGES

PROJECT = ADAPTERS / "godot"
PYTHON_BAZAAR = shlex.join(next(each.bazaar for each in LANGUAGES if each.name == "python"))


def words(script: str, *flags: str) -> list[str]:
    return ["godot", "--headless", "--no-header", "--path", str(PROJECT), "--script", script, "--",
            *flags]


def bazaar(*flags: str) -> str:
    return shlex.join(words("examples/bazaar/adapter.gd", *flags))


def fuzz(command: str, findings: Path, runs: int) -> list[str]:
    return ["fuzz", "--seed", "1", "--jobs", "1", "--first", "--runs", str(runs),
            "--out", str(findings), "--exec", command]
