"""An honest game that does all that might look like a fault to a book-keeper. It has no bugs."""
import uuid
from dataclasses import dataclass, field

from common import Id, cairn, main

PERCENT = {"wolf": {"pelt": 60, "fang": 25, "sword": 5}, "boar": {"pelt": 90, "apple": 10}}
PRICES = {"pelt": 8, "fang": 15, "apple": 3}
BAG, RESPAWN_TICKS, REPAIR = 10, 4, 3


@dataclass
class Stack:
    kind: str
    count: int = 1
    edge: int = 0
    wear: int = 0
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def goods(self) -> cairn.Goods:
        if self.kind == "sword":
            return cairn.goods("sword", id=self.id, rolls={"edge": self.edge}, wear=self.wear)
        return cairn.goods(self.kind, self.count, id=self.id)


@dataclass
class Visitor:
    bag: list[Stack]
    gold: int = 50
    online: bool = True


@dataclass
class Beast:
    life: int = 1
    health: int = 3
    back_at: int = 0


class Fair:
    def __init__(self, start: cairn.Start) -> None:
        self.dice = cairn.Dice(start.seed)
        self.now = 0
        self.visitors = [Visitor([Stack("sword", edge=2), Stack("apple", 6)]) for _ in range(2)]
        self.beasts = {kind: Beast() for kind in PERCENT}
        self.prices = dict(PRICES)

    def who(self, tick: cairn.Tick, player: int, online: bool = True) -> Visitor:
        tick.need(player in (1, 2), "no_such_player")
        me = self.visitors[player - 1]
        tick.need(me.online == online, "offline" if online else "already_online")
        return me

    def logout(self, tick: cairn.Tick, player: int) -> None:
        self.who(tick, player).online = False

    def login(self, tick: cairn.Tick, player: int) -> None:
        """The bag comes back from the database in another order."""
        me = self.who(tick, player, online=False)
        me.online = True
        me.bag.sort(key=lambda each: (each.kind, each.count))

    def bet(self, tick: cairn.Tick, player: int, gold: int) -> None:
        me = self.who(tick, player)
        tick.need(0 < gold <= min(me.gold, 100), "bad_stake")
        won = 2 * gold * self.dice.below(2)
        me.gold += won - gold
        tick.enter(spent=[cairn.goods("gold", gold)], made=[cairn.goods("gold", won)], varies=True)

    def buy(self, tick: cairn.Tick, player: int, ware: str, count: int) -> None:
        me = self.who(tick, player)
        tick.need(ware in PRICES and count > 0, "bad_order")
        cost = self.prices[ware] * count
        tick.need(cost <= me.gold, "cannot_pay")
        tick.need(len(me.bag) < BAG, "bag_full")
        me.gold -= cost
        me.bag.append(Stack(ware, count))
        tick.enter(spent=[cairn.goods("gold", cost)], made=[cairn.goods(ware, count)], varies=True)

    def sell(self, tick: cairn.Tick, player: int, item: Id) -> None:
        me = self.who(tick, player)
        stack = owned(me, item)
        gold = 5 * stack.edge if stack.kind == "sword" else self.prices[stack.kind] * stack.count
        me.bag.remove(stack)
        me.gold += gold
        tick.enter(spent=[stack.goods()], made=[cairn.goods("gold", gold)],
                   varies=stack.kind != "sword")

    def hunt(self, tick: cairn.Tick, player: int, prey: str) -> None:
        me = self.who(tick, player)
        tick.need(prey in self.beasts and self.beasts[prey].health > 0, "not_there")
        tick.need(len(me.bag) + len(PERCENT[prey]) <= BAG, "bag_full")
        beast = self.beasts[prey]
        sword = next((each for each in me.bag if each.kind == "sword" and each.wear < 8), None)
        beast.health -= sword.edge if sword else 1
        if sword:
            sword.wear += 1
        if beast.health <= 0:
            beast.back_at = self.now + RESPAWN_TICKS
            loot = [Stack(kind, edge=2 + self.dice.below(3)) if kind == "sword"
                    else Stack(kind, 1 + self.dice.below(3))
                    for kind, chance in PERCENT[prey].items() if self.dice.below(100) < chance]
            me.bag += loot
            tick.made(*(each.goods() for each in loot), source=f"{prey} {beast.life}", table=prey)

    def repair(self, tick: cairn.Tick, player: int, item: Id) -> None:
        """Grinding out the nicks costs a little of the edge."""
        me = self.who(tick, player)
        sword = owned(me, item)
        tick.need(sword.wear, "not_worn")
        tick.need(me.gold >= REPAIR, "cannot_pay")
        before = sword.goods()
        me.gold -= REPAIR
        sword.wear, sword.edge = 0, max(2, sword.edge - 1)
        tick.enter(spent=[before, cairn.goods("gold", REPAIR)], made=[sword.goods()])

    def split(self, tick: cairn.Tick, player: int, item: Id, count: int) -> None:
        me = self.who(tick, player)
        stack = owned(me, item)
        tick.need(0 < count < stack.count, "bad_count")
        tick.need(len(me.bag) < BAG, "bag_full")
        stack.count -= count
        me.bag.append(Stack(stack.kind, count))

    def merge(self, tick: cairn.Tick, player: int, item: Id, onto: Id) -> None:
        me = self.who(tick, player)
        stack, other = owned(me, item), owned(me, onto)
        tick.need(stack is not other and stack.kind == other.kind != "sword", "not_alike")
        me.bag.remove(stack)
        other.count += stack.count

    def give(self, tick: cairn.Tick, player: int, item: Id) -> None:
        me = self.who(tick, player)
        stack, other = owned(me, item), self.who(tick, 3 - player)
        tick.need(len(other.bag) < BAG, "bag_full")
        me.bag.remove(stack)
        other.bag.append(stack)

    def end_tick(self, tick: cairn.Tick) -> None:
        self.now += 1
        if self.now % 3 == 0:
            for ware, usual in PRICES.items():
                moved = self.prices[ware] + self.dice.below(3) - 1
                self.prices[ware] = min(2 * usual, max(usual // 2, moved))
        for kind, beast in self.beasts.items():
            if beast.health <= 0 and beast.back_at <= self.now:
                self.beasts[kind] = Beast(beast.life + 1)

    def holdings(self) -> cairn.Holdings:
        return {f"player {player}": [cairn.goods("gold", me.gold),
                                     *(each.goods() for each in me.bag)]
                for player, me in enumerate(self.visitors, 1)}


def owned(me: Visitor, item: Id) -> Stack:
    for each in me.bag:
        if each.id == item:
            return each
    raise cairn.Rejected("not_yours")


game = cairn.Game[Fair]("fair", Fair, holdings=Fair.holdings, ledger=True, opaque=["id"],
                        end_of_tick=Fair.end_tick,
                        odds={table: {kind: chance / 100 for kind, chance in chances.items()}
                              for table, chances in PERCENT.items()})
game.verb(Fair.bet, gold=cairn.integer(1, 20))
game.verb(Fair.buy, ware=cairn.name(PRICES), count=cairn.integer(1, 5))
game.verb(Fair.hunt, prey=cairn.name(PERCENT))
game.verb(Fair.split, item=cairn.identifier(), count=cairn.integer(1, 5))
game.verb(Fair.merge, item=cairn.identifier(), onto=cairn.identifier())
for on_item in (Fair.sell, Fair.repair, Fair.give):
    game.verb(on_item, item=cairn.identifier())
for bare in (Fair.logout, Fair.login):
    game.verb(bare)

if __name__ == "__main__":
    main(game, [])
