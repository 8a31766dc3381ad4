"""A real-time game on an open map, with a far boar and a merchant. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
BAG = 10


class Meadow:
    def __init__(self, start):
        self.now = self.ready = self.last_id = self.seeds = 0
        self.gold, self.bag, self.ties = 500, [], []
        self.hero = {"x": 0, "y": 0}
        self.boars = [{"boar": 7001, "x": 60, "y": -45, "health": 30}]

    def need_hero(self, tick, player):
        tick.need(player == 1, "nobody")

    def stow(self, tick, kind, source):
        self.last_id += 1
        tick.made(cairn.goods(kind, id=self.last_id), source=source, renews=True)
        if len(self.bag) < BAG or FAULT != "full_bag":
            self.bag.append([kind, self.last_id])

    def walk(self, tick, player, dx, dy):
        self.need_hero(tick, player)
        tick.need(abs(dx) <= 1 and abs(dy) <= 1, "too fast")
        self.hero = {"x": self.hero["x"] + dx, "y": self.hero["y"] + dy}

    def strike(self, tick, player, target):
        self.need_hero(tick, player)
        tick.need(self.boars and self.boars[0]["boar"] == target, "no such boar")
        boar = self.boars[0]
        tick.need(all(abs(boar[axis] - self.hero[axis]) <= 1 for axis in "xy"), "too far")
        tick.need(self.ready <= self.now, "not ready")
        self.ready, boar["health"] = self.now + 5, boar["health"] - 1
        if boar["health"] == 0:
            self.boars = []
            self.stow(tick, "tusk", "boar")
            self.gold += FAULT == "far_kill"

    def pick(self, tick, player):
        self.need_hero(tick, player)
        tick.need(len(self.bag) < BAG, "bag full")
        self.stow(tick, "daisy", "grass")

    def toss(self, tick, player, item):
        self.need_hero(tick, player)
        tick.need(["daisy", item] in self.bag, "no such daisy")
        self.bag.remove(["daisy", item])
        tick.spent(cairn.goods("daisy", id=item))

    def tie(self, tick, player, item, to):
        self.need_hero(tick, player)
        tick.need(item != to and all(["daisy", each] in self.bag for each in (item, to)), "cannot")
        self.gold += FAULT == "knot" and self.ties == [to, item]
        self.ties = [item, to]

    def buy(self, tick, player, count):
        self.need_hero(tick, player)
        cost = count * (2 if FAULT == "bulk" and count == 13 else 4)
        tick.need(0 < cost <= self.gold, "cannot pay")
        self.gold, self.seeds = self.gold - cost, self.seeds + count
        tick.enter(spent=[cairn.goods("gold", cost)], made=[cairn.goods("seed", count)])

    def sell(self, tick, player, count):
        self.need_hero(tick, player)
        tick.need(0 < count <= self.seeds, "not so many")
        self.gold, self.seeds = self.gold + 3 * count, self.seeds - count
        tick.enter(spent=[cairn.goods("seed", count)], made=[cairn.goods("gold", 3 * count)])

    def end_tick(self, tick):
        self.now += 1

    def holdings(self):
        return {"player 1": [cairn.goods("gold", self.gold), cairn.goods("seed", self.seeds),
                             *(cairn.goods(kind, id=number) for kind, number in self.bag)]}


game = cairn.Game("meadow", Meadow, holdings=Meadow.holdings, ledger=True,
                  end_of_tick=Meadow.end_tick, declares={"tick_ns": 100_000_000})
game.verb(Meadow.walk, dx=cairn.integer(-1, 1), dy=cairn.integer(-1, 1))
game.verb(Meadow.strike, target=cairn.identifier("boar"))
game.verb(Meadow.pick)
game.verb(Meadow.toss, item=cairn.identifier())
game.verb(Meadow.tie, item=cairn.identifier(), to=cairn.identifier())
game.verb(Meadow.buy, count=cairn.integer(1, 100_000))
game.verb(Meadow.sell, count=cairn.integer(1, 100_000))
cairn.serve(game)
