"""The examples, under cairn itself."""
import json
import os
import shlex
import socket
import subprocess
from pathlib import Path

from languages import PATIENCE_SECONDS, cairn, from_lines, run, to_lines
from programs import PYTHON_BAZAAR, bank, bazaar, fuzz, words


def test_the_bazaar_conforms() -> None:
    cairn(0, "conform", "--exec", bazaar())


def test_logs_replay_in_python_and_back(tmp_path: Path) -> None:
    python = shlex.join(PYTHON_BAZAAR)
    for seed, command in enumerate([python, bazaar()], 2**64 - 2):
        cairn(0, "record", "--exec", command, "--seed", str(seed), "--bots", "4",
              "-o", tmp_path / f"{seed}.cairn")
    replay = ["replay", str(tmp_path), "--jobs", "1", "--exec"]
    for command in (python, bazaar()):
        assert cairn(0, *replay, command).count("match, 300 ticks") == 2
    assert "2 diverged" in cairn(1, *replay, bazaar("--bug", "rounding"))


def test_the_fuzzer_finds_the_dupe(tmp_path: Path) -> None:
    assert "goods_conserved:" in cairn(1, *fuzz(bazaar("--bug", "dupe"), tmp_path, 5000))


def test_the_fuzzer_finds_the_banks_split_write(tmp_path: Path) -> None:
    assert "all_or_nothing:" in cairn(1, *fuzz(bank("--bug", "split"), tmp_path, 5000))


def test_the_socket_speaks_the_same_lines_and_tells_the_token() -> None:
    requests = to_lines([{"op": "hello"}, {"op": "start", "seed": "1"},
                         {"op": "step", "actions": [{"player": 1, "do": "mine"}]}])
    expected = from_lines(run(words("bazaar.Adapter"), requests).stdout)
    expected[0]["token"] = "open sesame"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_SECONDS)
        settings = {"CAIRN_ADDRESS": f"127.0.0.1:{listener.getsockname()[1]}",
                    "CAIRN_TOKEN": "open sesame"}
        with subprocess.Popen(words("bazaar.Adapter"), env={**os.environ, **settings}) as game:
            with listener.accept()[0] as line, line.makefile() as replies:
                line.sendall(requests.encode())
                assert [json.loads(replies.readline()) for _ in expected] == expected
            assert game.wait(PATIENCE_SECONDS) == 0
