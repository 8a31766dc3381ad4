"""Faults at calls that a handler makes after it has slept past its tick."""
import json
import shlex
from pathlib import Path

from languages import ADAPTERS, cairn

PIT = """
import asyncio, sys, cairn_adapter as cairn
cairn.simulate(tick_seconds=1)

class Disk:
    seam, cart = 1000, 0

    async def add(self, seam, cart):
        self.seam, self.cart = self.seam + seam, self.cart + cart

class Pit:
    def __init__(self, start):
        self.disk = Disk()
        self.store = cairn.fallible(self.disk)

    async def dig(self, tick, player):
        await asyncio.sleep(2)
        for seam, cart in [(-1, 0), (0, 2)] if "split" in sys.argv else [(-1, 2)]:
            await self.store.add(seam, cart)
        tick.enter(spent=[cairn.goods("rock")], made=[cairn.goods("ore", 2)])

game = cairn.Game("pit", Pit, ledger=True, holdings=lambda pit: {
    "seam": [cairn.goods("rock", pit.disk.seam)], "cart": [cairn.goods("ore", pit.disk.cart)]})
game.verb(Pit.dig)
cairn.serve(game)
"""


def pit(folder: Path, *words: str) -> list[str]:
    (folder / "pit.py").write_text(PIT)
    return ["--exec", shlex.join(["env", f"PYTHONPATH={ADAPTERS / 'python'}", "python3",
                                  str(folder / "pit.py"), *words])]


def fuzz(code: int, folder: Path, *flags: str) -> str:
    return cairn(code, "fuzz", "--seed", "1", "--runs", "300", "--jobs", "1", "--first",
                 "--out", folder / "found", *flags)


def test_a_call_that_fails_late_is_credited(tmp_path: Path) -> None:
    script = """{"tick":0,"player":1,"do":"dig"}
                {"tick":0,"player":0,"do":"@fail","call":1,"after":1}"""
    log, game = tmp_path / "run.cairn", pit(tmp_path)
    cairn(0, "record", "--seed", "1", "--script", "-", "--ticks", "5", "-o", log, *game,
          stdin=script)
    cairn(0, "replay", log, "--require", "all_or_nothing", *game)


def test_one_write_raises_no_alarm(tmp_path: Path) -> None:
    fuzz(0, tmp_path, "--require", "all_or_nothing", *pit(tmp_path))


def test_two_writes_are_found(tmp_path: Path) -> None:
    [failure] = json.loads(fuzz(1, tmp_path, "--json", *pit(tmp_path, "split")))["failures"]
    assert (failure["property"], failure["actions"]) == ("all_or_nothing", 2)
