from pathlib import Path
from typing import Any

import pytest
from programs import START, act, command, replies, step

import cairn_adapter as cairn
from cairn_adapter import goods
from cairn_adapter.testing import replay

GOLD, ORE = goods("gold", 5), goods("ore")


def test_plain_calls_are_one_exchange_but_drops_and_the_end_of_a_tick_stay_apart() -> None:
    def bet(state: None, tick: cairn.Tick, player: int) -> None:
        tick.made(ORE, source="vein")
        tick.spent(GOLD)
        tick.made(ORE, table="veins")
        tick.made(ORE, ORE, varies=True)
        tick.spent(GOLD, source=None, varies=False)

    def upkeep(state: None, tick: cairn.Tick) -> None:
        tick.spent(GOLD)
        tick.made(ORE)

    game = cairn.Game[None]("g", lambda start: None, end_of_tick=upkeep)
    game.verb(bet)
    assert cairn.Run(game, cairn.Start(1)).step([{"player": 1, "do": "bet"}])["ledger"] == [
        {"spent": [], "made": [ORE], "source": "vein"},
        {"spent": [GOLD, GOLD], "made": [ORE, ORE], "varies": True},
        {"spent": [], "made": [ORE], "table": "veins"},
        {"spent": [GOLD], "made": []}, {"spent": [], "made": [ORE]}]


def test_a_load_that_skips_holdings_is_followed_by_the_changes_since_it() -> None:
    program = """import cairn_adapter as cairn
def dig(ore, tick, player):
    ore[f"bag {player}"] += 1
game = cairn.Game("g", lambda start: {"bag 1": 0, "bag 2": 0}, holdings=lambda ore: {
    bag: [cairn.goods("ore", count)] for bag, count in ore.items()})
game.verb(dig)
cairn.serve(game)"""
    skips = {"skip_holdings": True}
    load = {"op": "load", "state": {"bag 1": 0, "bag 2": 7}}
    *_, started, loaded, stepped = replies(program, START, step(act("dig")), START | skips,
                                           load | skips, step(act("dig")))
    assert started == loaded == {}
    assert stepped["holdings_changed"] == {"bag 1": [ORE]}


@pytest.mark.parametrize("player", [-1, 2**32, "7", True])
def test_a_player_must_be_a_number_that_a_log_can_hold(player: Any) -> None:
    with pytest.raises(ValueError, match=f"players: {player!r}"):
        cairn.Game[None]("g", lambda start: None, players=[1, player])


def test_a_replay_of_no_logs_is_no_pass(tmp_path: Path) -> None:
    vault = command(Path(__file__).with_name("vault.py"))
    with pytest.raises(AssertionError, match="exits with 2"):
        replay(tmp_path, vault)
