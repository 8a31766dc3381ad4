"""Plays scripts in a real server, and keeps books of its replies."""
import collections
import json
import os
import subprocess
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parents[1]
COMMAND = str(FOLDER / "cairn-luanti")
PATIENCE_SECONDS = 3600  # Only so that a hang ends.

Json = dict[str, Any]
Amounts = dict[str, int]


def run(*words: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE_SECONDS,
                          **options)


def servers() -> list[str]:
    """Those that ci/libraries/luanti or ci/luanti has unpacked."""
    return os.environ["LUANTI_SERVERS"].split(":")


def _amounts(listed: list[Json]) -> collections.Counter[str]:
    amounts: collections.Counter[str] = collections.Counter()
    for goods in listed:
        amounts[goods.get("rolls", goods["kind"])] += goods["count"]
    return amounts


class Server:
    def __init__(self, log: Path, *options: str, **variables: str) -> None:
        self.log = log
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                [COMMAND, *options, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                stderr=errors, text=True, env={**os.environ, **variables})
        self.verbs = {verb["name"]: verb["args"] for verb in self.ask(op="hello")["verbs"]}
        self.reply: Json = {}

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def ask(self, **request: Any) -> Json:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, self.log.read_text()
        return dict(json.loads(line))

    def held(self, holder: str) -> Amounts:
        return dict(_amounts(self.reply["holdings"].get(holder, [])))

    def _totals(self) -> collections.Counter[str]:
        return _amounts([goods for held in self.reply["holdings"].values() for goods in held])

    def step(self, action: Json) -> Amounts:
        """What the ledger does not explain."""
        before, self.reply = self._totals(), self.ask(op="step", actions=[action])
        assert "error" not in self.reply, self.reply["error"]
        gap = self._totals()
        gap.subtract(before)
        for entry in self.reply.get("ledger", []):
            gap.subtract(_amounts(entry["made"]))
            gap.update(_amounts(entry["spent"]))
        return {kind: count for kind, count in gap.items() if count}

    def play(self, script: str) -> list[tuple[str, Amounts]]:
        """A new run of `PLAYER VERB ARGUMENTS; ...`. Gives each verb that changed a total."""
        self.reply, gaps = self.ask(op="start", seed="1"), []
        for line in script.split(";"):
            player, verb, *words = line.split()
            values = {each["name"]: int(word) if each["kind"] == "integer" else word
                      for each, word in zip(self.verbs[verb], words)}
            if gap := self.step({"player": int(player), "do": verb, **values}):
                gaps.append((verb, gap))
            assert self.reply["events"] == [], line
        return gaps


def at(node: str) -> str:
    """The start of a script: player 1 places that node, and opens it."""
    return f"1 get {node} 1; 1 place {node} 1; 1 open 1 none; "
