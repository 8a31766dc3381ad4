"""The real bug with which the README opens."""
import shutil
from pathlib import Path

from languages import ADAPTERS, ROOT
from test_readmes import BLOCK, must, shell


def block_of_the_readme(language: str) -> str:
    blocks = BLOCK.findall((ROOT / "README.md").read_text())
    return next(str(text) for _, kind, text in blocks if kind == language)


def finds_the_real_bug(library: Path, folder: Path, settings: dict[str, str]) -> None:
    shutil.copytree(ROOT / "tests/real/adapters", folder / "adapters")
    (folder / "package.json").write_text('{"type": "module"}')
    must(f"npm install --no-audit --no-fund --ignore-scripts itempile@2.0.0 '{library}'",
         folder, settings)
    source = (folder / "node_modules/itempile/itempile.js").read_text()
    assert block_of_the_readme("js") in source
    command, *shown, _ = block_of_the_readme("console").splitlines()
    done = shell(command.removeprefix("$ "), folder, settings)
    assert done.returncode == 1 and "\n".join(shown) in done.stdout, done.stdout + done.stderr


def test_it_gives_the_report_that_is_shown(tmp_path: Path) -> None:
    library = shutil.copytree(ADAPTERS / "typescript", tmp_path / "library",
                              ignore=shutil.ignore_patterns("node_modules"))
    must("npm pkg delete scripts devDependencies", library, {})
    finds_the_real_bug(library, tmp_path, {})
