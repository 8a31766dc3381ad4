"""The README's quick start, for a user who has the server on the PATH."""
import os
import re
from pathlib import Path

from playing import FOLDER, run, servers


def test_the_quick_start_runs_as_written(tmp_path: Path) -> None:
    section = (FOLDER / "README.md").read_text().split("\n## Quick start\n")[1].split("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    (tmp_path / "luantiserver").symlink_to(servers()[0])
    settings = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}",
                "CAIRN_SRC": str(FOLDER.parents[1])}
    expecting_findings = re.sub(r"(.*\S) +# exits with 1", r"{ \1; } || [ $? = 1 ]", script)
    done = run("bash", "-euc", expecting_findings, cwd=tmp_path, env=settings)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search("cause +goods vanish .*currency:barter", done.stdout), done.stdout
