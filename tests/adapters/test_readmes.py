"""Runs each README outside the checkout, once for each way to install that it gives."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from languages import ADAPTERS, LANGUAGES, ROOT, cairn, run
from servers import exported

BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
SECTIONS_ON_FAULTS = {"python": "Stores and faults", "csharp": "Restarts, failed calls and races"}
GIT_CONFIG = """[user]
name = test
email = test@example.invalid
[protocol]
allow = never
[protocol "file"]
allow = always
"""


def scripts(language: str, heading: str) -> list[str]:
    """A section's blocks as shell: those that are not shell write the file named before them."""
    readme = (ADAPTERS / language / "README.md").read_text()
    section = readme.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [text if kind == "sh" else f"cat > {file} <<'END'\n{text}END\n"
            for file, kind, text in BLOCK.findall(section)]


WAYS = [(each.name, way) for each in LANGUAGES for way in range(len(scripts(each.name, "Install")))]


def shell(script: str, folder: Path, settings: dict[str, str]) -> subprocess.CompletedProcess[str]:
    return run(["bash", "-euc", script], cwd=folder, env={**os.environ, **settings})


def must(script: str, folder: Path, settings: dict[str, str]) -> None:
    done = shell(script, folder, settings)
    assert done.returncode == 0, script + done.stdout + done.stderr


def new_user(language: str, home: Path) -> dict[str, str]:
    """The settings of one who has a checkout and its remote, and nothing of it installed."""
    listing = ["git", "ls-files", "-co", "--exclude-standard", f"adapters/{language}"]
    for file in run(listing, cwd=ROOT).stdout.splitlines():
        (home / "source" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, home / "source" / file)
    (home / "gitconfig").write_text(GIT_CONFIG)
    shutil.copy(ADAPTERS / "csharp/nuget.config", home)
    settings = {
        "CAIRN_SRC": f"{home}/source", "CAIRN_URL": f"file://{home}/remote.git",
        "PATH": f"{home}/venv/bin:{os.environ['PATH']}", "GIT_CONFIG_GLOBAL": f"{home}/gitconfig",
        "GOMODCACHE": f"{home}/modules", "GOFLAGS": "-modcacherw -buildvcs=false", "GOPROXY": "off",
        "NUGET_PACKAGES": f"{home}/nuget", "npm_config_prefer_offline": "true"}
    must("git init -q && git add -A && git commit -qm copy && git clone -q --bare . ../remote.git",
         home / "source", settings)
    if language == "python":
        must("/usr/bin/python3 -m venv --system-site-packages venv", home, settings)
    return settings


@pytest.mark.parametrize(("name", "way"), WAYS)
def test_the_readme_runs_as_written(name: str, way: int, tmp_path: Path) -> None:
    settings, game = new_user(name, tmp_path), tmp_path / "game"
    game.mkdir()
    for script in [scripts(name, "Install")[way], *scripts(name, "Quick start")]:
        must(script, game, settings)
    if way > 0:
        return
    own_tests = "".join(scripts(name, "In your tests"))
    must(own_tests, game, settings)
    other_seed = cairn(0, "export", game / "logs/dig.cairn").replace('"seed":"1"', '"seed":"2"')
    cairn(0, "import", "-", "-o", game / "logs/other.cairn", stdin=other_seed)
    done = shell(own_tests, game, settings)
    assert done.returncode != 0 and "other.cairn: diverged" in done.stdout
    must("".join(scripts(name, "A live server")), game, settings)
    assert exported(game / "runs")[-1]["stop"] == "stopped"
    if name in SECTIONS_ON_FAULTS:
        must("".join(scripts(name, SECTIONS_ON_FAULTS[name])), game, settings)
