"""A seam with a small cart, a pawnshop, and a vault down a shaft. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
CART, LIFE_OF_A_PICK, DEPTH = 3, 50, 5


class Colliery:
    def __init__(self, start):
        self.cart = self.heap = self.blows = self.forms = self.level = 0
        self.lamp = "player 1"
        self.gold = self.gems = 0
        self.has_just_sold = self.has_powder = False

    def dig(self, tick, player):
        tick.need(self.cart < CART, "cart_full")
        self.blows += 1
        self.cart += not (FAULT == "worn" and self.blows == LIFE_OF_A_PICK)
        tick.made(cairn.goods("coal"), source="seam", renews=True)

    def tip(self, tick, player):
        tick.need(self.cart, "cart_empty")
        self.heap, self.cart = self.heap + self.cart, 0

    def sign(self, tick, player, form):
        tick.need(form == self.forms + 1, "wrong_form")
        self.forms = form

    def pawn(self, tick, player):
        tick.need(self.forms == 3, "forms_missing")
        tick.need(self.lamp == "player 1" or FAULT == "pawned" and self.has_just_sold, "no_lamp")
        self.lamp = "pawnshop"

    def buy(self, tick, player):
        tick.need(self.gold, "too_poor")
        self.lamp, self.gold = "player 1", 0
        tick.enter(spent=[cairn.goods("gold", 5)], made=[cairn.goods("lamp")])

    def sell(self, tick, player):
        tick.need(self.lamp == "player 1", "no_lamp")
        self.lamp, self.gold, self.has_just_sold = "", self.gold + 5, True
        tick.enter(spent=[cairn.goods("lamp")], made=[cairn.goods("gold", 5)])

    def arm(self, tick, player, drawer):
        tick.need(drawer == 7 and not self.has_powder and not self.level, "nothing_there")
        self.has_powder = True

    def climb(self, tick, player, way):
        tick.need(way in ("up", "down"), "no_way")
        self.level = min(self.level + 1, DEPTH) if way == "down" else 0

    def blast(self, tick, player):
        tick.need(self.has_powder, "no_powder")
        tick.need(self.level == DEPTH, "no_vault")
        self.has_powder = False
        self.gems += 1 + (FAULT == "vault")
        tick.made(cairn.goods("gem"), source="vault", renews=True)

    def end_tick(self, tick):
        self.has_just_sold = False

    def holdings(self):
        own = {"coal": self.cart, "gold": self.gold, "gem": self.gems}
        held = {"player 1": [cairn.goods(*stack) for stack in own.items()],
                "heap": [cairn.goods("coal", self.heap)], "pawnshop": []}
        held.get(self.lamp, []).append(cairn.goods("lamp"))
        return held


game = cairn.Game("colliery", Colliery, holdings=Colliery.holdings, ledger=True, players=[1],
                  end_of_tick=Colliery.end_tick)
game.verb(Colliery.sign, form=cairn.integer(1, 3))
game.verb(Colliery.arm, drawer=cairn.integer(1, 9))
game.verb(Colliery.climb, way=cairn.name(["up", "down"]))
for bare in (Colliery.dig, Colliery.tip, Colliery.pawn, Colliery.sell, Colliery.buy,
             Colliery.blast):
    game.verb(bare)
cairn.serve(game)
