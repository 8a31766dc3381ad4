"""Two knights, their lances, a ladder of foes and a prize. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
OATHS, RANKS, LIFE_OF_A_BANNER = 5, 12, 40


class Knight:
    def __init__(self):
        self.oaths = self.gold = self.rank = self.drills = self.couched = 0


class Tourney:
    def __init__(self, start):
        self.knights = {1: Knight(), 2: Knight()}
        self.lances = [{"id": player, "holder": player, "gilt": 0} for player in (1, 2)]
        self.prize = self.prize_at_dawn = 9
        self.banner = None
        self.heaps = [{"id": 500 + 7 * place, "gold": 0} for place in range(30)]
        self.grabs = []

    def knight(self, tick, player):
        tick.need(player in self.knights, "no_knight")
        return self.knights[player]

    def own(self, tick, player, lance):
        tick.need(lance in (1, 2) and self.lances[lance - 1]["holder"] == player, "not_yours")
        return self.lances[lance - 1]

    def swear(self, tick, player, oath):
        knight = self.knight(tick, player)
        tick.need(oath == f"oath {knight.oaths}", "out_of_turn")
        knight.oaths += 1

    def claim(self, tick, player):
        knight = self.knight(tick, player)
        tick.need(knight.oaths == OATHS, "unsworn")
        prize = self.prize_at_dawn if FAULT == "prize" and not knight.gold else self.prize
        tick.need(prize, "claimed")
        knight.gold, self.prize = knight.gold + prize, 0

    def gild(self, tick, player, lance):
        own = self.own(tick, player, lance)
        tick.need(self.knights[player].oaths == OATHS and not own["gilt"], "unfit")
        tick.enter(spent=[goods_of(own)], made=[goods_of({**own, "gilt": player})])
        own["gilt"] = player

    def give(self, tick, player, lance):
        self.own(tick, player, lance)["holder"] = 3 - player
        self.knights[player].couched = 0

    def couch(self, tick, player, lance):
        self.knight(tick, player).couched = self.own(tick, player, lance)["id"]

    def lower(self, tick, player, lance):
        own = self.own(tick, player, lance)
        tick.need(self.knights[player].couched == lance, "not_couched")
        self.knights[player].couched = 0
        if FAULT == "gilt" and own["gilt"] != player:
            own["gilt"] = 0

    def drill(self, tick, player, art):
        knight = self.knight(tick, player)
        knight.drills = knight.drills + 1 if art == "tilt" else 0

    def joust(self, tick, player, rank):
        knight = self.knight(tick, player)
        tick.need(rank == knight.rank + 1 <= RANKS, "not_next")
        tick.need(knight.drills, "unready")
        knight.rank, knight.drills = rank, 0
        knight.gold += FAULT == "champion" and rank == RANKS

    def hoist(self, tick, player):
        tick.need(self.knight(tick, player).oaths == OATHS and self.banner is None, "unfit")
        self.banner = LIFE_OF_A_BANNER

    def grab(self, tick, player, heap):
        self.grabs.append((self.knight(tick, player), heap))

    def end_tick(self, tick):
        self.prize_at_dawn = self.prize
        if self.banner == 1:
            self.heaps.append({"id": 9000, "gold": 3})
            tick.made(cairn.goods("gold", 3), source="banner")
        for knight, number in self.grabs:
            for heap in self.heaps:
                if heap["id"] == number:
                    knight.gold += heap["gold"]
                    heap["gold"] *= FAULT == "banner" and self.banner == 1
        self.grabs, self.banner = [], self.banner and self.banner - 1

    def holdings(self):
        held = {f"player {player}": [cairn.goods("gold", knight.gold), *(
            goods_of(lance) for lance in self.lances if lance["holder"] == player)]
            for player, knight in self.knights.items()}
        return {**held, "stand": [cairn.goods("gold", self.prize)],
                "field": [cairn.goods("gold", sum(heap["gold"] for heap in self.heaps))]}


def goods_of(lance):
    return cairn.goods("lance", id=lance["id"], rolls={"gilt": lance["gilt"]})


game = cairn.Game("tourney", Tourney, holdings=Tourney.holdings, ledger=True, players=[1, 2],
                  end_of_tick=Tourney.end_tick)
game.verb(Tourney.swear, oath=cairn.name(f"oath {number}" for number in range(OATHS)))
game.verb(Tourney.drill, art=cairn.name(["tilt", "dance", "song", "chess"]))
game.verb(Tourney.joust, rank=cairn.integer(1, RANKS))
game.verb(Tourney.grab, heap=cairn.identifier())
for on_a_lance in (Tourney.gild, Tourney.give, Tourney.couch, Tourney.lower):
    game.verb(on_a_lance, lance=cairn.identifier())
for bare in (Tourney.claim, Tourney.hoist):
    game.verb(bare)
cairn.serve(game)
