"""A bag of slots, a cauldron, and sacks of herbs behind doors. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
HERBS = ["mint", "sage", "rue", "dill", "balm"]
RECIPES = {("water",): "steam", ("balm", "rue", "water"): "tonic"}
SLOTS = 40


class Brewery:
    def __init__(self, start):
        self.bag = ["water"] * 3
        self.cauldron = []
        self.door = ""
        self.sacks = dict.fromkeys(HERBS, 2)

    def visit(self, tick, player, door):
        tick.need(door in ("well", "cauldron", *HERBS), "no door")
        self.door = door

    def draw(self, tick, player):
        tick.need(self.door == "well" and len(self.bag) < SLOTS, "cannot")
        self.bag.append("water")
        tick.made(cairn.goods("water"), source="well", renews=True)

    def take(self, tick, player):
        """All of a sack, or as much as fits."""
        tick.need(self.sacks.get(self.door) and len(self.bag) < SLOTS, "cannot")
        fits = min(self.sacks[self.door], SLOTS - len(self.bag))
        self.bag += [self.door] * fits
        self.sacks[self.door] = 0 if FAULT == "spill" else self.sacks[self.door] - fits

    def add(self, tick, player, slot):
        assert FAULT != "minus" or slot >= 0
        tick.need(self.door == "cauldron" and 0 <= slot < len(self.bag), "cannot")
        tick.need(len(self.cauldron) < 3, "full")
        self.cauldron.append(self.bag.pop(slot))

    def brew(self, tick, player):
        made = RECIPES.get(tuple(sorted(self.cauldron)))
        tick.need(self.door == "cauldron" and made and len(self.bag) < SLOTS, "cannot")
        tick.enter(spent=map(cairn.goods, self.cauldron), made=[cairn.goods(made)])
        self.bag.append(made)
        self.cauldron = self.cauldron[:1] if FAULT == "dregs" and made == "tonic" else []

    def holdings(self):
        return {"player 1": list(map(cairn.goods, self.bag)),
                "cauldron": list(map(cairn.goods, self.cauldron)),
                "cellar": [cairn.goods(*sack) for sack in self.sacks.items()]}


game = cairn.Game("brewery", Brewery, holdings=Brewery.holdings, ledger=True, players=[1])
game.verb(Brewery.visit, door=cairn.name(["well", "cauldron", *HERBS]))
game.verb(Brewery.add, slot=cairn.integer(0, 13))
for bare in (Brewery.draw, Brewery.take, Brewery.brew):
    game.verb(bare)
cairn.serve(game)
