"""The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls."""
from dataclasses import dataclass, field

from cairn_adapter import Dice, Goods, Tick, goods

TRADERS = 4
BAG_SWORDS = 4
ORE_PER_SWORD = 3
ORE_PRICE = 7
CLOSING_TICK = 300


@dataclass
class Sword:
    id: int
    damage: int

    def goods(self) -> Goods:
        return goods("sword", id=self.id, rolls={"damage": self.damage})


@dataclass
class Trader:
    gold: int = 20
    ore: int = 0
    gems: int = 0
    stall_ore: int = 0
    stall_price: int = 0
    swords: list[Sword] = field(default_factory=list)


@dataclass
class Bazaar:
    dice: Dice
    bug: str
    ticks: int = 0
    forged: int = 0
    traders: list[Trader] = field(default_factory=lambda: [Trader() for _ in range(TRADERS)])

    def trader(self, tick: Tick, player: int) -> Trader:
        tick.need(1 <= player <= TRADERS, "no_such_trader")
        return self.traders[player - 1]

    def mine(self, tick: Tick, player: int) -> None:
        miner = self.trader(tick, player)
        ore = 1 + self.dice.below(3)
        gems = int(self.dice.below(4) == 0)
        miner.ore += ore
        miner.gems += gems
        tick.made(goods("ore", ore), goods("gem", gems), source="vein", table="vein", renews=True)

    def buy(self, tick: Tick, player: int, ore: int) -> None:
        buyer = self.trader(tick, player)
        tick.need(1 <= ore <= buyer.gold // ORE_PRICE, "cannot_pay")
        buyer.gold -= ore * ORE_PRICE
        buyer.ore += ore
        tick.enter(spent=[goods("gold", ore * ORE_PRICE)], made=[goods("ore", ore)])

    def forge(self, tick: Tick, player: int) -> None:
        smith = self.trader(tick, player)
        tick.need(smith.ore >= ORE_PER_SWORD and len(smith.swords) < BAG_SWORDS, "cannot_forge")
        self.forged += 1
        sword = Sword(self.forged, 5 + self.dice.below(8))
        smith.ore -= ORE_PER_SWORD
        smith.swords.append(sword)
        tick.enter(spent=[goods("ore", ORE_PER_SWORD)], made=[sword.goods()], varies=True)
        tick.emit("forged", player=player, id=sword.id, damage=sword.damage)

    def sell(self, tick: Tick, player: int, item: int) -> None:
        seller = self.trader(tick, player)
        sword = next((each for each in seller.swords if each.id == item), None)
        if sword is None:
            tick.reject("not_held")
        gold = (sword.damage * 3 + (self.bug == "rounding")) // 2
        seller.swords.remove(sword)
        seller.gold += gold
        tick.enter(spent=[sword.goods()], made=[goods("gold", gold)])
        tick.emit("sold", player=player, id=sword.id, gold=gold)

    def offer(self, tick: Tick, player: int, ore: int, price: int) -> None:
        seller = self.trader(tick, player)
        tick.need(seller.stall_ore == 0 and 1 <= ore <= seller.ore and 0 <= price <= 99,
                  "cannot_offer")
        seller.ore -= ore
        seller.stall_ore, seller.stall_price = ore, price

    def accept(self, tick: Tick, player: int, seller: int) -> None:
        buyer, owner = self.trader(tick, player), self.trader(tick, seller)
        tick.need(owner.stall_ore > 0 and buyer.gold >= owner.stall_price, "cannot_accept")
        buyer.gold -= owner.stall_price
        owner.gold += owner.stall_price
        buyer.ore += owner.stall_ore
        if self.bug != "dupe":
            owner.stall_ore = 0
        tick.sometimes(player != seller, "traded")

    def end_of_tick(self, tick: Tick) -> None:
        self.ticks += 1
        tick.always(all(len(each.swords) <= BAG_SWORDS for each in self.traders), "bags_fit")
        tick.progress("forged", self.forged)
