"""From `cairn init` in an empty folder to a first test. Java and Godot do so in ci/long."""
import json
import re
import shlex
from pathlib import Path

import pytest
from languages import cairn
from test_readmes import must, shell


@pytest.mark.parametrize("name", ["c", "csharp", "go", "javascript", "lua", "python"])
def test_a_starter_leads_to_a_first_test(name: str, tmp_path: Path) -> None:
    game = tmp_path / "game"
    starter = json.loads(cairn(0, "init", name, game, "--json"))
    settings = {"GOPROXY": "off", "npm_config_prefer_offline": "true"}
    first = "PATH=/usr/bin:$PATH; " if name == "python" else ""  # Debian's has pytest.
    build, test = starter["build"] or "true", first + starter["test"]
    flags = "--exec " + shlex.quote(starter["exec"])
    must(f"{build}; cairn conform {flags}; {test}", game, settings)
    found = shell(f"cairn fuzz --seed 1 --runs 2000 --first --jobs 1 {flags}", game, settings)
    assert found.returncode == 1 and "goods_conserved" in found.stdout, found.stdout + found.stderr

    [source] = [game / file for file in starter["files"] if "MEND\n" in (game / file).read_text()]
    faulty = source.read_text()
    source.write_text(re.sub(r"(?m)^(\s*)(//|#|--) (.*MEND)$", r"\1\3", faulty))
    must(f"{build}; cairn accept findings {flags}; {test}", game, settings)
    source.write_text(faulty)
    must(build, game, settings)
    assert shell(test, game, settings).returncode != 0
    assert flags in (game / ".github/workflows/loot.yml").read_text().replace(
        f"--exec {starter['exec']}", flags)
