"""A market town on SQLite, with a thread for each request.

The bags of those who are online live in memory, behind one lock. They are saved all together, so
a restart takes them back to one moment. The bank and the mail live in the database alone.
"""
import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from common import Id, bug, cairn, main
from market_database import Database, insist

BUGS = ["split_autosave", "logout_saves_one", "logout_races_trade", "early_relog", "double_login",
        "failed_logout", "marked_saved", "claim_twice", "mail_unsaved", "commit_in_doubt",
        "wire_in_two", "returned_twice", "serial_rewind"]
PLAYERS = (1, 2, 3)
PRICES = {"dagger": 10, "shield": 25, "sword": 30}
BOUNTY = 7
AUTOSAVE_TICKS = 20
MAIL_ROUND_TICKS = 15
ROUNDS_UNTIL_RETURN = 2


@dataclass
class Bag:
    gold: int
    items: dict[Id, str]

    @staticmethod
    def from_row(gold: int, items: str) -> "Bag":
        return Bag(gold, dict(json.loads(items)))

    def copy(self) -> "Bag":
        return Bag(self.gold, dict(self.items))

    def goods(self) -> list[cairn.Goods]:
        return [cairn.goods("gold", self.gold),
                *(cairn.goods(kind, id=item) for item, kind in self.items.items())]


@dataclass
class Offer:
    seller: int
    item: Id
    price: int


class Market:
    def __init__(self, start: cairn.Start) -> None:
        self.database = Database(start.folder)
        self.lock = threading.Lock()
        self.online: dict[int, Bag] = {}
        self.unsaved: set[int] = set()
        self.offers: dict[int, Offer] = {}
        self.last_serial: int = self.database.rows("SELECT last FROM serials")[0][0]
        self.ticks = 0

    def locked_unless(self, name: str) -> AbstractContextManager[object]:
        if bug(name):
            return nullcontext()
        return self.lock

    def bag_of(self, tick: cairn.Tick, player: int) -> Bag:
        tick.need(player in self.online, "offline")
        return self.online[player]

    def unsaved_bags(self) -> dict[int, Bag]:
        return {player: bag.copy() for player, bag in sorted(self.online.items())
                if player in self.unsaved}

    def write(self, db: sqlite3.Connection, bags: dict[int, Bag]) -> None:
        for player, bag in bags.items():
            db.execute("UPDATE characters SET gold = ?, items = ? WHERE player = ?",
                       (bag.gold, json.dumps(list(bag.items.items())), player))
        if not bug("serial_rewind"):
            db.execute("UPDATE serials SET last = ?", (self.last_serial,))

    def save(self, bags: dict[int, Bag]) -> None:
        if bags:
            with self.database.transaction() as db:
                self.write(db, bags)
            self.unsaved -= bags.keys()

    @contextmanager
    def stored_with(self, tick: cairn.Tick,
                    player: int) -> Iterator[tuple[sqlite3.Connection, Bag]]:
        """One transaction for a change to the database and to a bag."""
        with self.lock:
            bag = self.bag_of(tick, player).copy()
            with self.database.transaction() as db:
                yield db, bag
                self.write(db, self.unsaved_bags() | {player: bag})
            self.online[player] = bag
            self.unsaved.clear()

    def login(self, tick: cairn.Tick, player: int) -> None:
        tick.need(player in PLAYERS, "no_account")
        with self.locked_unless("double_login"):
            tick.need(player not in self.online, "online")
            [row] = self.database.rows("SELECT gold, items FROM characters WHERE player = ?",
                                       player)
            self.online[player] = Bag.from_row(*row)

    def logout(self, tick: cairn.Tick, player: int) -> None:
        with self.locked_unless("logout_races_trade"):
            bag = self.bag_of(tick, player)
            bags = {player: bag} if bug("logout_saves_one") else self.unsaved_bags()
            try:
                if not bug("early_relog"):
                    self.save(bags)
            except sqlite3.OperationalError:
                if not bug("failed_logout"):
                    raise
            self.online.pop(player, None)
            self.offers.pop(player, None)
        if bug("early_relog"):
            insist(lambda: self.save(bags))

    def hunt(self, tick: cairn.Tick, player: int) -> None:
        with self.lock:
            self.bag_of(tick, player).gold += BOUNTY
            self.unsaved.add(player)
        tick.made(cairn.goods("gold", BOUNTY), source="wolves", renews=True)

    def buy(self, tick: cairn.Tick, player: int, ware: str) -> None:
        tick.need(ware in PRICES, "not_for_sale")
        with self.lock:
            bag = self.bag_of(tick, player)
            tick.need(bag.gold >= PRICES[ware], "too_poor")
            self.last_serial += 1
            bag.gold -= PRICES[ware]
            bag.items[self.last_serial] = ware
            self.unsaved.add(player)
            tick.spent(cairn.goods("gold", PRICES[ware]))
            tick.made(cairn.goods(ware, id=self.last_serial))

    def sell(self, tick: cairn.Tick, player: int, item: Id) -> None:
        with self.lock:
            bag = self.bag_of(tick, player)
            tick.need(item in bag.items, "not_yours")
            kind = bag.items.pop(item)
            bag.gold += PRICES[kind] // 2
            self.unsaved.add(player)
        tick.spent(cairn.goods(kind, id=item))
        tick.made(cairn.goods("gold", PRICES[kind] // 2))

    def offer(self, tick: cairn.Tick, player: int, to: int, item: Id, price: int) -> None:
        with self.lock:
            tick.need(item in self.bag_of(tick, player).items, "not_yours")
            tick.need(to != player and to in self.online, "nobody_there")
            tick.need(price >= 0, "bad_price")
            self.offers[to] = Offer(player, item, price)

    def accept(self, tick: cairn.Tick, player: int) -> None:
        with self.lock:
            tick.need(player in self.offers, "no_offer")
            offer = self.offers[player]
            buyer, seller = self.bag_of(tick, player), self.bag_of(tick, offer.seller)
            tick.need(offer.item in seller.items, "gone")
            tick.need(buyer.gold >= offer.price, "too_poor")
            buyer.items[offer.item] = seller.items.pop(offer.item)
            buyer.gold -= offer.price
            seller.gold += offer.price
            self.unsaved |= {player, offer.seller}
            del self.offers[player]

    def post(self, tick: cairn.Tick, player: int, to: int, item: Id) -> None:
        tick.need(to != player and to in PLAYERS, "no_such_address")

        def send(db: sqlite3.Connection, bag: Bag) -> None:
            tick.need(item in bag.items, "not_yours")
            db.execute("INSERT INTO letters (sender, recipient, item, kind) VALUES (?, ?, ?, ?)",
                       (player, to, item, bag.items.pop(item)))

        if bug("mail_unsaved"):
            with self.lock:
                bag = self.bag_of(tick, player).copy()
                with self.database.transaction() as db:
                    send(db, bag)
                self.online[player] = bag
                self.unsaved.add(player)
            return
        with self.stored_with(tick, player) as (db, bag):
            send(db, bag)

    def claim(self, tick: cairn.Tick, player: int) -> None:
        """Takes the item of the oldest letter."""
        letters = self.database.rows("SELECT number, item, kind FROM letters WHERE recipient = ? "
                                     "ORDER BY number LIMIT 1", player)
        tick.need(bool(letters), "no_mail")
        [(number, item, kind)] = letters
        with self.stored_with(tick, player) as (db, bag):
            deleted = db.execute("DELETE FROM letters WHERE number = ?", (number,)).rowcount
            tick.need(deleted == 1 or bug("claim_twice"), "gone")
            bag.items[item] = kind

    def deposit(self, tick: cairn.Tick, player: int, gold: int) -> None:
        with self.stored_with(tick, player) as (db, bag):
            tick.need(0 < gold <= bag.gold, "too_poor")
            db.execute("UPDATE accounts SET gold = gold + ? WHERE player = ?", (gold, player))
            bag.gold -= gold

    def debit(self, tick: cairn.Tick, db: sqlite3.Connection, player: int, gold: int) -> None:
        tick.need(0 < gold < 2**31, "bad_amount")
        debited = db.execute("UPDATE accounts SET gold = gold - ? WHERE player = ? AND gold >= ?",
                             (gold, player, gold)).rowcount
        tick.need(debited == 1, "too_poor")

    def withdraw(self, tick: cairn.Tick, player: int, gold: int) -> None:
        with self.stored_with(tick, player) as (db, bag):
            self.debit(tick, db, player, gold)
            bag.gold += gold

    def wire(self, tick: cairn.Tick, player: int, to: int, gold: int) -> None:
        """From the web site, so nobody need be online."""
        tick.need(to != player and to in PLAYERS, "no_account")
        begin = self.database.connection if bug("wire_in_two") else self.database.transaction
        with begin() as db:
            self.debit(tick, db, player, gold)
            db.execute("UPDATE accounts SET gold = gold + ? WHERE player = ?", (gold, to))

    def autosave(self) -> None:
        with self.lock:
            bags = self.unsaved_bags()
            if bug("marked_saved"):
                self.unsaved.clear()
            if bug("split_autosave"):
                for player, bag in bags.items():
                    self.save({player: bag})
            else:
                self.save(bags)
            if bug("serial_rewind"):
                self.database.rows("UPDATE serials SET last = ?", self.last_serial)

    def return_old_letters(self) -> None:
        """A letter that has come back has no sender, and stays."""
        begin = self.database.connection if bug("returned_twice") else self.database.transaction
        with begin() as db:
            db.execute("UPDATE letters SET age = age + 1 WHERE sender IS NOT NULL")
            db.execute("INSERT INTO letters (recipient, item, kind) SELECT sender, item, kind "
                       "FROM letters WHERE age >= ? ORDER BY number", (ROUNDS_UNTIL_RETURN,))
            db.execute("DELETE FROM letters WHERE age >= ?", (ROUNDS_UNTIL_RETURN,))

    def end_of_tick(self, tick: cairn.Tick) -> None:
        self.ticks += 1
        if self.ticks % AUTOSAVE_TICKS == 0:
            self.autosave()
        if self.ticks % MAIL_ROUND_TICKS == 0:
            self.return_old_letters()

    def holdings(self) -> cairn.Holdings:
        db = self.database.keeper
        held: dict[str, list[cairn.Goods]] = {f"mail {player}": [] for player in PLAYERS}
        for player, *row in db.execute("SELECT player, gold, items FROM characters"):
            held[f"bag {player}"] = (self.online.get(player) or Bag.from_row(*row)).goods()
        for player, gold in db.execute("SELECT player, gold FROM accounts"):
            held[f"bank {player}"] = [cairn.goods("gold", gold)]
        for player, item, kind in db.execute("SELECT recipient, item, kind FROM letters"):
            held[f"mail {player}"].append(cairn.goods(kind, id=item))
        return held


game = cairn.Game[Market]("market", Market, holdings=Market.holdings, ledger=True, players=PLAYERS,
                          end_of_tick=Market.end_of_tick, restart=True,
                          durable=["bank *", "mail *"], concurrent=True)
someone, an_item, some_gold = cairn.integer(1, 3), cairn.identifier("id"), cairn.integer(1, 60)
for plain in (Market.login, Market.logout, Market.hunt, Market.accept, Market.claim):
    game.verb(plain)
game.verb(Market.buy, ware=cairn.name(PRICES))
game.verb(Market.sell, item=an_item)
game.verb(Market.offer, to=someone, item=an_item, price=cairn.integer(0, 60))
game.verb(Market.post, to=someone, item=an_item)
game.verb(Market.deposit, gold=some_gold)
game.verb(Market.withdraw, gold=some_gold)
game.verb(Market.wire, to=someone, gold=some_gold)

if __name__ == "__main__":
    main(game, BUGS)
