"""The bazaar as cairn sees it."""
import argparse

import cairn_adapter as cairn
from cairn_adapter import goods
from rules import CLOSING_TICK, TRADERS, Bazaar


def holdings(bazaar: Bazaar) -> cairn.Holdings:
    held = {}
    for player, trader in enumerate(bazaar.traders, 1):
        held[f"player {player}"] = [
            goods("gold", trader.gold), goods("ore", trader.ore), goods("gem", trader.gems),
            *(sword.goods() for sword in trader.swords)]
        held[f"stall {player}"] = [goods("ore", trader.stall_ore)]
    return held


def suggest(bazaar: Bazaar, dice: cairn.Dice, players: int) -> list[list[cairn.Action]]:
    player = 1 + dice.below(players) % TRADERS
    swords = bazaar.traders[player - 1].swords
    moves: list[cairn.Action] = [
        {"do": "mine"}, {"do": "forge"}, {"do": "offer", "ore": 1, "price": 3},
        {"do": "accept", "seller": 1 + dice.below(TRADERS)},
        {"do": "sell", "item": swords[0].id} if swords else {"do": "buy", "ore": 1}]
    return [[{"player": player, **dice.pick(moves)}]]


flags = argparse.ArgumentParser()
flags.add_argument("--bug", choices=["dupe", "rounding"], default="")
bug = flags.parse_args().bug


def start(given: cairn.Start) -> Bazaar:
    return Bazaar(cairn.Dice(given.seed), bug)


game = cairn.Game[Bazaar](
    "bazaar", start, holdings=holdings, ledger=True, suggest=suggest, transient=["bug"],
    end_of_tick=Bazaar.end_of_tick, finished=lambda bazaar: bazaar.ticks >= CLOSING_TICK,
    loot_events=["forged", "sold"], checks=["bags_fit"], situations=["traded"],
    odds={"vein": {"ore": 1, "gem": 0.25}})
game.verb(Bazaar.mine)
game.verb(Bazaar.buy, ore=cairn.integer(1, 5))
game.verb(Bazaar.forge)
game.verb(Bazaar.sell, item=cairn.identifier())
game.verb(Bazaar.offer, ore=cairn.integer(1, 5), price=cairn.integer(0, 20))
game.verb(Bazaar.accept, seller=cairn.integer(1, TRADERS))
cairn.serve(game)
