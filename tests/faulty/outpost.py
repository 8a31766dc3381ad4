"""Traders who must be online, and in the right place. $FAULT names its fault."""
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "adapters" / "python"))
import cairn_adapter as cairn  # noqa: E402

FAULT = os.environ.get("FAULT")
PLACES = [f"{side} {sort}" for side in ("north", "south", "east", "west")
          for sort in ("gate", "lane", "ford", "hill", "yard", "well")]
BOG, KILN, POST = PLACES[3], PLACES[10], PLACES[17]
SHELVES, POTS_FOR_A_MEDAL, DAYS_ON_THE_ROAD = 12, 5, 37


class Trader:
    def __init__(self):
        self.online, self.place = True, PLACES[0]
        self.goods = {"medal": 0, "clay": 0, "pot": 0, "jar": 1, "fur": 1}
        self.shipped = 0
        self.view = None


class Outpost:
    def __init__(self, start):
        self.traders = {1: Trader(), 2: Trader()}
        self.shelves = [0] * SHELVES
        self.cart = self.days_left = 0

    def trader(self, tick, player, place=None):
        tick.need(player in self.traders and self.traders[player].online, "offline")
        tick.need(place in (None, self.traders[player].place), "wrong_place")
        return self.traders[player]

    def use(self, tick, trader, kind):
        tick.need(trader.goods[kind], "lacking")
        trader.goods[kind] -= 1

    def log_out(self, tick, player):
        self.trader(tick, player).online = False

    def log_in(self, tick, player):
        tick.need(player in self.traders and not self.traders[player].online, "online")
        self.traders[player].online = True

    def go(self, tick, player, place):
        trader = self.trader(tick, player)
        tick.need(place in PLACES, "no_such_place")
        trader.place, trader.view = place, None

    def dig(self, tick, player):
        trader = self.trader(tick, player, BOG)
        tick.need(not trader.goods["clay"], "hands_full")
        trader.goods["clay"] = 1
        tick.made(cairn.goods("clay"), source="bog", renews=True)

    def fire(self, tick, player):
        trader = self.trader(tick, player, KILN)
        self.use(tick, trader, "clay")
        trader.goods["pot"] += 1
        tick.enter(spent=[cairn.goods("clay")], made=[cairn.goods("pot")])

    def ship(self, tick, player):
        trader = self.trader(tick, player, POST)
        self.use(tick, trader, "pot")
        tick.spent(cairn.goods("pot"))
        trader.shipped += 1
        trader.goods["medal"] += FAULT == "medal" and trader.shipped == POTS_FOR_A_MEDAL

    def look(self, tick, player, shelf):
        trader = self.trader(tick, player, KILN)
        tick.need(0 <= shelf < SHELVES, "no_such_shelf")
        trader.view = shelf, self.shelves[shelf]

    def put(self, tick, player):
        trader = self.trader(tick, player)
        tick.need(trader.view, "not_looking")
        self.use(tick, trader, "jar")
        self.shelves[trader.view[0]] += 1
        self.look(tick, player, trader.view[0])

    def take(self, tick, player):
        trader = self.trader(tick, player)
        tick.need(trader.view, "not_looking")
        shelf, seen = trader.view
        tick.need(seen and (self.shelves[shelf] or FAULT == "stale"), "bare_shelf")
        trader.goods["jar"] += 1
        self.shelves[shelf] = max(self.shelves[shelf] - 1, 0)
        self.look(tick, player, shelf)

    def send(self, tick, player):
        tick.need(not self.days_left, "on_the_road")
        self.use(tick, self.trader(tick, player), "fur")
        self.cart, self.days_left = player, DAYS_ON_THE_ROAD

    def recall(self, tick, player, road):
        trader = self.trader(tick, player, POST)
        tick.need(self.cart == player and self.days_left and road == 3, "no_such_cart")
        trader.goods["fur"] += 1
        if not (FAULT == "late" and self.days_left == 1):
            self.cart = self.days_left = 0

    def end_tick(self, tick):
        if self.days_left == 1:
            self.traders[3 - self.cart].goods["fur"] += 1
            self.cart = 0
        self.days_left = max(self.days_left - 1, 0)

    def holdings(self):
        held = {f"player {player}": [cairn.goods(*each) for each in trader.goods.items()]
                for player, trader in self.traders.items()}
        return {**held, "shelves": [cairn.goods("jar", sum(self.shelves))],
                "cart": [cairn.goods("fur", int(self.cart > 0))]}


game = cairn.Game("outpost", Outpost, holdings=Outpost.holdings, ledger=True, players=[1, 2],
                  end_of_tick=Outpost.end_tick)
game.verb(Outpost.go, place=cairn.name(PLACES))
game.verb(Outpost.look, shelf=cairn.integer(0, SHELVES - 1))
game.verb(Outpost.recall, road=cairn.integer(1, 12))
for bare in (Outpost.log_out, Outpost.log_in, Outpost.dig, Outpost.fire, Outpost.ship, Outpost.put,
             Outpost.take, Outpost.send):
    game.verb(bare)
cairn.serve(game)
