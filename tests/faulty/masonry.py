"""Blocks at far coordinates, a blade, a vault and post. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
INBOX = 40


class Masonry:
    def __init__(self, start):
        dice = cairn.Dice(start.seed)
        self.blocks = [{axis: dice.below(30_000) for axis in "xyz"} for _ in range(60)]
        self.rubs = self.shine = 0
        self.knocks = []
        self.place = "player 1"
        self.stone = 0
        self.inboxes = {1: [], 2: []}
        self.has_had_a_gift = []

    def mine(self, tick, player, x, y, z):
        tick.need({"x": x, "y": y, "z": z} in self.blocks, "air")
        self.blocks.remove({"x": x, "y": y, "z": z})
        self.stone += 2 if FAULT == "block" else 1
        tick.made(cairn.goods("stone"), source=f"block {x} {y} {z}")

    def blade(self):
        return cairn.goods("blade", id=9, rolls={"shine": self.shine})

    def rub(self, tick, player):
        tick.need(self.place == f"player {player}" and not self.shine, "cannot")
        self.rubs += 1
        if self.rubs == 12:
            before, self.shine = self.blade(), 1
            tick.enter(spent=[before], made=[self.blade()])

    def knock(self, tick, player, door):
        self.knocks = [*self.knocks[-1:], door]

    def store(self, tick, player):
        tick.need(self.place == f"player {player}" and self.knocks == [3, 1], "shut")
        self.place = "vault"
        if FAULT == "shine":
            self.shine = 0

    def send(self, tick, player):
        tick.need(len(self.inboxes[3 - player]) < INBOX, "full")
        self.inboxes[3 - player].append("note")
        tick.made(cairn.goods("note"), source="pen", renews=True)

    def read(self, tick, player):
        tick.need(self.inboxes[player], "empty")
        tick.spent(*map(cairn.goods, self.inboxes[player]))
        self.inboxes[player] = []

    def gift(self, tick, player):
        tick.need(player not in self.has_had_a_gift, "had it")
        self.has_had_a_gift.append(player)
        self.inboxes[player].append("gift")
        tick.made(cairn.goods("gift"), source=f"gift {player}")
        if FAULT == "inbox":
            del self.inboxes[player][:-INBOX]

    def holdings(self):
        return {"pile": [cairn.goods("stone", self.stone)], self.place: [self.blade()],
                **{f"inbox {player}": list(map(cairn.goods, kinds))
                   for player, kinds in self.inboxes.items()}}


FAR = cairn.integer(-30_000, 30_000)
game = cairn.Game("masonry", Masonry, holdings=Masonry.holdings, ledger=True, players=[1, 2])
game.verb(Masonry.mine, x=FAR, y=FAR, z=FAR)
game.verb(Masonry.knock, door=cairn.integer(1, 4))
for bare in (Masonry.rub, Masonry.store, Masonry.send, Masonry.read, Masonry.gift):
    game.verb(bare)
cairn.serve(game)
