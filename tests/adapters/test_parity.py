"""A Go server and two Node clients, over loopback."""
import json
import subprocess
from pathlib import Path

import pytest
from languages import ADAPTERS, BUILT, PATIENCE_SECONDS, cairn

SERVER = str(BUILT / "go/anvil")
CLIENT = str(ADAPTERS / "typescript/build/examples/anvil/client.js")


@pytest.mark.parametrize(("bug", "problem"), [
    ("none", ""), ("drop", "ore"), ("round", "#11529215046068"), ("count", "ore: ")])
def test_parity_blames_only_the_faulty_client(bug: str, problem: str, tmp_path: Path) -> None:
    views = [tmp_path / "sound.jsonl", tmp_path / "other.jsonl"]
    with (open(tmp_path / "output", "w") as output, open(views[0], "w") as sound,
          open(views[1], "w") as other,
          subprocess.Popen([SERVER, "-live"], stdout=output, stderr=subprocess.PIPE) as server):
        assert server.stderr
        port = server.stderr.readline().decode().strip().partition(":")[2]
        clients = [subprocess.Popen(["node", CLIENT, port, each], stdout=view)
                   for each, view in [("none", sound), (bug, other)]]
        for process in [*clients, server]:
            assert process.wait(PATIENCE_SECONDS) == 0
    cairn(0, "import", tmp_path / "output", "--out", tmp_path / "logs")
    [log] = (tmp_path / "logs").iterdir()
    report = cairn(1 if problem else 0, "parity", log, *views, "--exec", SERVER, "--json",
                   "--require", "views,same_run,every_player")
    first, second = json.loads(report)["results"]
    assert (first["verdict"], first["compared"]) == ("agrees", ["count", "id", "kind"])
    assert second["verdict"] == ("mismatch" if problem else "agrees")
    assert problem in " ".join(second["fields"])
