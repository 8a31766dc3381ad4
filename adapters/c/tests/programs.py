"""The programs that ci/libraries/c builds, and requests for them."""
import json
import os
import subprocess
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent
LIBRARY = TESTS.parent
BUILT = Path(os.environ.get("BUILT", LIBRARY.parents[1] / "build/adapters/c"))
EMULATORS = {".exe": ["wine"], "_arm64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]}
PATIENCE_SECONDS = 300  # Only so that a hang ends.

Json = dict[str, Any]

HELLO: Json = {"op": "hello", "protocol": 1}
START: Json = {"op": "start", "seed": "1"}
SAVE: Json = {"op": "save"}


def act(verb: str, player: int = 1, **arguments: Any) -> Json:
    return {"player": player, "do": verb, **arguments}


def step(*actions: Json, **more: Any) -> Json:
    return {"op": "step", "actions": list(actions), **more}


def command(program: str) -> list[str]:
    name, *words = program.split()
    emulator = [word for end, each in EMULATORS.items() if name.endswith(end) for word in each]
    return [*emulator, str(BUILT / name), *words]


def run(program: str, *requests: Json, **settings: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command(program), input="".join(json.dumps(each) + "\n" for each in requests),
        env={**os.environ, **settings}, capture_output=True, text=True, timeout=PATIENCE_SECONDS)


def replies_of(done: subprocess.CompletedProcess[str]) -> list[Json]:
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines() if line]


def ask(program: str, *requests: Json, **settings: str) -> list[Json]:
    replies = replies_of(run(program, *requests, **settings))
    assert len(replies) == len(requests)
    return replies


def line_of(file: str, mark: str) -> int:
    lines = (TESTS / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
