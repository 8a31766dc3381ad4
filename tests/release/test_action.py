"""Plays the shell steps of action.yml, as a runner would."""
import re

import pytest
import yaml
from artifacts import artifact
from languages import ADAPTERS, ROOT
from test_front_page import block_of_the_readme
from test_readmes import shell

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def failed_steps(folder, **given):
    inputs = {name: each.get("default") for name, each in ACTION["inputs"].items()} | given
    (folder / "path").write_text("")
    failed = []
    for step in ACTION["runs"]["steps"]:
        needed = re.findall(r"inputs\.(\w+) != ''", step.get("if", ""))
        if "run" not in step or not all(inputs[name] for name in needed):
            continue
        settings = {key: inputs[re.fullmatch(r"\${{ inputs\.(\w+) }}", value)[1]]
                    for key, value in step["env"].items()}
        settings |= {"RUNNER_TEMP": f"{folder}/temp", "GITHUB_PATH": f"{folder}/path",
                     "GITHUB_STEP_SUMMARY": f"{folder}/summary",
                     "PYTHONPATH": str(ADAPTERS / "python"),
                     "PATH": ":".join([*(folder / "path").read_text().split(), "/usr/bin"])}
        if shell(step["run"], folder, settings).returncode != 0:
            failed.append(step["name"])
    return failed


@pytest.mark.parametrize(("game", "failures"), [
    ("mended.py", []), ("camp.py", ["Compare with the base branch", "Fuzz"])])
def test_a_job_fails_only_with_the_bug(game, failures, user, tmp_path):
    camp = block_of_the_readme("python")
    (tmp_path / "camp.py").write_text(camp)
    (tmp_path / "mended.py").write_text(camp.replace("and to in", "and player != to in"))
    (tmp_path / "replays").mkdir()
    recorded = shell("""echo '{"tick":0,"player":1,"do":"dig"}' > dig.jsonl
        cairn record --exec 'python3 mended.py' --seed 1 --script dig.jsonl -o replays/dig.cairn""",
                     tmp_path, {**user, "PYTHONPATH": str(ADAPTERS / "python")})
    assert recorded.returncode == 0, recorded.stderr
    assert failed_steps(tmp_path, exec=f"python3 '{game}'", against="python3 mended.py",
                        archive=str(artifact("cairn-*-linux-*.tar.gz")),
                        flags="--runs 100 --seed 1") == failures
    assert all((tmp_path / name).exists() for name in ("replay.xml", "fuzz.xml", "fuzz.html"))
    assert ("findings/against-" in (tmp_path / "summary").read_text()) == bool(failures)
