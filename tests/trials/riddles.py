"""An inn whose rarer rules turn on words and numbers that no declaration or reply gives away."""
from common import add, bug, cairn, main, member, stacks

Counts = dict[str, int]

PLAYERS = (1, 2)
ROOMS = ("hall", "cellar", "attic")
KINDS = {1: "ale", 2: "candle", 3: "ruby"}
OLD_NUMBERS = {40417: 3}
"""What clients from before the item table was renumbered still send."""
COUPONS = {"OPENING": 5, "MIDSUMMER-09": 12}


class Inn:
    def __init__(self, start: cairn.Start) -> None:
        self.bags = {player: {"gold": 30, "ale": 3, "candle": 2, "ruby": 1} for player in PLAYERS}
        self.lockers: dict[int, Counts] = {player: {} for player in PLAYERS}
        self.rooms = {player: "hall" for player in PLAYERS}
        self.coupons_used: list[str] = []

    def bag_of(self, tick: cairn.Tick, player: int) -> Counts:
        tick.need(player in PLAYERS, "stranger")
        return self.bags[player]

    def walk(self, tick: cairn.Tick, player: int, room: str) -> None:
        tick.need(player in PLAYERS and room in ROOMS, "no_way")
        self.rooms[player] = room

    def redeem(self, tick: cairn.Tick, player: int, coupon: str) -> None:
        bag, use = self.bag_of(tick, player), f"{coupon} of {player}"
        tick.need(coupon in COUPONS and use not in self.coupons_used, "bad_coupon")
        self.coupons_used.append(use.partition("-")[0] if bug("dashed_coupon") else use)
        add(bag, "gold", COUPONS[coupon])
        tick.made(cairn.goods("gold", COUPONS[coupon]), source=use)

    def store(self, tick: cairn.Tick, player: int, number: int) -> None:
        bag, kind = self.bag_of(tick, player), KINDS.get(OLD_NUMBERS.get(number, number), "")
        tick.need(kind in bag, "not_held")
        add(bag, kind, -1)
        add(self.lockers[player], kind, 1)

    def fetch(self, tick: cairn.Tick, player: int, number: int) -> None:
        bag, kind = self.bag_of(tick, player), KINDS.get(OLD_NUMBERS.get(number, number), "")
        tick.need(kind in self.lockers[player], "not_stored")
        add(bag, kind, 1)
        if number in KINDS or not bug("old_number"):
            add(self.lockers[player], kind, -1)

    def say(self, tick: cairn.Tick, player: int, text: str) -> None:
        bag = self.bag_of(tick, player)
        if text == "/unstuck":
            if self.rooms[player] == "cellar":
                if "candle" not in bag:
                    # The porter who finds a guest in the dark locks their valuables away.
                    rubies = bag.get("ruby", 0)
                    add(self.lockers[player], "ruby", rubies)
                    if not bug("unstuck_in_the_dark"):
                        add(bag, "ruby", -rubies)
            self.rooms[player] = "hall"

    def send(self, tick: cairn.Tick, player: int, parcel: object) -> None:
        bag = self.bag_of(tick, player)
        kind, count = member(parcel, "kind", ""), member(parcel, "count", 1)
        tick.need(0 < count <= bag.get(kind, 0), "not_held")
        other = 3 - player
        into = self.bags[other]
        if member(parcel, "carrier", "") == "night-porter":
            if member(parcel, "note", "") == "do not disturb":
                if self.rooms[other] == "attic":
                    if bug("left_at_the_door"):
                        add(into, kind, count)
                    into = self.lockers[other]
        add(bag, kind, -count)
        add(into, kind, count)

    def holdings(self) -> cairn.Holdings:
        return ({f"player {player}": stacks(bag) for player, bag in self.bags.items()}
                | {f"locker {player}": stacks(locker) for player, locker in self.lockers.items()})


game = cairn.Game[Inn]("riddles", Inn, holdings=Inn.holdings, ledger=True, players=PLAYERS)
game.verb(Inn.walk, room=cairn.name(ROOMS))
game.verb(Inn.redeem, coupon=cairn.name(["OPENING"]))
game.verb(Inn.store, number=cairn.integer(1, 65535))
game.verb(Inn.fetch, number=cairn.integer(1, 65535))
game.verb(Inn.say, text=cairn.name(["hello"]))
game.verb(Inn.send, parcel=cairn.payload({"kind": "ale", "count": 1, "carrier": "maid",
                                          "note": "cheers"}))

if __name__ == "__main__":
    main(game, ["dashed_coupon", "old_number", "unstuck_in_the_dark", "left_at_the_door"])
