"""A farming and crafting game for two, with crops and a keg that take time, and a valley."""
from dataclasses import dataclass, field

from common import Id, add, bug, cairn, main, member

BUGS = ["double_harvest", "keg_refund", "recall_stored", "star_stack", "last_lesson", "new_year",
        "dozen", "odd_share", "one_that_got_away", "spade_recalled"]

PATHS = {"farm": ["lane"], "lane": ["farm", "village", "wood"], "village": ["lane", "school"],
         "school": ["village"], "wood": ["lane", "hill", "river"], "hill": ["wood"],
         "river": ["wood", "lake"], "lake": ["river", "island"], "island": ["lake"]}
FORAGED = {"lane": "compost", "wood": "log", "hill": "stone", "river": "reed", "lake": "fish"}
RECIPES = {"rope": {"reed": 2}, "boat": {"log": 3, "rope": 1}, "fence": {"log": 1, "stone": 1}}
CROPS = {"turnip": 30, "grape": 80}
BUYS = {"turnip seed": 4, "grape seed": 8, "compost": 6}
SELLS = {"turnip seed": 3, "grape seed": 6, "turnip": 5, "grape": 9, "fish": 7, "wine": 25}
KINDS = [*BUYS, *CROPS, *(f"star {crop}" for crop in CROPS), "log", "stone", "reed", "wine"]
TITLES = ["novice", "hand", "grower", "master"]
PACK, PLOTS, YEAR, KEG_TICKS = 6, 3, 2800, 200


@dataclass
class Tool:
    id: int
    kind: str
    owner: int


@dataclass
class Farmer:
    tools: list[Tool]
    pack: dict[str, int]
    coins: int = 60
    place: str = "farm"
    lessons: int = 0
    title: str = TITLES[0]
    busy: bool = False


@dataclass
class Plot:
    crop: str
    sowing: int
    sower: int
    watered: int | None = None
    fed: bool = False
    picked: bool = False


@dataclass
class Keg:
    shares: list[int] = field(default_factory=lambda: [0, 0])
    ready: int = 0


class Homestead:
    def __init__(self, start: cairn.Start) -> None:
        self.yields: dict[str, int] = {"turnip": 2, "grape": 4, **start.setup.get("yields", {})}
        self.now = self.sowings = 0
        self.farmers = [Farmer([Tool(player, kind, player)], {"turnip seed": 2, "grape seed": 1})
                        for player, kind in ((1, "can"), (2, "spade"))]
        self.plots: list[Plot | None] = [None] * PLOTS
        self.chest: dict[str, int] = {}
        self.rack: list[Tool] = []
        self.keg = Keg()
        self.digging: list[int] = []
        self.dug = False

    def farmer(self, tick: cairn.Tick, player: int, place: str = "") -> Farmer:
        tick.need(player in (1, 2), "no_such_farmer")
        me = self.farmers[player - 1]
        tick.need(place in ("", me.place), "wrong_place")
        return me

    def growing(self, plot: int) -> Plot:
        found = self.plots[plot - 1] if 1 <= plot <= PLOTS else None
        if found is None or found.picked and not bug("double_harvest"):
            raise cairn.Rejected("nothing_planted")
        return found

    def date(self) -> int:
        return self.now % YEAR if bug("new_year") else self.now

    def age(self, plot: Plot) -> int:
        return 0 if plot.watered is None else self.date() - plot.watered

    def walk(self, tick: cairn.Tick, player: int, to: str) -> None:
        me = self.farmer(tick, player)
        tick.need(to in PATHS[me.place], "no_path")
        tick.need(to != "island" or "boat" in me.pack, "needs_boat")
        work(me)
        me.place = to

    def plant(self, tick: cairn.Tick, player: int, plot: int, crop: str) -> None:
        me = self.farmer(tick, player, "farm")
        tick.need(1 <= plot <= PLOTS and self.plots[plot - 1] is None, "no_room")
        tick.need(crop in CROPS, "no_such_crop")
        tick.spent(*use_up(me, {f"{crop} seed": 1}))
        self.sowings += 1
        self.plots[plot - 1] = Plot(crop, self.sowings, player)

    def water(self, tick: cairn.Tick, player: int, plot: int) -> None:
        me, bed = self.farmer(tick, player, "farm"), self.growing(plot)
        tick.need(has(me, "can"), "needs_can")
        tick.need(bed.watered is None, "already_wet")
        bed.watered = self.date()

    def feed(self, tick: cairn.Tick, player: int, plot: int) -> None:
        me, bed = self.farmer(tick, player, "farm"), self.growing(plot)
        tick.need(not bed.fed, "already_fed")
        tick.spent(*use_up(me, {"compost": 1}))
        bed.fed = True

    def harvest(self, tick: cairn.Tick, player: int, plot: int) -> None:
        """Who picks another's crop keeps half, and the sower's half goes to the chest."""
        me, bed = self.farmer(tick, player, "farm"), self.growing(plot)
        tick.need(self.age(bed) >= CROPS[bed.crop], "not_ripe")
        kind, count = f"star {bed.crop}" if bed.fed else bed.crop, self.yields[bed.crop]
        tick.need(fits(me, kind), "pack_full")
        work(me)
        bed.picked = True
        share = 0 if bed.sower == player else count // 2
        add(self.chest, kind, share)
        add(me.pack, kind, share if share and bug("odd_share") else count - share)
        tick.made(goods(kind, count), source=f"sowing {bed.sowing}")

    def forage(self, tick: cairn.Tick, player: int) -> None:
        me = self.farmer(tick, player)
        tick.need(me.place in FORAGED, "nothing_here")
        kind = FORAGED[me.place]
        tick.need(fits(me, kind) or kind == "fish" and bug("one_that_got_away"), "pack_full")
        work(me)
        if fits(me, kind):
            add(me.pack, kind, 1)
        tick.made(goods(kind, 1), source=me.place, renews=True)

    def craft(self, tick: cairn.Tick, player: int, recipe: str) -> None:
        me = self.farmer(tick, player)
        tick.need(recipe in RECIPES, "no_such_recipe")
        tick.need(fits(me, recipe), "pack_full")
        tick.enter(spent=use_up(me, RECIPES[recipe]), made=[goods(recipe, 1)])
        add(me.pack, recipe, 1)

    def buy(self, tick: cairn.Tick, player: int, order: object) -> None:
        """A dozen costs as much as ten, and more than a dozen are a sixth off."""
        me = self.farmer(tick, player, "village")
        ware, count = member(order, "ware", ""), member(order, "count", 1)
        tick.need(ware in BUYS and 0 < count <= 99, "bad_order")
        cost = BUYS[ware] * (10 if count == 12 else count)
        if count > 12 or count == 12 and bug("dozen"):
            cost -= cost // 6
        tick.need(cost <= me.coins, "cannot_pay")
        tick.need(fits(me, ware), "pack_full")
        me.coins -= cost
        add(me.pack, ware, count)
        tick.enter(spent=[goods("coin", cost)], made=[goods(ware, count)])

    def sell(self, tick: cairn.Tick, player: int, kind: str, count: int) -> None:
        me, plain = self.farmer(tick, player, "village"), kind.removeprefix("star ")
        tick.need(plain in SELLS and count > 0, "bad_order")
        coins = SELLS[plain] * count * (1 if kind == plain else 2)
        tick.enter(spent=use_up(me, {kind: count}), made=[goods("coin", coins)])
        me.coins += coins

    def store(self, tick: cairn.Tick, player: int, kind: str) -> None:
        me, plain = self.farmer(tick, player, "farm"), kind.removeprefix("star ")
        tick.need(kind in me.pack, "not_carried")
        onto = plain if bug("star_stack") and plain in self.chest else kind
        add(self.chest, onto, me.pack.pop(kind))

    def fetch(self, tick: cairn.Tick, player: int, kind: str) -> None:
        me = self.farmer(tick, player, "farm")
        tick.need(kind in self.chest, "not_stored")
        tick.need(fits(me, kind), "pack_full")
        add(me.pack, kind, self.chest.pop(kind))

    def lend(self, tick: cairn.Tick, player: int, tool: Id) -> None:
        me = self.farmer(tick, player)
        other = self.farmers[2 - player]
        tick.need(other.place == me.place, "too_far")
        other.tools.append(take(me.tools, tool))

    def hang(self, tick: cairn.Tick, player: int, tool: Id) -> None:
        self.rack.append(take(self.farmer(tick, player, "farm").tools, tool))

    def unhang(self, tick: cairn.Tick, player: int, tool: Id) -> None:
        self.farmer(tick, player, "farm").tools.append(take(self.rack, tool))

    def recall(self, tick: cairn.Tick, player: int, tool: Id) -> None:
        """An owner gets a tool back from anywhere."""
        me = self.farmer(tick, player)
        for place in (self.farmers[2 - player].tools, self.rack):
            for each in place:
                if each.id == tool and each.owner == player:
                    if not (place is self.rack and bug("recall_stored")):
                        place.remove(each)
                    me.tools.append(each)
                    return
        tick.reject("not_lent")

    def brew(self, tick: cairn.Tick, player: int) -> None:
        """Adds two grapes to the keg, which starts over."""
        use_up(self.farmer(tick, player, "farm"), {"grape": 2})
        self.keg.shares[player - 1] += 2
        self.keg.ready = self.now + KEG_TICKS

    def tap(self, tick: cairn.Tick, player: int) -> None:
        """Draws the wine, or before it is ready takes one's own grapes back."""
        me, grapes = self.farmer(tick, player, "farm"), sum(self.keg.shares)
        ready = self.now >= self.keg.ready
        tick.need(grapes if ready else self.keg.shares[player - 1], "keg_empty")
        tick.need(fits(me, "wine" if ready else "grape"), "pack_full")
        if ready:
            self.keg = Keg()
            add(me.pack, "wine", grapes // 2)
            tick.enter(spent=[goods("grape", grapes)], made=[goods("wine", grapes // 2)])
        else:
            add(me.pack, "grape", grapes if bug("keg_refund") else self.keg.shares[player - 1])
            self.keg.shares[player - 1] = 0

    def study(self, tick: cairn.Tick, player: int) -> None:
        me = self.farmer(tick, player, "school")
        work(me)
        me.lessons += 1
        rank = me.lessons // 10
        me.title = TITLES[rank if bug("last_lesson") else min(rank, len(TITLES) - 1)]

    def dig(self, tick: cairn.Tick, player: int) -> None:
        """The treasure comes up when the tick ends."""
        me = self.farmer(tick, player, "island")
        tick.need(has(me, "spade"), "needs_spade")
        tick.need(not self.dug, "nothing_here")
        work(me)
        self.digging.append(player)

    def end_tick(self, tick: cairn.Tick) -> None:
        for player in self.digging:
            me = self.farmers[player - 1]
            if not self.dug and (has(me, "spade") or bug("spade_recalled")):
                spade = [each for each in me.tools if each.kind == "spade"][0]
                self.dug = True
                me.tools.append(Tool(3, "golden hoe", spade.owner))
                tick.made(tools(me.tools)[-1], source="treasure")
        self.now, self.digging = self.now + 1, []
        self.plots = [None if bed is None or bed.picked else bed for bed in self.plots]
        tick.always(all(self.age(bed) >= 0 for bed in self.plots if bed), "crops_grow_forward")
        for me in self.farmers:
            me.busy = False

    def holdings(self) -> cairn.Holdings:
        held = {"chest": [goods(*stack) for stack in self.chest.items()], "rack": tools(self.rack),
                "keg": [goods("grape", sum(self.keg.shares))]}
        for player, me in enumerate(self.farmers, 1):
            held[f"player {player}"] = [goods("coin", me.coins), *tools(me.tools),
                                        *(goods(*stack) for stack in me.pack.items())]
        return held


def goods(kind: str, count: int) -> cairn.Goods:
    plain = kind.removeprefix("star ")
    if plain in CROPS:
        return cairn.goods(plain, count, rolls={"stars": int(kind != plain)})
    return cairn.goods(kind, count)


def tools(listed: list[Tool]) -> list[cairn.Goods]:
    return [cairn.goods(each.kind, id=each.id, unique=each.kind == "golden hoe") for each in listed]


def has(me: Farmer, kind: str) -> bool:
    return any(each.kind == kind for each in me.tools)


def fits(me: Farmer, kind: str) -> bool:
    return kind in me.pack or len(me.pack) < PACK


def work(me: Farmer) -> None:
    if me.busy:
        raise cairn.Rejected("busy")
    me.busy = True


def take(listed: list[Tool], tool: Id) -> Tool:
    for each in listed:
        if each.id == tool:
            listed.remove(each)
            return each
    raise cairn.Rejected("no_such_tool")


def use_up(me: Farmer, cost: dict[str, int]) -> list[cairn.Goods]:
    if any(me.pack.get(kind, 0) < count for kind, count in cost.items()):
        raise cairn.Rejected("not_enough")
    for kind, count in cost.items():
        add(me.pack, kind, -count)
    return [goods(*stack) for stack in cost.items()]


def world(dice: cairn.Dice) -> dict[str, object]:
    """The soil decides the yields, and some soil gives one more."""
    return {"setup": {"yields": {crop: 2 + 2 * dice.below(3) + (dice.below(30) == 0)
                                 for crop in CROPS}}}


game = cairn.Game[Homestead]("homestead", Homestead, holdings=Homestead.holdings, ledger=True,
                             world=world, end_of_tick=Homestead.end_tick,
                             checks=["crops_grow_forward"], declares={"tick_ns": 1_000_000_000})
game.verb(Homestead.walk, to=cairn.name(PATHS))
game.verb(Homestead.plant, plot=cairn.integer(1, PLOTS), crop=cairn.name(CROPS))
game.verb(Homestead.craft, recipe=cairn.name(RECIPES))
game.verb(Homestead.buy, order=cairn.payload(
    {"ware": "turnip seed", "count": 3}, {"ware": "grape seed", "count": 1}, {"ware": "compost"}))
game.verb(Homestead.sell, kind=cairn.name([*KINDS, "fish"]), count=cairn.integer(1, 20))
for on_plot in (Homestead.water, Homestead.feed, Homestead.harvest):
    game.verb(on_plot, plot=cairn.integer(1, PLOTS))
for on_stack in (Homestead.store, Homestead.fetch):
    game.verb(on_stack, kind=cairn.name([*KINDS, "fish", *RECIPES]))
for on_tool in (Homestead.lend, Homestead.hang, Homestead.unhang, Homestead.recall):
    game.verb(on_tool, tool=cairn.identifier())
for bare in (Homestead.forage, Homestead.brew, Homestead.tap, Homestead.study, Homestead.dig):
    game.verb(bare)

if __name__ == "__main__":
    main(game, BUGS)
