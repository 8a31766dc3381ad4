"""Whole programs under each Lua, and under cairn itself."""
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

LIBRARY = Path(__file__).resolve().parents[1]
ROOT = LIBRARY.parents[1]
LUAS = ["lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit"]
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
PYTHON_BAZAAR = shlex.join(["env", f"PYTHONPATH={ROOT}/adapters/python", "/usr/bin/python3",
                            f"{ROOT}/adapters/python/examples/bazaar/adapter.py"])


def bazaar(lua: str, *flags: str) -> str:
    return shlex.join([lua, f"{LIBRARY}/examples/bazaar/adapter.lua", *flags])


def run(code: int, *words: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def pythons_log(tmp_path_factory: pytest.TempPathFactory) -> Path:
    log = tmp_path_factory.mktemp("logs") / "python.cairn"
    run(0, "cairn", "record", "--exec", PYTHON_BAZAAR, "--seed", str(2**64 - 1), "--bots", "4",
        "-o", log)
    return log


@pytest.mark.parametrize("lua", LUAS)
def test_pythons_log_replays(lua: str, pythons_log: Path) -> None:
    report = run(0, "cairn", "replay", pythons_log, "--exec", bazaar(lua), "--require", "loot")
    assert "match, 300 ticks" in report.stdout


def test_its_log_replays_in_python_and_has_the_same_state_in_another_lua() -> None:
    run(0, "cairn", "record", "--exec", bazaar("lua5.1"), "--seed", str(2**63 + 1), "--bots", "4",
        "-o", "lua.cairn")
    run(0, "cairn", "replay", "lua.cairn", "--exec", PYTHON_BAZAAR, "--require", "loot")
    run(0, "cairn", "replay", "lua.cairn", "--exec", bazaar("lua5.4"), "--deep",
        "--require", "state,invariants,restore")


@pytest.mark.parametrize("lua", ["lua5.1", "lua5.4", "luajit"])
def test_it_conforms(lua: str) -> None:
    run(0, "cairn", "conform", "--exec", bazaar(lua))


def test_other_rounding_diverges_over_a_socket(pythons_log: Path) -> None:
    report = run(1, "cairn", "replay", pythons_log, "--listen", "127.0.0.1:0",
                 "--exec", bazaar("lua5.3", "--bug", "rounding") + " </dev/null >/dev/null")
    assert "diverged" in report.stdout and "sell" in report.stdout


def test_the_fuzzer_finds_the_dupe_and_nothing_else() -> None:
    fuzz = ["cairn", "fuzz", "--seed", "1", "--jobs", "1", "--first", "--exec"]
    run(0, *fuzz, bazaar("luajit"), "--runs", "4")
    report = run(1, *fuzz, bazaar("luajit", "--bug", "dupe"), "--runs", "5000")
    assert "goods_conserved" in report.stdout


def serve(lua: str, program: str, *requests: Any, **variables: str) -> tuple[list[Any], str]:
    """The replies, and standard error."""
    paths = f"{LIBRARY}/?.lua;{LIBRARY}/tests/?.lua"
    done = run(0, lua, "-e", f'local cairn = require("cairn")\n{program}\ncairn.serve(game)',
               input="".join(json.dumps(each) + "\n" for each in requests),
               env={**os.environ, "LUA_PATH": paths, **variables})
    return [json.loads(line) for line in done.stdout.split("\n") if line[:1] == "{"], done.stderr


def act(word: str) -> dict[str, Any]:
    return {"op": "step", "actions": [{"player": 1, "do": "act", "word": word}]}


@pytest.mark.parametrize("lua", LUAS)
def test_prints_never_break_a_reply_and_the_time_zone_is_told(lua: str) -> None:
    program = """io.write("loading...")
      local game = cairn.game({ name = "loud", start = function()
        print("a", 1); io.write("b"); io.stdout:write("c"); return {} end })"""
    (seen, opening), errors = serve(lua, program, {"op": "environment"},
                                    {"op": "start", "seed": "1"}, TZ="America/Phoenix")
    assert (seen["utc_offset"], opening, errors) == (-7 * 3600, {}, "a\t1\nbc")


@pytest.mark.parametrize("lua", LUAS)
def test_coverage_tells_each_line_as_it_ran(lua: str) -> None:
    program = """local game = cairn.game({ name = "shapes", start = function() return {} end })
      game:verb("act", require("shapes").act, cairn.name("word"))"""
    path = LIBRARY / "tests/shapes.lua"

    def marked(*marks: str) -> list[int]:
        return [n for n, line in enumerate(path.read_text().split("\n"), 1) if line.endswith(marks)]

    requests = [{"op": "hello"}, {"op": "start", "seed": "1"}, act("no"), act("yes"), act("yes"),
                act("no"), {"op": "source"}]
    (hello, _, rejected, accepted, *again, source), _ = serve(lua, program, *requests,
                                                              CAIRN_COVERAGE="1")
    assert "coverage" in hello["can"]
    assert "coverage" not in serve(lua, program, *requests)[0][0]["can"]
    assert accepted["ran"] == {str(path): marked("RAN")}
    assert rejected["ran_rejected"][str(path)][-1:] == marked("REJECTED") and "ran" not in rejected
    assert [list(reply) for reply in again] == [["events"], ["events"]]
    [file] = source["files"]
    assert file["lines"] == marked("RAN", "REJECTED", "NEVER")
    assert file["functions"] == [{"name": "never_called", "line": 4, "first": 5, "last": 6},
                                 {"name": "shapes.act", "line": 13, "first": 14, "last": 27},
                                 {"name": "shapes.in_a_coroutine", "line": 29, "first": 30,
                                  "last": 32}]
    assert source["constants"] == ['open "sesame"', "no", 10, "end", 1, 3, "told to", 42]


def scripts(heading: str) -> list[str]:
    section = (LIBRARY / "README.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [text if kind == "sh" else f"cat > {file} <<'END'\n{text}END\n"
            for file, kind, text in BLOCK.findall(section)]


@pytest.mark.parametrize("way", range(len(scripts("Install"))))
def test_the_readme_runs_as_written(way: int, tmp_path: Path) -> None:
    shutil.copytree(LIBRARY, tmp_path / "source/adapters/lua")
    script = [scripts("Install")[way], *scripts("Quick start"), *scripts("In your tests")]
    settings = {**os.environ, "CAIRN_SRC": f"{tmp_path}/source"}
    run(0, "bash", "-euc", "".join(script), env=settings)
    if way == 0:
        game = Path("purse.lua")
        game.write_text(game.read_text().replace("1 + purse.dice", "2 + purse.dice"))
        assert "diverged" in run(1, "lua", "test_logs.lua").stdout
