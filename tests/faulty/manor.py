"""Two players with small bags, in a house of two floors. $FAULT names its fault.

The safe upstairs takes a key, which the forge makes of three ore from the far end below.
"""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
ROOMS, BAG, FROST = 14, 4, 3500
STAIRS, BED, SEAMS, FORGE, SAFE = 6, (0, 2), [(0, 13), (0, 11), (1, 0)], (1, 3), (1, 13)


class Manor:
    def __init__(self, start):
        self.now, self.last_id, self.opened_at, self.is_sown = 0, 0, -1, False
        self.guests = [{"room": 0, "floor": 0, "bag": [self.new("rag") for _ in range(BAG)]}
                       for _ in range(2)]
        self.seams = [True] * len(SEAMS)

    def new(self, kind):
        self.last_id += 1
        return {"kind": kind, "id": self.last_id}

    def guest(self, tick, player, *places):
        tick.need(player in (1, 2), "nobody")
        guest = self.guests[player - 1]
        tick.need(not places or (guest["floor"], guest["room"]) in places, "not here")
        return guest

    def walk(self, tick, player, way):
        guest = self.guest(tick, player)
        room = guest["room"] + {"left": -1, "right": 1}.get(way, ROOMS)
        tick.need(0 <= room < ROOMS, "a wall")
        guest["room"] = room

    def climb(self, tick, player):
        guest = self.guest(tick, player, (0, STAIRS), (1, STAIRS + 1))
        guest["floor"] = 1 - guest["floor"]
        guest["room"] = STAIRS + guest["floor"]

    def dig(self, tick, player):
        guest = self.guest(tick, player, *SEAMS)
        seam = SEAMS.index((guest["floor"], guest["room"]))
        tick.need(self.seams[seam], "dug out")
        tick.need(len(guest["bag"]) < BAG, "bag full")
        self.seams[seam] = False
        guest["bag"].append(self.new("ore"))
        tick.made(guest["bag"][-1], source=f"seam {seam}")

    def toss(self, tick, player, item):
        bag = self.guest(tick, player)["bag"]
        found = [thing for thing in bag if thing["id"] == item]
        tick.need(found, "not held")
        bag.remove(found[0])
        tick.spent(found[0])

    def forge(self, tick, player):
        guest = self.guest(tick, player, FORGE)
        ore = [thing for thing in guest["bag"] if thing["kind"] == "ore"]
        tick.need(len(ore) == len(SEAMS), "too little ore")
        guest["bag"] = [thing for thing in guest["bag"] if thing not in ore] + [self.new("key")]
        tick.enter(spent=ore, made=guest["bag"][-1:])

    def open(self, tick, player):
        bag = self.guest(tick, player, SAFE)["bag"]
        if self.opened_at < 0:
            tick.need(any(thing["kind"] == "key" for thing in bag), "locked")
        else:
            tick.need(FAULT == "race" and self.opened_at == self.now, "empty")
        self.opened_at = self.now
        bag.append(self.new("deed"))
        tick.made(bag[-1], source="safe")

    def sow(self, tick, player):
        self.guest(tick, player, BED)
        tick.need(not self.is_sown, "sown")
        self.is_sown = True
        tick.made(cairn.goods("bean"))

    def end_tick(self, tick):
        self.now += 1
        self.is_sown = self.is_sown and not (FAULT == "frost" and self.now == FROST)

    def holdings(self):
        return {"bed": [cairn.goods("bean", int(self.is_sown))],
                **{f"player {n}": guest["bag"] for n, guest in enumerate(self.guests, 1)}}


game = cairn.Game("manor", Manor, holdings=Manor.holdings, ledger=True, end_of_tick=Manor.end_tick)
game.verb(Manor.walk, way=cairn.name(["left", "right"]))
game.verb(Manor.toss, item=cairn.identifier())
for bare in (Manor.climb, Manor.dig, Manor.forge, Manor.open, Manor.sow):
    game.verb(bare)
cairn.serve(game)
