"""A smithy of fixed exchanges. With `--bug loop`, five of them gain, and no fewer do.

Buy ore 3 times (-36 gold), smelt 4 times, forge twice, assemble once, and sell the armour.
It fetches 35 gold, or 38 with the bug.
"""
from common import add, bug, cairn, main, stacks

Counts = dict[str, int]

EXCHANGES: dict[str, dict[str, tuple[Counts, Counts]]] = {
    "buy": {"ore": ({"gold": 12}, {"ore": 4}), "wood": ({"gold": 5}, {"wood": 2}),
            "hide": ({"gold": 7}, {"hide": 1}), "ingot": ({"gold": 11}, {"ingot": 1}),
            "bread": ({"gold": 2}, {"bread": 1})},
    "make": {"ingot": ({"ore": 3}, {"ingot": 1}), "plate": ({"ingot": 2}, {"plate": 1}),
             "armour": ({"plate": 2}, {"armour": 1}), "strap": ({"hide": 1}, {"strap": 3}),
             "axe": ({"ingot": 1, "wood": 1}, {"axe": 1}),
             "shield": ({"plate": 1, "wood": 2, "strap": 1}, {"shield": 1})},
    "salvage": {"armour": ({"armour": 1}, {"ingot": 3}), "axe": ({"axe": 1}, {"ore": 2}),
                "shield": ({"shield": 1}, {"ingot": 1, "wood": 1})},
    "sell": {"ore": ({"ore": 1}, {"gold": 2}), "ingot": ({"ingot": 1}, {"gold": 7}),
             "plate": ({"plate": 1}, {"gold": 16}), "armour": ({"armour": 1}, {"gold": 35}),
             "axe": ({"axe": 1}, {"gold": 10}), "shield": ({"shield": 1}, {"gold": 23}),
             "strap": ({"strap": 1}, {"gold": 2})},
    "eat": {"bread": ({"bread": 1}, {})},
}


class Smithy:
    def __init__(self, start: cairn.Start) -> None:
        self.stock: Counts = {"gold": 150}

    def exchange(self, tick: cairn.Tick, player: int, verb: str, what: str) -> None:
        tick.need(player == 1, "not_the_smith")
        tick.need(what in EXCHANGES[verb], "no_such_thing")
        spent, made = EXCHANGES[verb][what]
        if bug("loop") and (verb, what) == ("sell", "armour"):
            made = {"gold": 38}
        tick.need(all(self.stock.get(kind, 0) >= spent[kind] for kind in spent), "not_enough")
        for kind, count in spent.items():
            add(self.stock, kind, -count)
        for kind, count in made.items():
            add(self.stock, kind, count)
        tick.enter(spent=stacks(spent), made=stacks(made))

    def buy(self, tick: cairn.Tick, player: int, what: str) -> None:
        self.exchange(tick, player, "buy", what)

    def make(self, tick: cairn.Tick, player: int, what: str) -> None:
        self.exchange(tick, player, "make", what)

    def salvage(self, tick: cairn.Tick, player: int, what: str) -> None:
        self.exchange(tick, player, "salvage", what)

    def sell(self, tick: cairn.Tick, player: int, what: str) -> None:
        self.exchange(tick, player, "sell", what)

    def eat(self, tick: cairn.Tick, player: int, what: str) -> None:
        self.exchange(tick, player, "eat", what)

    def sweep(self, tick: cairn.Tick, player: int) -> None:
        """Odd jobs: a profit that is meant."""
        tick.need(player == 1, "not_the_smith")
        add(self.stock, "gold", 1)
        tick.made(cairn.goods("gold"), source="odd jobs", renews=True)


game = cairn.Game[Smithy]("smithy", Smithy, ledger=True,
                          holdings=lambda smithy: {"player 1": stacks(smithy.stock)})
for deal in (Smithy.buy, Smithy.make, Smithy.salvage, Smithy.sell, Smithy.eat):
    game.verb(deal, what=cairn.name(EXCHANGES[deal.__name__]))
game.verb(Smithy.sweep)

if __name__ == "__main__":
    main(game, ["loop"])
