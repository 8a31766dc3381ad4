"""An online game for three players, with trade windows, mail, auctions and a merchant."""
import copy
from dataclasses import dataclass, field

from common import Id, add, bug, cairn, main, member, stacks

BUGS = ["price_overflow", "cod_to_self", "offer_and_list", "trade_and_logout", "quest_relog",
        "expiry_offline", "mailbox_full", "bounce_template", "deep_sale", "key_in_the_post"]

ROADS = {"inn": ["market", "meadow"], "market": ["inn"], "meadow": ["inn", "forest", "mine"],
         "forest": ["meadow", "marsh"], "mine": ["meadow"], "marsh": ["forest", "pass", "hut"],
         "hut": ["marsh"], "pass": ["marsh", "ruin"], "ruin": ["pass"]}
GATHERED = {"meadow": "dust", "forest": "herb", "mine": "ore"}
RECIPES = {"ingot": {"ore": 2}, "key": {"ingot": 1, "flux": 1}, "blade": {"ingot": 2}}
PRICES = {"bread": 4, "flux": 10, "herb": 8, "ore": 12}
GEAR = ("blade", "key", "relic")
BAG, MAILBOX, POST_TICKS, AUCTION_TICKS = 6, 30, 3, 1200


@dataclass
class Item:
    id: int
    kind: str
    power: int = 0

    def goods(self) -> cairn.Goods:
        return cairn.goods(self.kind, id=self.id, rolls={"power": self.power},
                           unique=self.kind == "relic")


@dataclass
class Letter:
    sender: int
    due: int
    gold: int = 0
    item: Item | None = None
    cod: int = 0


@dataclass
class Lot:
    seller: int
    item: Item
    price: int
    ends: int
    bidder: int = 0


@dataclass
class Character:
    bag: list[Item]
    stock: dict[str, int]
    zone: str = "inn"
    online: bool = True
    busy: bool = False
    rewarded: bool = False
    partner: int = 0
    offered: list[Item] = field(default_factory=list)
    accepted: bool = False
    mail: list[Letter] = field(default_factory=list)


class Bazaar:
    def __init__(self, start: cairn.Start) -> None:
        self.dice = cairn.Dice(start.seed)
        self.sale: dict[str, int] = dict(start.setup.get("sale", {}))
        self.now = self.last_id = 0
        self.people = [Character([self.new("blade")], {"gold": 100}) for _ in range(3)]
        self.lots: list[Lot] = []
        self.unlocking: list[list[int]] = []
        self.coffer_open = False
        self.before_trade: dict[str, list[Item]] = {}

    def new(self, kind: str) -> Item:
        self.last_id += 1
        return Item(self.last_id, kind)

    def account(self, player: int) -> Character:
        if not 1 <= player <= len(self.people):
            raise cairn.Rejected("no_such_player")
        return self.people[player - 1]

    def who(self, tick: cairn.Tick, player: int, zone: str = "") -> Character:
        me = self.account(player)
        tick.need(me.online, "offline")
        tick.need(zone in ("", me.zone), "wrong_place")
        return me

    def close_window(self, me: Character) -> None:
        sides = [me]
        if me.partner and self.account(self.account(me.partner).partner or me.partner) is me:
            sides.append(self.account(me.partner))
        for side in sides:
            side.partner, side.offered, side.accepted = 0, [], False

    def window(self, tick: cairn.Tick, player: int) -> tuple[Character, Character]:
        me = self.who(tick, player)
        tick.need(me.partner and self.account(me.partner).partner == player, "not_trading")
        return me, self.account(me.partner)

    def post(self, to: int, sender: int, gold: int = 0, item: Item | None = None) -> Letter:
        letter = Letter(sender, self.now + POST_TICKS, gold, item)
        self.account(to).mail.append(letter)
        return letter

    def login(self, tick: cairn.Tick, player: int) -> None:
        me = self.account(player)
        tick.need(not me.online, "already_online")
        me.online = True

    def logout(self, tick: cairn.Tick, player: int) -> None:
        me = self.who(tick, player)
        self.close_window(me)
        me.online = False
        me.bag = self.before_trade.get(str(player), me.bag)
        if bug("quest_relog"):
            me.rewarded = False

    def travel(self, tick: cairn.Tick, player: int, to: str) -> None:
        me = self.who(tick, player)
        tick.need(to in ROADS[me.zone], "no_road")
        tick.need(not me.busy, "busy")
        self.close_window(me)
        me.zone, me.busy = to, True

    def gather(self, tick: cairn.Tick, player: int) -> None:
        me = self.who(tick, player)
        tick.need(me.zone in GATHERED, "nothing_here")
        tick.need(not me.busy, "busy")
        me.busy = True
        add(me.stock, GATHERED[me.zone], 1)
        tick.made(cairn.goods(GATHERED[me.zone]), source=me.zone, renews=True)

    def craft(self, tick: cairn.Tick, player: int, recipe: str) -> None:
        me = self.who(tick, player)
        tick.need(recipe in RECIPES, "no_such_recipe")
        tick.need(recipe not in GEAR or len(me.bag) < BAG, "bag_full")
        pay(me, RECIPES[recipe])
        if recipe in GEAR:
            me.bag.append(self.new(recipe))
        else:
            add(me.stock, recipe, 1)
        tick.enter(spent=stacks(RECIPES[recipe]),
                   made=[me.bag[-1].goods() if recipe in GEAR else cairn.goods(recipe)])

    def enchant(self, tick: cairn.Tick, player: int, item: Id) -> None:
        me = self.who(tick, player)
        thing = owned(me, item)
        tick.need(thing.kind == "blade" and thing.power < 9, "cannot_enchant")
        pay(me, {"dust": 2})
        before = thing.goods()
        thing.power += 1 + self.dice.below(2)
        tick.enter(spent=[before, cairn.goods("dust", 2)], made=[thing.goods()], varies=True)

    def shop(self, tick: cairn.Tick, player: int, order: object) -> None:
        """The merchant buys back at half the list price."""
        me = self.who(tick, player, "market")
        op, ware = member(order, "op", ""), member(order, "ware", "")
        count = member(order, "count", 1)
        tick.need(op in ("buy", "sell") and ware in PRICES and 0 < count < 2**31, "bad_order")
        half = PRICES[ware] // 2
        if op == "sell":
            pay(me, {ware: count})
            add(me.stock, "gold", half * count)
            tick.enter(spent=stacks({ware: count}), made=stacks({"gold": half * count}))
            return
        price = PRICES[ware] * (100 - self.sale.get(ware, 0)) // 100
        cost = count * (price if bug("deep_sale") else max(price, half))
        pay(me, {"gold": (cost + 2**31) % 2**32 - 2**31 if bug("price_overflow") else cost})
        add(me.stock, ware, count)
        tick.enter(spent=stacks({"gold": cost}), made=stacks({ware: count}))

    def trade(self, tick: cairn.Tick, player: int, partner: int) -> None:
        """The window opens once each has asked the other."""
        me, other = self.who(tick, player), self.account(partner)
        tick.need(other is not me and other.online and other.zone == me.zone, "nobody_there")
        self.close_window(me)
        me.partner = partner

    def offer(self, tick: cairn.Tick, player: int, item: Id) -> None:
        me, other = self.window(tick, player)
        me.offered.append(copy.copy(owned(me, item)))
        me.accepted = other.accepted = False

    def accept(self, tick: cairn.Tick, player: int) -> None:
        me, other = self.window(tick, player)
        sides = ((me, other), (other, me))
        tick.need(all(len(to.bag) + len(giver.offered) <= BAG for giver, to in sides), "bag_full")
        me.accepted = True
        if not other.accepted:
            return
        if bug("trade_and_logout"):  # The database hears of a trade only when the tick ends.
            self.before_trade |= {str(other.partner): list(me.bag),
                                  str(me.partner): list(other.bag)}
        for giver, to in sides:
            giver.bag = [each for each in giver.bag if each not in giver.offered]
            to.bag += giver.offered
        self.close_window(me)

    def cancel(self, tick: cairn.Tick, player: int) -> None:
        me = self.who(tick, player)
        tick.need(me.partner, "not_trading")
        self.close_window(me)

    def mail(self, tick: cairn.Tick, player: int, letter: object, item: Id) -> None:
        """`cod` is cash on delivery, for the item. Without an item it is only a letter."""
        me, to = self.who(tick, player), member(letter, "to", 0)
        gold, cod = member(letter, "gold", 0), member(letter, "cod", 0)
        box, thing = self.account(to).mail, owned(me, item) if item else None
        tick.need(gold >= 0 and 0 <= cod <= 1000 and (thing or not cod), "bad_amount")
        tick.need(len(box) < MAILBOX or bug("mailbox_full"), "mailbox_full")
        pay(me, {"gold": gold})
        if thing:
            me.bag.remove(thing)
        if len(box) >= MAILBOX:
            del box[0]
        self.post(to, player, gold, thing).cod = cod

    def collect(self, tick: cairn.Tick, player: int) -> None:
        me = self.who(tick, player)
        tick.need(me.mail and me.mail[0].due <= self.now, "no_mail")
        letter = me.mail[0]
        tick.need(not letter.item or len(me.bag) < BAG, "bag_full")
        if letter.cod:
            sender = self.account(letter.sender)
            balance = sender.stock.get("gold", 0)
            pay(me, {"gold": letter.cod})
            if not bug("cod_to_self"):
                balance = sender.stock.get("gold", 0)
            sender.stock["gold"] = balance + letter.cod
        add(me.stock, "gold", letter.gold)
        me.bag += [letter.item] if letter.item else []
        del me.mail[0]

    def bounce(self, tick: cairn.Tick, player: int) -> None:
        me = self.who(tick, player)
        tick.need(me.mail and me.mail[0].due <= self.now, "no_mail")
        tick.need(me.mail[0].sender not in (0, player), "no_return_address")
        letter = me.mail.pop(0)
        if letter.item and bug("bounce_template"):
            letter.item = Item(letter.item.id, letter.item.kind)
        self.post(letter.sender, 0, letter.gold, letter.item)

    def auction(self, tick: cairn.Tick, player: int, item: Id, price: int) -> None:
        me = self.who(tick, player, "market")
        thing = owned(me, item, even_offered=bug("offer_and_list"))
        tick.need(0 < price <= 1000, "bad_amount")
        me.bag.remove(thing)
        self.lots.append(Lot(player, thing, price, self.now + AUCTION_TICKS))

    def lot(self, item: Id) -> Lot:
        for lot in self.lots:
            if lot.item.id == item:
                return lot
        raise cairn.Rejected("no_such_lot")

    def bid(self, tick: cairn.Tick, player: int, item: Id, gold: int) -> None:
        me, lot = self.who(tick, player, "market"), self.lot(item)
        tick.need(lot.seller != player, "own_lot")
        tick.need(gold >= lot.price + bool(lot.bidder), "too_low")
        pay(me, {"gold": gold})
        if lot.bidder:
            self.post(lot.bidder, 0, lot.price)
        lot.bidder, lot.price = player, gold

    def withdraw(self, tick: cairn.Tick, player: int, item: Id) -> None:
        self.who(tick, player, "market")
        lot = self.lot(item)
        tick.need(lot.seller == player and not lot.bidder, "cannot_withdraw")
        self.lots.remove(lot)
        self.post(player, 0, item=lot.item)

    def quest(self, tick: cairn.Tick, player: int) -> None:
        """The hermit pays each player once for bread and herbs."""
        me, wanted = self.who(tick, player, "hut"), {"bread": 1, "herb": 2}
        tick.need(not me.rewarded, "already_done")
        pay(me, wanted)
        me.rewarded = True
        add(me.stock, "gold", 60)
        tick.enter(spent=stacks(wanted), made=stacks({"gold": 60}), source="hermit",
                   for_=f"player {player}")

    def unlock(self, tick: cairn.Tick, player: int, item: Id) -> None:
        """The key turns when the tick ends."""
        key = owned(self.who(tick, player, "ruin"), item)
        tick.need(key.kind == "key", "not_a_key")
        tick.need(not self.coffer_open, "empty")
        self.unlocking.append([player, key.id])

    def end_tick(self, tick: cairn.Tick) -> None:
        self.now += 1
        for player, number in self.unlocking:
            me, key = self.account(player), Item(number, "key")
            kept = key in me.bag and key not in me.offered
            if not self.coffer_open and (kept or bug("key_in_the_post") and key not in me.bag):
                self.coffer_open = True
                me.bag = [each for each in me.bag if each != key] + [self.new("relic")]
                tick.enter(spent=[key.goods()], made=[me.bag[-1].goods()], source="coffer")
        self.unlocking, self.before_trade = [], {}
        while self.lots and self.lots[0].ends <= self.now:
            lot = self.lots.pop(0)
            self.post(lot.bidder or lot.seller, 0, item=lot.item)
            if lot.bidder:
                self.post(lot.seller, 0, lot.price)
            sessions = {number: each for number, each in enumerate(self.people, 1) if each.online}
            if lot.seller in sessions or bug("expiry_offline"):
                tick.emit("notice", player=lot.seller, zone=sessions[lot.seller].zone)
        for each in self.people:
            each.busy = False

    def holdings(self) -> cairn.Holdings:
        held = {"auction house": [lot.item.goods() for lot in self.lots]
                + stacks({"gold": sum(lot.price for lot in self.lots if lot.bidder)})}
        for player, me in enumerate(self.people, 1):
            held[f"player {player}"] = stacks(me.stock) + [each.goods() for each in me.bag]
            held[f"mailbox {player}"] = [each.item.goods() for each in me.mail if each.item]
            held[f"mailbox {player}"] += stacks({"gold": sum(each.gold for each in me.mail)})
        return held


def owned(me: Character, item: Id, even_offered: bool = False) -> Item:
    for each in me.bag:
        if each.id == item:
            if each in me.offered and not even_offered:
                raise cairn.Rejected("on_offer")
            return each
    raise cairn.Rejected("not_yours")


def pay(me: Character, cost: dict[str, int]) -> None:
    for kind, count in cost.items():
        if me.stock.get(kind, 0) < count:
            raise cairn.Rejected(f"needs_{kind}")
    for kind, count in cost.items():
        add(me.stock, kind, -count)


def world(dice: cairn.Dice) -> dict[str, object]:
    """One ware is on sale, by a percentage that is seldom large."""
    cut = 75 if dice.below(20) == 0 else dice.pick([0, 10, 20, 25, 50])
    return {"setup": {"sale": {dice.pick(list(PRICES)): cut}}}


game = cairn.Game[Bazaar]("bazaar", Bazaar, holdings=Bazaar.holdings, ledger=True, world=world,
                          end_of_tick=Bazaar.end_tick,
                          declares={"tick_ns": 250_000_000, "other_events": ["notice"]})
game.verb(Bazaar.travel, to=cairn.name(ROADS))
game.verb(Bazaar.craft, recipe=cairn.name(RECIPES))
game.verb(Bazaar.trade, partner=cairn.integer(1, 3))
game.verb(Bazaar.shop, order=cairn.payload(
    {"op": "buy", "ware": "bread", "count": 2}, {"op": "buy", "ware": "flux", "count": 1},
    {"op": "sell", "ware": "herb", "count": 1}, {"op": "sell", "ware": "ore", "count": 3}))
game.verb(Bazaar.mail, item=cairn.identifier(), letter=cairn.payload(
    {"to": 2, "gold": 5}, {"to": 1, "text": "hello"}, {"to": 3, "gold": 0, "cod": 10}))
game.verb(Bazaar.auction, item=cairn.identifier(), price=cairn.integer(1, 100))
game.verb(Bazaar.bid, item=cairn.identifier(), gold=cairn.integer(1, 100))
for on_item in (Bazaar.enchant, Bazaar.offer, Bazaar.withdraw, Bazaar.unlock):
    game.verb(on_item, item=cairn.identifier())
for bare in (Bazaar.login, Bazaar.logout, Bazaar.gather, Bazaar.accept, Bazaar.cancel,
             Bazaar.collect, Bazaar.bounce, Bazaar.quest):
    game.verb(bare)

if __name__ == "__main__":
    main(game, BUGS)
