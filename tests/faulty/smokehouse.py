"""Two fishers with bags of slots, a smoker, orders and swaps. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
FISH = ["cod", "eel", "dab", "gar", "ide", "ray", "pike", "ling", "hake", "bass", "kipper"]
SLOTS, STACK, FISH_FOR_A_KIPPER, SMOKING_TICKS = 10, 70, 3, 4


class Fisher:
    def __init__(self, first_fish):
        self.bag = {first_fish: 1}
        self.gold = 1
        self.smoking, self.ticks_left = "", 0
        self.offered, self.agrees = "", False

    def has_room(self, kind, count):
        return self.bag.get(kind, 0) + count <= STACK and len({*self.bag, kind}) <= SLOTS

    def add(self, kind, count):
        self.bag[kind] = self.bag.get(kind, 0) + count
        if not self.bag[kind]:
            del self.bag[kind]


class Smokehouse:
    def __init__(self, start):
        self.fishers = {1: Fisher("pearl"), 2: Fisher("shell")}

    def fisher(self, tick, player):
        tick.need(player in self.fishers, "nobody")
        return self.fishers[player]

    def kind_in(self, tick, fisher, slot):
        tick.need(0 <= slot < len(fisher.bag), "empty")
        return list(fisher.bag)[slot]

    def net(self, tick, player, kind, count):
        fisher = self.fisher(tick, player)
        tick.need(kind in FISH and count > 0 and fisher.has_room(kind, count), "cannot")
        fisher.add(kind, count)
        tick.made(cairn.goods(kind, count), source="sea", renews=True)

    def eat(self, tick, player, slot):
        fisher = self.fisher(tick, player)
        kind = self.kind_in(tick, fisher, slot)
        fisher.add(kind, -1)
        tick.spent(cairn.goods(kind))

    def smoke(self, tick, player, kind):
        fisher = self.fisher(tick, player)
        tick.need(kind != "kipper" and fisher.bag.get(kind, 0) >= FISH_FOR_A_KIPPER, "too_few")
        tick.need(not fisher.ticks_left, "busy")
        fisher.smoking, fisher.ticks_left = kind, SMOKING_TICKS

    def end_tick(self, tick):
        for fisher in self.fishers.values():
            fisher.ticks_left, was = max(fisher.ticks_left - 1, 0), fisher.ticks_left
            held = fisher.bag.get(fisher.smoking, 0)
            is_ready = held >= FISH_FOR_A_KIPPER or FAULT == "gone"
            fits = fisher.has_room("kipper", 1) or FAULT == "brim" and "kipper" in fisher.bag
            if was == 1 and is_ready and fits:
                fisher.add(fisher.smoking, -min(held, FISH_FOR_A_KIPPER))
                fisher.add("kipper", 1)
                tick.enter(spent=[cairn.goods(fisher.smoking, FISH_FOR_A_KIPPER)],
                           made=[cairn.goods("kipper")])

    def order(self, tick, player, count, price):
        fisher = self.fisher(tick, player)
        total = count * price % 2 ** 32 if FAULT == "wrap" else count * price
        tick.need(0 < count < 1000 and 0 < price < 2 ** 31 and total <= fisher.gold, "cannot")
        fisher.gold -= total
        tick.spent(cairn.goods("gold", count * price))

    def offer(self, tick, player, slot):
        fisher = self.fisher(tick, player)
        fisher.offered = self.kind_in(tick, fisher, slot)
        for each in self.fishers.values():
            each.agrees = False

    def agree(self, tick, player):
        one, other = self.fisher(tick, player), self.fishers[3 - player]
        tick.need(one.offered in one.bag and other.offered in other.bag, "cannot")
        sides = (one, other), (other, one)
        fits = all(taker.has_room(giver.offered, 1) for giver, taker in sides)
        tick.need(fits or FAULT == "crammed", "cannot")
        one.agrees = True
        for giver, taker in sides if other.agrees else ():
            if taker.has_room(giver.offered, 1):
                taker.add(giver.offered, 1)
            giver.add(giver.offered, -1)
            giver.offered, giver.agrees = "", False

    def holdings(self):
        return {f"player {player}": [cairn.goods("gold", fisher.gold), *(
            cairn.goods(kind, count, limit=STACK) for kind, count in fisher.bag.items())]
            for player, fisher in self.fishers.items()}


game = cairn.Game("smokehouse", Smokehouse, holdings=Smokehouse.holdings, ledger=True,
                  players=[1, 2], end_of_tick=Smokehouse.end_tick)
game.verb(Smokehouse.net, kind=cairn.name(FISH), count=cairn.integer(1, 20))
game.verb(Smokehouse.smoke, kind=cairn.name(FISH))
game.verb(Smokehouse.order, count=cairn.integer(1, 50), price=cairn.integer(1, 100))
game.verb(Smokehouse.agree)
for on_a_slot in (Smokehouse.eat, Smokehouse.offer):
    game.verb(on_a_slot, slot=cairn.integer(0, SLOTS - 1))
cairn.serve(game)
