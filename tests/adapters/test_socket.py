"""Each library connects to a cairn that has not started it."""
import json
import os
import re
import subprocess
from pathlib import Path

from languages import PATIENCE_SECONDS, Language, run


def test_the_dupe_is_found_through_the_socket(language: Language, tmp_path: Path) -> None:
    settings = {**os.environ, "CAIRN_TOKEN": "sesame"}
    words = ["cairn", "fuzz", "--seed", "1", "--runs", "5000", "--first", "--json", "--out",
             str(tmp_path), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          env=settings) as fuzzer:
        assert fuzzer.stderr
        [address] = re.findall(r"CAIRN_ADDRESS=(\S+)", fuzzer.stderr.readline())
        game = run([*language.bazaar, "--bug", "dupe"], env={**settings, "CAIRN_ADDRESS": address})
        report, _ = fuzzer.communicate(timeout=PATIENCE_SECONDS)
    [failure] = json.loads(report)["failures"]
    assert (game.returncode, failure["property"]) == (0, "goods_conserved")
    assert failure["actions"] <= 10
