"""The live recorders. The vault plays its runs, says "played", and stops them at end of input."""
import collections
import contextlib
import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from languages import Json, Language, cairn, from_lines, run

RUNS, TICKS = 50, 40
ROOMY = 16 << 20
LINES_PER_TICK = 5  # Two actions, a rejection, a loot event and the holdings.


@dataclass
class Server:
    process: subprocess.Popen[str]
    input: IO[str]
    output: IO[str]
    errors: IO[str]


@contextlib.contextmanager
def serving(language: Language, mode: str, backlog_bytes: int) -> Iterator[Server]:
    command = [*language.vault, mode, str(RUNS), str(TICKS), str(backlog_bytes)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            yield Server(process, process.stdin, process.stdout, process.stderr)
        finally:
            process.kill()


def by_run(output: str) -> dict[str, list[Json]]:
    runs = collections.defaultdict(list)
    for line in from_lines(output):
        runs[line.pop("cairn_run")].append(line)
    return runs


def dropped_lines(errors: str) -> int:
    return sum(map(int, re.findall(r"the recorder dropped (\d+) lines", errors)))


def import_and_replay(language: Language, output: str, folder: Path) -> None:
    cairn(0, "import", "-", "--out", folder, stdin=output)
    report = cairn(0, "replay", folder, "--exec", shlex.join(language.vault), "--jobs", "1")
    assert len(list(folder.iterdir())) == report.count(": match") == RUNS, report


def test_the_lines_of_a_run(language: Language) -> None:
    done = run([*language.vault, "quiet", "1", "1", str(ROOMY)])
    [(name, (header, *lines))] = by_run(done.stdout).items()
    assert {key: header[key] for key in ("cairn", "run", "game", "seed", "build", "holdings")} == {
        "cairn": 1, "run": name, "game": "vault", "seed": "0", "holdings": {},
        "build": f"cairn-{language.name} 1.0"}
    assert "verbs" in header and "protocol" not in header
    assert lines == [
        {"tick": 0, "player": 1, "do": "roll"},
        {"tick": 0, "player": 2, "do": "hoard", "count": -1},
        {"tick": 0, "event": "rolled", "pips": 2},
        {"tick": 0, "event": "reject", "index": 1},
        {"tick": 0, "holdings_changed": {"player 1": [{"kind": "coin", "count": 2}]}},
        {"tick": 1, "stop": "stopped"}]


def test_the_action_that_crashes_a_server_is_recorded(language: Language) -> None:
    done = run([*language.vault, "quiet", "1", "1", str(ROOMY)], stdin="boom")
    [lines] = by_run(done.stdout).values()
    assert done.returncode != 0
    assert [line for line in lines if "do" in line][-1] == {"tick": 1, "player": 1, "do": "boom"}
    assert language.name == "c" or lines[-1] == {"tick": 2, "stop": "crashed"}


def test_fifty_runs_of_a_killed_server_import_and_replay(
        language: Language, tmp_path: Path) -> None:
    output, halfway = [], set()
    with serving(language, "live", ROOMY) as server:
        for line in server.output:
            output.append(line)
            if line.startswith("{") and json.loads(line).get("tick") == TICKS // 2:
                halfway.add(json.loads(line)["cairn_run"])
            if len(halfway) == RUNS:
                server.process.kill()
    assert any("stray" in line for line in output) and not any('"stop"' in line for line in output)
    import_and_replay(language, "".join(output), tmp_path)


def test_a_stalled_reader_never_blocks_and_each_line_is_kept_or_counted(
        language: Language, tmp_path: Path) -> None:
    with serving(language, "quiet", 100_000) as server:
        assert server.errors.readline() == "played\n"
        server.input.close()
        output, errors = server.output.read(), server.errors.read()
        assert server.process.wait() == 0
    runs = by_run(output).values()
    assert "salvaged" in {lines[-1]["stop"] for lines in runs}
    kept = sum(len(lines) - 2 for lines in runs)
    assert kept + dropped_lines(errors) == RUNS * TICKS * LINES_PER_TICK
    import_and_replay(language, output, tmp_path)


def test_a_reader_that_goes_away_does_not_end_the_game(language: Language) -> None:
    with serving(language, "quiet", ROOMY) as server:
        server.output.close()
        server.input.close()
        errors = server.errors.read()
        assert server.process.wait() == 0
    assert dropped_lines(errors) > 0
