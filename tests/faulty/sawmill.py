"""A pack of slots, in which wood becomes planks and wood again. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
SLOTS, STACK = 32, 64


class Sawmill:
    def __init__(self, start):
        self.wood, self.planks, self.aprons, self.worn = 4, 0, 0, 0

    def saw(self, tick, player):
        tick.need(self.wood and not self.planks, "cannot")
        self.wood, self.planks = self.wood - 1, 2
        tick.enter(spent=[cairn.goods("wood")], made=[cairn.goods("plank", 2)])

    def glue(self, tick, player, slot):
        """The planks lie in the slot after the last stack of wood."""
        tick.need(self.planks and slot == -(-self.wood // STACK), "no_planks")
        wood = 2 if FAULT == "glue" else 1
        self.wood, self.planks = self.wood + wood, 0
        tick.enter(spent=[cairn.goods("plank", 2)], made=[cairn.goods("wood", wood)])

    def borrow(self, tick, player, count):
        tick.need(count > 0, "cannot")
        self.aprons += count
        tick.made(cairn.goods("apron", count), source="peg", renews=True)

    def wear(self, tick, player):
        tick.need(self.aprons and not self.worn, "cannot")
        self.aprons, self.worn = self.aprons - 1, 1

    def give_back(self, tick, player, count):
        tick.need(0 < count <= self.aprons + self.worn, "cannot")
        self.worn *= count <= self.aprons or FAULT == "worn"
        self.aprons = max(self.aprons - count, 0)
        tick.spent(cairn.goods("apron", count))

    def holdings(self):
        return {"player 1": [cairn.goods("wood", self.wood), cairn.goods("plank", self.planks),
                             cairn.goods("apron", self.aprons + self.worn)]}


game = cairn.Game("sawmill", Sawmill, holdings=Sawmill.holdings, ledger=True, players=[1])
game.verb(Sawmill.saw)
game.verb(Sawmill.wear)
game.verb(Sawmill.glue, slot=cairn.integer(0, SLOTS - 1))
for on_aprons in (Sawmill.borrow, Sawmill.give_back):
    game.verb(on_aprons, count=cairn.integer(1, 9))
cairn.serve(game)
