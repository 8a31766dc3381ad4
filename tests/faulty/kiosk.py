"""A kiosk, with any of the faults that FAULT lists.

`self`, `zero` and `tip` each mint coins when they are handed over, and `debt` lets a player hand
over more than they have. `smash` crashes the game.
`spring` is a source that the ledger lacks, and `poor` makes the first purchase too dear.
A bun costs nothing with `free` and too little with `cheap`, and `baker` gives three.
"""
import json
import os
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULTS = set(os.environ.get("FAULT", "").split(","))
PRICES = Path("prices.json")


class Kiosk:
    def __init__(self, start):
        self.dice = cairn.Dice(start.seed)
        self.prices = json.loads(start.pack["prices.json"])
        self.held = {player: {"coin": 20, "bun": 0, "pin": 0} for player in (1, 2)}

    def own(self, tick, player):
        tick.need(player in self.held, "stranger")
        return self.held[player]

    def hand(self, tick, player, how, to, count):
        mine, theirs = self.own(tick, player), self.own(tick, to)
        tick.need("cooldown" not in FAULTS, "wait")
        tick.need(to != player or "self" in FAULTS, "to_oneself")
        tick.need(0 <= count <= (30 if "debt" in FAULTS else mine["coin"]), "too_many")
        if how == "smash" and "smash" in FAULTS:
            raise KeyError(how)
        extra = 1 if count == 0 and "zero" in FAULTS else 3 if how == "tip" in FAULTS else 0
        mine["coin"], theirs["coin"] = max(mine["coin"] - count, 0), theirs["coin"] + count + extra

    def buy(self, tick, player):
        mine, price = self.own(tick, player), 99 if "poor" in FAULTS else self.prices["buy"]
        tick.need(mine["coin"] >= price, "too_dear")
        mine["coin"] -= 0 if "free" in FAULTS else price - 2 if "cheap" in FAULTS else price
        mine["bun"] += 3 if "baker" in FAULTS else 1
        self.enter(tick, spent=[cairn.goods("coin", price)], made=[cairn.goods("bun")])

    def sell(self, tick, player):
        mine = self.own(tick, player)
        tick.need(mine["bun"], "no_bun")
        mine["coin"] += self.prices["sell"]
        mine["bun"] -= 0 if "keep" in FAULTS else 1
        self.enter(tick, spent=[cairn.goods("bun")],
                   made=[cairn.goods("coin", self.prices["sell"])])

    def draw(self, tick, player):
        mine = self.own(tick, player)
        shine = 1 + self.dice.below(20 if "dull" in FAULTS else 10)
        mine["pin"] += 2 if "chance" in FAULTS and random.random() < 0.02 else 1
        pin = cairn.goods("pin", rarity="rare" if shine == 1 else "common")
        if "spring" not in FAULTS:
            self.enter(tick, made=[pin], source="box", renews=True, table="box")

    def enter(self, tick, **entry):
        if game.ledger:
            tick.enter(**entry)


game = cairn.Game(
    "kiosk", Kiosk, ledger="no_ledger" not in FAULTS, players=[1, 2],
    pack={"prices.json": PRICES.read_text() if PRICES.exists() else '{"buy":5,"sell":4}'},
    odds={"box": {"pin,rarity=rare": 0.1}} if "odds" in FAULTS else {},
    holdings=lambda kiosk: {f"player {player}": [cairn.goods(*each) for each in held.items()]
                            for player, held in kiosk.held.items()})
game.verb(Kiosk.hand, how=cairn.name(["pay", "tip", "smash"]), to=cairn.integer(1, 2),
          count=cairn.integer(0, 30))
for verb in (Kiosk.buy, Kiosk.sell, Kiosk.draw):
    game.verb(verb)
cairn.serve(game)
