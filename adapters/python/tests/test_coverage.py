import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from programs import ENVIRONMENT, SAVE, START, act, fault, step, talking

from cairn_adapter.wire import Json

SHOP = '''"""A docstring."""
import sys
import cairn_adapter as cairn
sys.path.append(sys.argv[1])
import installed
SECRET = "open sesame"
def table():
    return {"rope": -7}
PRICES = table()
class Shop:
    def __init__(self, start):
        self.dice, self.call = cairn.Dice(1), cairn.fallible(int)
        self.rule = lambda: self.dice
    def buy(self, tick, player, word: str):
        """Another docstring."""
        self.call(self.dice.below(6))
        if word != SECRET:
            tick.reject("no")
        import later
        later.help(installed.work())
    def crash(self, tick, player):
        return (1 +
                player // 0)
def main():
    game = cairn.Game("shop", Shop, concurrent=True)
    game.verb(Shop.buy)
    game.verb(Shop.crash)
    cairn.serve(game)
main()
'''
GOOD, BAD = act("buy", word="open sesame"), act("buy", word="")
SOURCE: Json = {"op": "source"}


@pytest.fixture
def shop(tmp_path: Path) -> list[str]:
    packages = tmp_path / "site-packages"
    packages.mkdir()
    (packages / "installed.py").write_text("def work():\n    return 99\n")
    (tmp_path / "later.py").write_text("def help(given):\n    pass\n")
    (tmp_path / "shop.py").write_text(SHOP)
    return [str(tmp_path / "shop.py"), str(packages)]


def lines(reply: Json) -> Json:
    return {key: {Path(path).name: told for path, told in reply[key].items()}
            for key in ("ran", "ran_rejected") if key in reply}


def test_each_line_is_told_once_and_again_only_if_it_was_first_rejected(shop: list[str]) -> None:
    with talking(*shop, CAIRN_COVERAGE="1") as ask:
        assert "coverage" in ask({"op": "hello"})["can"]
        told = map(ask, (START, step(BAD, faults=[fault("hold", 1)]), step(GOOD), step(release=0),
                         START, step(GOOD, BAD)))
        assert list(map(lines, told)) == [
            {"ran": {"shop.py": [12, 13]}}, {},
            {"ran": {"shop.py": [16, 17, 19, 20], "later.py": [2]}},
            {"ran_rejected": {"shop.py": [16, 18]}}, {}, {}]
    with talking(*shop, CAIRN_COVERAGE="1") as ask:
        assert list(map(lines, map(ask, (START, step(GOOD), step(BAD), step(BAD)))))[2:] == [
            {"ran_rejected": {"shop.py": [18]}}, {}]


def test_the_source_has_what_can_be_seen_to_run(shop: list[str], tmp_path: Path) -> None:
    with talking(*shop, CAIRN_COVERAGE="1") as ask:
        source = ask(SOURCE)
        more = ask({**SOURCE, "paths": [str(tmp_path / "later.py"), str(tmp_path / "gone.py")]})
    file, = source["files"]
    assert (file["path"], file["lines"]) == (shop[0], [12, 13, 16, 17, 18, 19, 20, 22])
    assert file["functions"][1] == {"name": "Shop.buy", "line": 14, "first": 16, "last": 20}
    assert source["constants"] == ["open sesame", 1, "rope", -7, 6, "no", 0, "shop"]
    assert [each["lines"] for each in more["files"]] == [[2], file["lines"]]


@pytest.mark.parametrize("by_path", [False, True])
def test_a_dependency_is_covered_on_request(shop: list[str], by_path: bool) -> None:
    named = f"other:{shop[1] if by_path else 'installed'}"
    with talking(*shop, CAIRN_COVERAGE="1", CAIRN_COVER=named) as ask:
        ask(START)
        assert lines(ask(step(GOOD)))["ran"]["installed.py"] == [2]


def test_all_else_is_the_same_with_coverage_as_without(shop: list[str]) -> None:
    def played(**variables: str) -> list[Json]:
        with talking(*shop, **variables) as ask:
            answers = map(ask, (START, step(GOOD, BAD, trace=True), SAVE, step(act("crash"))))
            return [{key: reply[key] for key in reply if key[:3] != "ran"} for reply in answers]

    without = played()
    assert played(CAIRN_COVERAGE="1") == without and "line 23" in without[-1]["error"]


@pytest.mark.parametrize("verbs", [["buy"], ["mine", "mine", "mine", "forge", "sell", "offer"]])
def test_it_agrees_with_coverage_py_on_the_bazaar(verbs: list[str], tmp_path: Path) -> None:
    adapter = str(Path(__file__).resolve().parents[1] / "examples/bazaar/adapter.py")
    requests = [START, *(step(act(verb, ore=1, item=1)) for verb in verbs)]
    with talking(adapter, CAIRN_COVERAGE="1") as ask:
        *told, source = map(ask, [*requests, SOURCE])
    tool = [sys.executable, "-m", "coverage"]
    environment = ENVIRONMENT | {
        "PYTHONPATH": os.pathsep.join([ENVIRONMENT["PYTHONPATH"], os.path.dirname(adapter)])}
    for words in (["run", f"--source={os.path.dirname(adapter)}", adapter], ["json", "-q"]):
        subprocess.run(tool + words, cwd=tmp_path, env=environment, check=True, text=True,
                       input="".join(json.dumps(each) + "\n" for each in requests),
                       stdout=subprocess.DEVNULL)
    theirs = json.loads((tmp_path / "coverage.json").read_text())["files"]
    assert len(source["files"]) == 2
    for file in source["files"]:
        path, counted = file["path"], set(file["lines"])
        ran = {line for reply in told for key in ("ran", "ran_rejected")
               for line in reply.get(key, {}).get(path, ())}
        assert ran == counted.intersection(theirs[path]["executed_lines"]) != set()
        assert counted - ran == set(theirs[path]["missing_lines"]) != set()


RESETTING = '''
import importlib, sys
import cairn_adapter as cairn
def start(given):
    sys.modules.pop("zone", None)
    zone = importlib.import_module("zone")
    return {"chest": zone.Chest(), "rule": zone.fill}
def fill(state, tick, player):
    tick.need(isinstance(state["chest"], sys.modules["zone"].Chest), "stale")
    state["rule"](state["chest"])
game = cairn.Game("reset", start)
game.verb(fill)
cairn.serve(game)
'''


def test_a_module_that_each_start_imports_anew_is_loaded_and_counted_as_one(tmp_path: Path) -> None:
    (tmp_path / "zone.py").write_text("class Chest: pass\ndef fill(chest):\n    chest.gold = 1\n")
    (tmp_path / "game.py").write_text(RESETTING)
    with talking(str(tmp_path / "game.py"), CAIRN_COVERAGE="1") as ask:
        _, saved, first = map(ask, (START, SAVE, step(act("fill"))))
        *_, again = map(ask, (START, {"op": "load", **saved}, step(act("fill"))))
    assert lines(first)["ran"]["zone.py"] == [3]
    assert again == {"events": [], "hash": first["hash"]}
