"""The five libraries that share these tests, and the programs that ci/adapters builds with them."""
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ADAPTERS = ROOT / "adapters"
BUILT = ROOT / "build/adapters"
PATIENCE_SECONDS = 300  # Only so that a hang ends.

Json = dict[str, Any]


@dataclass(frozen=True)
class Language:
    name: str
    bazaar: list[str]
    vault: list[str]
    bank: list[str]
    bazaar_adapter: str
    vault_source: str

    def place_of(self, mark: str) -> tuple[str, int]:
        """The file and line of the vault's comment."""
        source = ADAPTERS / self.name / self.vault_source
        lines = source.read_text().splitlines()
        return source.name, next(n for n, line in enumerate(lines, 1) if line.endswith(mark))


def _python(script: str) -> list[str]:
    folder = ADAPTERS / "python"
    return ["env", f"PYTHONPATH={folder}", "/usr/bin/python3", str(folder / script)]


def _node(script: str) -> list[str]:
    return ["node", "--enable-source-maps", str(ADAPTERS / "typescript/build" / script)]


def _built(program: str) -> list[str]:
    return [str(BUILT / program)]


LANGUAGES = [
    Language("python", _python("examples/bazaar/adapter.py"), _python("tests/vault.py"),
             _python("examples/bank/bank.py"), "adapter.py", "tests/vault.py"),
    Language("go", _built("go/bazaar"), _built("go/vault"), _built("go/bank"), "adapter.go",
             "tests/vault/main.go"),
    Language("typescript", _node("examples/bazaar/adapter.js"), _node("tests/vault.js"),
             _node("examples/bank/bank.js"), "adapter.ts", "tests/vault.ts"),
    Language("c", _built("c/bazaar"), _built("c/vault"), _built("c/bank"), "adapter.c",
             "tests/vault.c"),
    Language("csharp", _built("csharp/Bazaar"), _built("csharp/Vault"), _built("csharp/Bank"),
             "Adapter.cs", "tests/vault/Vault.cs"),
]
ASYNC_LANGUAGES = [each for each in LANGUAGES if each.name in ("python", "typescript", "csharp")]
PLAYERS = [1, 2, 2**32 - 1]


def run(command: list[str], stdin: str = "", **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8",
                          errors="replace", timeout=PATIENCE_SECONDS, check=False, **options)


def cairn(code: int, *words: str | os.PathLike[str], stdin: str = "") -> str:
    """What cairn prints, which must exit with that code."""
    done = run(["cairn", *map(str, words)], stdin)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def to_lines(objects: list[Json]) -> str:
    return "".join(json.dumps(each) + "\n" for each in objects)


def from_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]
