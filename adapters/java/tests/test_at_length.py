"""What takes many starts of Java."""
import json
import shlex
from pathlib import Path

import pytest
from languages import ROOT, cairn
from programs import GSON, PYTHON_BAZAAR, QUICK_START, bank, bazaar, fuzz
from test_readmes import must, new_user, scripts, shell

JUNIT = ":".join(f"/usr/share/java/{name}.jar" for name in (
    "junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "junit-platform-console",
    "junit-platform-engine", "junit-platform-launcher", "junit-platform-reporting", "opentest4j",
    "apiguardian-api", "picocli", "open-test-reporting-events", "open-test-reporting-schema"))


def test_the_readme_runs_as_written(tmp_path: Path) -> None:
    settings = {**new_user("java", tmp_path), "GSON": GSON, "JUNIT": JUNIT,
                "JDK_JAVA_OPTIONS": " ".join(QUICK_START)}
    game = tmp_path / "game"
    game.mkdir()
    install, class_path = scripts("java", "Install")
    must(install, game, settings)
    for heading in ("Quick start", "In your tests", "A live server"):
        must(class_path + "".join(scripts("java", heading)), game, settings)
    other_seed = cairn(0, "export", game / "logs/dig.cairn").replace('"seed":"1"', '"seed":"2"')
    cairn(0, "import", "-", "-o", game / "logs/other.cairn", stdin=other_seed)
    done = shell(class_path + "".join(scripts("java", "In your tests")), game, settings)
    assert done.returncode != 0 and "other.cairn: diverged" in done.stdout
    assert " 1 tests successful" in done.stdout


def test_the_starter_leads_from_a_bug_to_a_test(tmp_path: Path) -> None:
    starter = json.loads((ROOT / "starters/java/starter.json").read_text())
    settings = {"JDK_JAVA_OPTIONS": " ".join(QUICK_START)}
    game, rules = shlex.quote(starter["exec"]), tmp_path / "src/main/java/game/Camp.java"
    must(f"cairn init java && {starter['build']} && cairn conform --exec {game}", tmp_path,
         settings)
    assert "skipped: replays/" in shell(starter["test"], tmp_path, settings).stdout
    found = shell(f"cairn fuzz --seed 1 --runs 2000 --first --exec {game}", tmp_path, settings)
    assert found.returncode == 1 and "came from nowhere" in found.stdout
    faulty = rules.read_text()
    rules.write_text(faulty.replace("// coins = taken", "coins = taken"))
    must(f"{starter['build']} && cairn accept findings --exec {game} && {starter['test']}",
         tmp_path, settings)
    rules.write_text(faulty)
    assert "Failures: 2" in shell(starter["test"], tmp_path, settings).stdout


def test_the_bazaar_plays_as_pythons_and_comes_back_from_loads(tmp_path: Path) -> None:
    cairn(0, *fuzz(bazaar(), tmp_path, 40), "--require", "same_after_restore")
    cairn(0, *fuzz(bazaar(), tmp_path, 10), "--against", shlex.join(PYTHON_BAZAAR))


def test_cairn_listens_for_the_game(tmp_path: Path) -> None:
    cairn(0, "record", "--listen", "127.0.0.1:0", "--exec", bazaar(), "--seed", "1", "--bots", "4",
          "-o", tmp_path / "a.cairn")
    cairn(0, "replay", tmp_path, "--exec", bazaar(), "--require", "state")


def test_the_bank_is_sound_under_every_fault(tmp_path: Path) -> None:
    cairn(0, "conform", "--exec", bank())
    cairn(0, *fuzz(bank(), tmp_path, 300), "--require",
          "all_or_nothing,nothing_gained_by_restart,nothing_lost_by_restart")


@pytest.mark.parametrize(("flags", "fault"), [
    ("--bug race", "sound_counts: failed"), ("--bug retry", "all_or_nothing: failed"),
    ("--fresh --bug buffered", "nothing_lost_by_restart: failed")])
def test_each_bug_of_the_bank_is_found(flags: str, fault: str, tmp_path: Path) -> None:
    assert fault in cairn(1, *fuzz(bank(*flags.split()), tmp_path, 5000))
