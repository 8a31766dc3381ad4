"""A turn-based roguelike for two heroes. Each acts once a turn, and then the monsters do."""
from dataclasses import dataclass, field

from common import Id, bug, cairn, main

BUGS = ["throw_wielded", "full_bag", "restock", "double_kill", "hand_me_down", "whole_purse",
        "quiver_byte", "dropped_torch", "armour_heals", "two_crowns"]

# < > stairs, + door, V vault door, C chest, P pedestal, A anvil, _ altar, W woodpile.
LEVELS = [["###########",
           "#<.~#..?.k#",
           "#.).#.#####",
           "#...r...!C#",
           "#W###+#####",
           "#!#*....>.#",
           "###########"],
          ["###########",
           "#<...#..C.#",
           "#.##.g.##.#",
           "#._#.#.#*.#",
           "#.##.#.####",
           "#?...#...>#",
           "###########"],
          ["###########",
           "#<..#...#P#",
           "##.##.#.#.#",
           "#A..o.#..V#",
           "#.#####.###",
           "#!....C...#",
           "###########"]]
LITTER = {"!": "potion", "?": "scroll", ")": "sword", "k": "key", "*": "shard", "~": "torch"}
BEASTS = {"r": ("rat", 4), "g": ("goblin", 7), "o": ("ogre", 12)}
LOCKS = {"+": "key", "V": "rune key"}
WEAPONS = {"dagger": 3, "sword": 4, "axe": 5}
WAYS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
BAG, HEALTH, QUIVER, TORCH_TURNS = 5, 20, 999, 400


@dataclass
class Item:
    id: int
    kind: str
    bonus: int = 0
    enchanter: int = 0

    def goods(self) -> cairn.Goods:
        return cairn.goods(self.kind, id=self.id, rolls={"bonus": self.bonus},
                           unique=self.kind == "crown")


@dataclass
class Hero:
    bag: list[Item]
    x: int = 1
    y: int = 1
    health: int = HEALTH
    gold: int = 25
    arrows: int = 0
    hand: Item | None = None
    acted: bool = False


@dataclass
class Monster:
    kind: str
    x: int
    y: int
    health: int
    most: int


@dataclass
class Level:
    monsters: list[Monster] = field(default_factory=list)
    floor: dict[str, list[Item]] = field(default_factory=dict)
    opened: list[str] = field(default_factory=list)
    unlocked: list[str] = field(default_factory=list)


class Delve:
    def __init__(self, start: cairn.Start) -> None:
        self.dice = cairn.Dice(start.seed)
        self.armour: dict[str, int] = dict(start.setup.get("armour", {}))
        self.turn = self.depth = self.last_id = 0
        self.heroes = [Hero([self.new("dagger"), self.new("potion")]) for _ in range(2)]
        self.levels = [self.dig(0)]
        self.burning: list[list[int]] = []
        self.crown_taken = self.pedestal_bare = False

    def new(self, kind: str) -> Item:
        self.last_id += 1
        return Item(self.last_id, kind)

    def dig(self, depth: int) -> Level:
        level = Level()
        for y, row in enumerate(LEVELS[depth]):
            for x, tile in enumerate(row):
                if tile in LITTER:
                    level.floor[f"{x},{y}"] = [self.new(LITTER[tile])]
                elif tile in BEASTS:
                    kind, health = BEASTS[tile]
                    level.monsters.append(Monster(kind, x, y, health, health))
        return level

    @property
    def level(self) -> Level:
        return self.levels[self.depth]

    def tile(self, x: int, y: int) -> str:
        cleared = self.level.opened + self.level.unlocked
        return "." if f"{x},{y}" in cleared else LEVELS[self.depth][y][x]

    def monster_at(self, x: int, y: int) -> Monster | None:
        return next((each for each in self.level.monsters if (each.x, each.y) == (x, y)
                     and (each.health > 0 or bug("double_kill"))), None)

    def lay(self, item: Item, x: int, y: int) -> None:
        self.level.floor.setdefault(f"{x},{y}", []).append(item)

    def stow(self, hero: Hero, item: Item) -> None:
        if len(hero.bag) < BAG:
            hero.bag.append(item)
        else:
            self.lay(item, hero.x, hero.y)

    def hero(self, tick: cairn.Tick, player: int, on: str = "") -> Hero:
        """Whoever acts. Even an attempt that fails takes their turn."""
        tick.need(player in (1, 2), "no_such_hero")
        hero = self.heroes[player - 1]
        tick.need(hero.health > 0, "dead")
        tick.need(not hero.acted, "already_acted")
        hero.acted = True
        tick.need(not on or self.tile(hero.x, hero.y) in on, "not_here")
        return hero

    def carried(self, hero: Hero, item: Id) -> Item:
        for each in gear(hero):
            if each.id == item:
                return each
        raise cairn.Rejected("not_carried")

    def strike(self, tick: cairn.Tick, hero: Hero, monster: Monster, power: int) -> None:
        damage = power + self.dice.below(2) - self.armour.get(monster.kind, 0)
        monster.health -= damage if bug("armour_heals") else max(1, damage)
        tick.always(monster.health <= monster.most, "health_in_range", monster.kind)
        if monster.health <= 0:
            gold = monster.most + self.dice.below(8)
            hero.gold += gold
            tick.made(cairn.goods("gold", gold), source=monster.kind)

    def move(self, tick: cairn.Tick, player: int, way: str) -> None:
        """Into a monster it is an attack, and into a door it uses a key."""
        hero = self.hero(tick, player)
        tick.need(way in WAYS, "no_such_way")
        x, y = hero.x + WAYS[way][0], hero.y + WAYS[way][1]
        tile = self.tile(x, y)
        tick.need(tile != "#", "wall")
        if monster := self.monster_at(x, y):
            self.strike(tick, hero, monster, might(hero.hand))
        elif tile in LOCKS:
            keys = [each for each in hero.bag if each.kind == LOCKS[tile]]
            tick.need(keys, "locked")
            hero.bag.remove(keys[0])
            tick.spent(keys[0].goods())
            self.level.unlocked.append(f"{x},{y}")
        else:
            hero.x, hero.y = x, y

    def stairs(self, tick: cairn.Tick, player: int) -> None:
        """The whole party follows."""
        hero = self.hero(tick, player, on="<>")
        down = self.tile(hero.x, hero.y) == ">"
        tick.need(down or self.depth > 0, "no_way_back")
        self.depth += 1 if down else -1
        if self.depth == len(self.levels):
            self.levels.append(self.dig(self.depth))
            tick.made(*(each.goods() for pile in self.level.floor.values() for each in pile),
                      source=f"level {self.depth + 1}")
        elif bug("restock") and not down:
            self.level.opened.clear()
        y, x = divmod("".join(LEVELS[self.depth]).index("<" if down else ">"), len(LEVELS[0][0]))
        for each in self.heroes:
            each.x, each.y = x, y

    def take(self, tick: cairn.Tick, player: int) -> None:
        hero = self.hero(tick, player)
        spot = f"{hero.x},{hero.y}"
        tick.need(spot in self.level.floor, "nothing_here")
        tick.need(len(hero.bag) < BAG, "bag_full")
        hero.bag.append(self.level.floor[spot].pop())
        if not self.level.floor[spot]:
            del self.level.floor[spot]

    def drop(self, tick: cairn.Tick, player: int, item: Id) -> None:
        hero = self.hero(tick, player)
        thing = self.carried(hero, item)
        if bug("hand_me_down") and thing is hero.hand and thing.enchanter != player:
            thing.bonus = 0
        release(hero, thing)
        self.lay(thing, hero.x, hero.y)

    def give(self, tick: cairn.Tick, player: int, item: Id) -> None:
        hero = self.hero(tick, player)
        thing, other = self.carried(hero, item), self.heroes[2 - player]
        tick.need(other.health > 0 and distance(hero, other) <= 1, "too_far")
        tick.need(len(other.bag) < BAG, "bag_full")
        release(hero, thing)
        other.bag.append(thing)

    def throw(self, tick: cairn.Tick, player: int, item: Id, way: str) -> None:
        hero = self.hero(tick, player)
        thing, x, y = self.carried(hero, item), hero.x, hero.y
        tick.need(way in WAYS, "no_such_way")
        if not (bug("throw_wielded") and thing is hero.hand):
            release(hero, thing)
        for _ in range(3):
            if self.tile(x + WAYS[way][0], y + WAYS[way][1]) in "#+V":
                break
            x, y = x + WAYS[way][0], y + WAYS[way][1]
            if monster := self.monster_at(x, y):
                self.strike(tick, hero, monster, might(thing))
                break
        self.lay(thing, x, y)

    def use(self, tick: cairn.Tick, player: int, item: Id) -> None:
        """Wields a weapon, drinks a potion, reads a scroll or lights a torch."""
        hero = self.hero(tick, player)
        thing = self.carried(hero, item)
        if thing.kind in WEAPONS:
            tick.need(thing is not hero.hand, "already_wielded")
            hero.bag.remove(thing)
            hero.bag += [hero.hand] if hero.hand else []
            hero.hand = thing
        elif thing.kind == "potion":
            hero.bag.remove(thing)
            hero.health = min(HEALTH, hero.health + 10)
            tick.spent(thing.goods())
        elif thing.kind == "scroll" and hero.hand:
            hero.bag.remove(thing)
            before = hero.hand.goods()
            hero.hand.bonus, hero.hand.enchanter = hero.hand.bonus + 1, player
            tick.enter(spent=[thing.goods(), before], made=[hero.hand.goods()])
        else:
            unlit = all(torch != thing.id for torch, _, _ in self.burning)
            tick.need(thing.kind == "torch" and unlit, "nothing_happens")
            self.burning.append([thing.id, player, self.turn + TORCH_TURNS])

    def open(self, tick: cairn.Tick, player: int) -> None:
        hero = self.hero(tick, player, on="CP")
        if self.tile(hero.x, hero.y) == "P":
            tick.need(not (self.pedestal_bare if bug("two_crowns") else self.crown_taken), "empty")
            self.crown_taken, prize, source = True, self.new("crown"), "pedestal"
        else:
            self.level.opened.append(f"{hero.x},{hero.y}")
            prize = self.new(self.dice.pick(["axe", "potion", "scroll"]))
            source = f"chest {self.depth + 1}"
        tick.made(prize.goods(), source=source)
        if len(hero.bag) < BAG or not bug("full_bag"):
            self.stow(hero, prize)

    def forge(self, tick: cairn.Tick, player: int) -> None:
        hero = self.hero(tick, player, on="A")
        shards = [each for each in hero.bag if each.kind == "shard"]
        tick.need(len(shards) == 2, "needs_two_shards")
        hero.bag = [each for each in hero.bag if each.kind != "shard"] + [self.new("rune key")]
        tick.enter(spent=[each.goods() for each in shards], made=[hero.bag[-1].goods()])

    def offer(self, tick: cairn.Tick, player: int, gold: int) -> None:
        """The altar heals by how much is given against how much is kept."""
        hero = self.hero(tick, player, on="_")
        tick.need(0 < gold <= hero.gold, "cannot_pay")
        hero.gold -= gold
        tick.spent(cairn.goods("gold", gold))
        kept = hero.gold if bug("whole_purse") else max(1, hero.gold)
        hero.health = min(HEALTH, hero.health + 10 * gold // kept)

    def fletch(self, tick: cairn.Tick, player: int) -> None:
        hero = self.hero(tick, player, on="W")
        tick.need(hero.arrows < QUIVER, "quiver_full")
        hero.arrows = (hero.arrows + 1) % 256 if bug("quiver_byte") else hero.arrows + 1
        tick.made(cairn.goods("arrow"), source="woodpile", renews=True)

    def shoot(self, tick: cairn.Tick, player: int) -> None:
        hero = self.hero(tick, player)
        near = [each for each in self.level.monsters
                if each.health > 0 and distance(hero, each) <= 3]
        tick.need(hero.arrows, "no_arrows")
        tick.need(near, "no_target")
        hero.arrows -= 1
        tick.spent(cairn.goods("arrow"))
        self.strike(tick, hero, near[0], 2)

    def hunt(self, monster: Monster) -> None:
        prey = [each for each in self.heroes if each.health > 0 and distance(each, monster) <= 2]
        if not prey:
            return
        hero = min(prey, key=lambda each: distance(each, monster))
        if distance(hero, monster) <= 1:
            hero.health -= self.dice.below(2 + self.depth)
            if hero.health <= 0:
                for thing in gear(hero):
                    self.lay(thing, hero.x, hero.y)
                hero.bag, hero.hand = [], None
            return
        for dx, dy in WAYS.values():
            x, y = monster.x + dx, monster.y + dy
            if abs(hero.x - x) + abs(hero.y - y) == 1 and self.tile(x, y) not in "#+V":
                monster.x, monster.y = x, y
                return

    def burn_out(self, tick: cairn.Tick, torch: int, lighter: int) -> None:
        piles = [pile for level in self.levels for pile in level.floor.values()]
        for pile in [hero.bag for hero in self.heroes] + piles:
            for thing in [each for each in pile if each.id == torch]:
                (self.heroes[lighter - 1].bag if bug("dropped_torch") else pile).remove(thing)
                tick.spent(thing.goods())
        for level in self.levels:
            level.floor = {spot: pile for spot, pile in level.floor.items() if pile}

    def end_turn(self, tick: cairn.Tick) -> None:
        self.turn += 1
        self.pedestal_bare = self.crown_taken
        self.level.monsters = [each for each in self.level.monsters if each.health > 0]
        for monster in self.level.monsters:
            self.hunt(monster)
        while self.burning and self.burning[0][2] <= self.turn:
            torch, lighter, _ = self.burning.pop(0)
            self.burn_out(tick, torch, lighter)
        for hero in self.heroes:
            hero.acted = False
            if self.turn % 10 == 0 and 0 < hero.health < HEALTH:
                hero.health += 1

    def holdings(self) -> cairn.Holdings:
        held = {f"level {depth} at {spot}": [each.goods() for each in pile]
                for depth, level in enumerate(self.levels, 1) for spot, pile in level.floor.items()}
        for player, hero in enumerate(self.heroes, 1):
            held[f"player {player}"] = [cairn.goods("gold", hero.gold),
                                        cairn.goods("arrow", hero.arrows),
                                        *(each.goods() for each in gear(hero))]
        return held


def gear(hero: Hero) -> list[Item]:
    return hero.bag + [hero.hand] if hero.hand else hero.bag


def release(hero: Hero, thing: Item) -> None:
    if thing is hero.hand:
        hero.hand = None
    else:
        hero.bag.remove(thing)


def might(weapon: Item | None) -> int:
    return WEAPONS.get(weapon.kind, 1) + weapon.bonus if weapon else 2


def distance(one: Hero, other: Hero | Monster) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y)


def world(dice: cairn.Dice) -> dict[str, object]:
    """Now and then a monster is an ironclad one."""
    return {"setup": {"armour": {kind: 6 if dice.below(25) == 0 else dice.below(2)
                                 for kind, _ in BEASTS.values()}}}


game = cairn.Game[Delve]("delve", Delve, holdings=Delve.holdings, ledger=True, world=world,
                         end_of_tick=Delve.end_turn, checks=["health_in_range"],
                         finished=lambda delve: all(hero.health <= 0 for hero in delve.heroes))
game.verb(Delve.move, way=cairn.name(WAYS))
game.verb(Delve.throw, item=cairn.identifier(), way=cairn.name(WAYS))
game.verb(Delve.offer, gold=cairn.integer(1, 100))
for on_item in (Delve.drop, Delve.give, Delve.use):
    game.verb(on_item, item=cairn.identifier())
for bare in (Delve.stairs, Delve.take, Delve.open, Delve.forge, Delve.fletch, Delve.shoot):
    game.verb(bare)

if __name__ == "__main__":
    main(game, BUGS)
