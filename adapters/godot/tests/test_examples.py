"""The examples, the README and the starter, under cairn itself."""
import json
import shlex
import socket
import subprocess
from pathlib import Path

import pytest
from languages import BUILT, PATIENCE_SECONDS, ROOT, cairn
from programs import PYTHON_BAZAAR, bazaar, fuzz, words
from test_readmes import must, new_user, scripts, shell

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://replay.gd" id="1"]
[node name="Replay" type="Node"]
script = ExtResource("1")
"""


def test_the_bazaar_conforms() -> None:
    cairn(0, "conform", "--exec", bazaar())


def test_logs_replay_in_python_and_back(tmp_path: Path) -> None:
    for seed, command in enumerate([PYTHON_BAZAAR, bazaar()], 2**64 - 2):
        cairn(0, "record", "--exec", command, "--seed", str(seed), "--bots", "4",
              "-o", tmp_path / f"{seed}.cairn")
    replay = ["replay", str(tmp_path), "--jobs", "1", "--exec"]
    for command in (PYTHON_BAZAAR, bazaar()):
        assert cairn(0, *replay, command).count("match, 300 ticks") == 2
    assert "2 diverged" in cairn(1, *replay, bazaar("--bug", "rounding"))


def test_the_fuzzer_finds_the_dupe_and_nothing_else(tmp_path: Path) -> None:
    cairn(0, *fuzz(bazaar(), tmp_path, 20), "--require", "same_after_restore")
    cairn(0, *fuzz(bazaar(), tmp_path, 4), "--against", PYTHON_BAZAAR)
    assert "goods_conserved:" in cairn(1, *fuzz(bazaar("--bug", "dupe"), tmp_path, 5000))


@pytest.mark.parametrize(("bug", "problem"), [("rarity", "rarity"), ("round", "sword")])
def test_parity_blames_only_the_faulty_client(bug: str, problem: str, tmp_path: Path) -> None:
    anvil, views = str(BUILT / "godot/anvil"), [tmp_path / "sound.jsonl", tmp_path / "other.jsonl"]
    with (open(tmp_path / "output", "w") as output,
          subprocess.Popen([anvil, "-live"], stdout=output, stderr=subprocess.PIPE) as server):
        assert server.stderr
        port = server.stderr.readline().decode().strip().partition(":")[2]
        clients = [subprocess.Popen(words("examples/anvil/client.gd", port, str(view), each))
                   for each, view in zip(["none", bug], views)]
        for process in [*clients, server]:
            assert process.wait(PATIENCE_SECONDS) == 0
    cairn(0, "import", tmp_path / "output", "--out", tmp_path / "logs")
    [log] = (tmp_path / "logs").iterdir()
    report = cairn(1, "parity", log, *views, "--exec", anvil, "--json",
                   "--require", "views,same_run,every_player")
    sound, other = json.loads(report)["results"]
    assert (sound["verdict"], sound["compared"]) == ("agrees", ["count", "id", "kind", "rarity"])
    assert other["verdict"] == "mismatch" and problem in " ".join(other["fields"])


def test_the_readme_runs_as_written(tmp_path: Path) -> None:
    settings, game = new_user("godot", tmp_path), tmp_path / "game"
    game.mkdir()
    for heading in ("Install", "Quick start", "In your tests"):
        must("".join(scripts("godot", heading)), game, settings)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    scene, listen = (each.replace("7777", port) for each in scripts("godot", "From the editor"))
    must(scene, game, settings)
    (game / "replay.tscn").write_text(SCENE)
    with subprocess.Popen(["godot", "--headless", "replay.tscn"], cwd=game) as editor:
        must(listen, game, settings)
        assert editor.wait(PATIENCE_SECONDS) == 0


def test_the_starter_leads_from_a_bug_to_a_test(tmp_path: Path) -> None:
    starter = json.loads((ROOT / "starters/godot/starter.json").read_text())
    game, rules = shlex.quote(starter["exec"]), tmp_path / "camp.gd"
    must(f"cairn init godot && cairn conform --exec {game}", tmp_path, {})
    assert "skipped: replays/" in shell(starter["test"], tmp_path, {}).stdout
    found = shell(f"cairn fuzz --seed 1 --runs 2000 --first --exec {game}", tmp_path, {})
    assert found.returncode == 1 and "came from nowhere" in found.stdout
    faulty = rules.read_text()
    rules.write_text(faulty.replace("# coins = taken", "coins = taken"))
    must(f"cairn accept findings --exec {game} && {starter['test']}", tmp_path, {})
    rules.write_text(faulty)
    assert shell(starter["test"], tmp_path, {}).returncode == 1
