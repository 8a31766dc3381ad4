"""What cairn makes of a library's coverage. Each library compares its lines with the usual tool."""
import json
import shlex
from pathlib import Path

from languages import ADAPTERS, cairn, run

SHOP = """
import cairn_adapter as cairn

class Shop:
    def __init__(self, start):
        self.gold = 9

    def redeem(self, tick, player, code):
        if code != "SPRING-4471":
            tick.reject("unknown")  # only rejected
        self.gold += 5
        if BUG:
            self.gold += 1  # never
        tick.made(cairn.goods("gold", 5), source="coupon", renews=True)

    def greet(self):
        return "hello"

    def refund(self):
        self.gold += 1

game = cairn.Game("shop", Shop, ledger=True, players=[1], holdings=lambda shop: {
    "player 1": [cairn.goods("gold", shop.gold)], "vault": []})
game.verb(Shop.redeem, code=cairn.name(["none"]))
cairn.serve(game)
"""


def shop(folder: Path, bug: bool) -> list[str]:
    (folder / "shop.py").write_text(SHOP.replace("BUG", f"self.gold > {0 if bug else 10**9}"))
    command = ["env", f"PYTHONPATH={ADAPTERS / 'python'}", "/usr/bin/python3", f"{folder}/shop.py"]
    return ["--jobs", "1", "--exec", shlex.join(command)]


def line_of(mark: str) -> int:
    return next(n for n, line in enumerate(SHOP.splitlines(), 1) if line.endswith(mark))


def test_a_constant_of_the_source_is_tried(tmp_path: Path) -> None:
    fuzz = ["fuzz", "--seed", "1", "--runs", "100", "--first", "--out", str(tmp_path),
            *shop(tmp_path, bug=True)]
    assert "code=SPRING-4471" in cairn(1, *fuzz)
    for without in ("--no-coverage", "--strategies=-constants"):
        assert "0 of 1 accepted" in cairn(2, *fuzz, without)


def test_a_clean_campaign_names_what_never_ran(tmp_path: Path) -> None:
    lcov, summary = tmp_path / "fuzz.info", tmp_path / "summary.md"
    report = json.loads(cairn(0, "fuzz", "--seed", "1", "--runs", "1000", "--json", "--coverage",
                              lcov, "--markdown", summary, *shop(tmp_path, bug=False)))
    assert [(each["name"], each["touches_goods"]) for each in report["coverage"]["never_ran"]] == [
        ("Shop.refund", True), ("Shop.greet", False)]
    assert report["coverage"]["rejected"] == 1
    assert report["reach"]["holders"] == ["player 1", "vault"]
    for told in ("untouched 1: vault", "levelled off", "advice    Shop.refund never ran"):
        assert told in summary.read_text()
    assert {f"DA:{line_of('# only rejected')},1", f"DA:{line_of('# never')},0"} <= set(
        lcov.read_text().split())
    drawn = run(["genhtml", "--quiet", "--output-directory", str(tmp_path / "html"), str(lcov)])
    assert (drawn.returncode, drawn.stderr) == (0, "")


def test_replay_tells_what_a_corpus_guards(tmp_path: Path) -> None:
    flags, log, lcov = shop(tmp_path, bug=False)[2:], tmp_path / "a.cairn", tmp_path / "a.info"
    cairn(0, "record", "--seed", "1", "--script", "-", "-o", log, *flags,
          stdin='{"tick":0,"player":1,"do":"redeem","code":"SPRING-4471"}')
    assert "Shop.refund" in cairn(0, "replay", log, "--coverage", lcov, *flags)
    assert f"DA:{line_of('# only rejected')},0" in lcov.read_text().split()
    cairn(0, "record", "--seed", "1", "--ticks", "1", "-o", tmp_path / "cave.cairn")
    cairn(2, "replay", tmp_path / "cave.cairn", "--coverage", lcov)
