"""What comes back from a save and a load, and what a hash shows."""
import array
import asyncio
import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import http
import itertools
import json
import logging
import math
import pathlib
import queue
import random
import re
import socket
import tempfile
import threading
import types
import uuid
import weakref
import zoneinfo
from collections.abc import Callable
from typing import Any, NamedTuple

import pytest
from programs import SAVE, START, act, replies, step, talking

import cairn_adapter as cairn
from cairn_adapter import state
from cairn_adapter.dice import trace_draws
from cairn_adapter.state import hash_of
from cairn_adapter.wire import Json, to_line


class Rarity(enum.Enum):
    RARE = 2


class Spot(NamedTuple):
    x: float
    y: float


@dataclasses.dataclass(frozen=True, slots=True)
class Item:
    rarity: Rarity
    id: uuid.UUID


class Locket:
    __slots__ = ("__secret",)

    def __init__(self, secret: int) -> None:
        self.__secret = secret


class Ring:
    __slots__ = "power"

    def __init__(self, power: int) -> None:
        self.power = power


class LuckyRandom(random.Random):
    luck = 0


class Queue(collections.deque[int]):
    pass


class Failure(Exception):
    pass


class Bag(dict[str, int]):
    owner: object


class Name(str):
    pass


class Plain:
    def __init__(self, **members: object) -> None:
        vars(self).update(members)

    def itself(self) -> "Plain":
        return self


def lucky(luck: int) -> LuckyRandom:
    generator = LuckyRandom(1)
    generator.luck = luck
    return generator


def through_json(value: Any) -> Any:
    saved = json.loads(to_line(state.save(value).reply))
    assert "unsaved" not in saved
    loaded = state.load(saved["state"])[0]
    assert hash_of(loaded) == hash_of(value)
    return loaded


@pytest.mark.parametrize("value", [
    {2: (1, b"a"), (0, 1): {3}}, {"$class": "x"}, 2**70, math.inf, collections.Counter("aab"),
    collections.defaultdict(list, a=[1]), collections.deque([1], 3), Spot(0.5, 2.0),
    [Item(Rarity.RARE, uuid.UUID(int=7))], decimal.Decimal("1.10"), fractions.Fraction(1, 3), 2j,
    "é\ud800", datetime.date(2020, 1, 2), datetime.timedelta(1, 2, 3),
    datetime.time(1, tzinfo=datetime.timezone.utc),
    datetime.datetime(2020, 11, 1, 1, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("America/Denver")),
    Queue([1], 2), Bag(a=1), Name("a"), Failure(1), KeyError("a"), {"\ud800": 1}, range(1, 9, 2),
    re.compile("a+", re.I), pathlib.Path("a/b"), array.array("i", [1]), itertools.count(5),
    types.SimpleNamespace(a=1), types.MappingProxyType({"a": 1}), collections.ChainMap({1: 2}),
    collections.OrderedDict(b=1, a=2), http.HTTPStatus.OK, re.I | re.M, bytearray(b"a"),
    frozenset([Item(Rarity.RARE, uuid.UUID(int=7))]), functools.partial(int, "11", base=2)])
def test_a_state_comes_back_with_its_types(value: Any) -> None:
    loaded = through_json(value)
    assert (type(loaded), repr(loaded)) == (type(value), repr(value))


@pytest.mark.parametrize("value", [
    lucky, Plain, Plain.itself, print, math.floor, random, random.choice, random.random, str.upper,
    logging.getLogger("game"), logging.getLogger(), Rarity.RARE])
def test_code_and_loggers_are_kept_by_reference(value: object) -> None:
    assert through_json([value])[0] is value


def test_a_generator_goes_on_where_it_was_and_is_traced() -> None:
    ours, standard = cairn.TracedRandom(5), random.Random(5)
    assert ours.random() == standard.random()
    draws: list[Json] = []
    trace_draws(draws)
    assert through_json(ours).randrange(10**9) == standard.randrange(10**9)
    trace_draws(None)
    assert draws[0]["at"].startswith("test_state.py:")


@pytest.mark.parametrize("make", [Locket, Ring, lucky])
def test_no_attribute_is_left_out_of_a_save_or_a_hash(make: Callable[[int], object]) -> None:
    assert hash_of(through_json(make(1))) != hash_of(make(2))


def test_what_points_back_at_an_object_points_at_its_copy() -> None:
    owner: Any = Plain(bag=Bag(a=1), log=[])
    owner.bag.owner, owner.method, owner.note = owner, owner.itself, owner.log.append
    owner.weak, owner.ring = weakref.ref(owner), (owner, frozenset([owner]))
    owner.index = weakref.WeakValueDictionary({1: owner})
    copy = through_json(owner)
    assert copy is not owner and copy.ring == (copy, frozenset([copy]))
    assert copy.bag.owner is copy.method() is copy.weak() is copy.index[1] is copy
    copy.note(1)
    assert (copy.log, owner.log) == ([1], [])


def test_closures_go_on_sharing_their_variables_apart_from_the_originals() -> None:
    def counter() -> list[Any]:
        count = 0

        def add(step: int = 2) -> None:
            nonlocal count
            count += step

        return [add, lambda: count, collections.defaultdict(lambda: count + 100)]

    original = counter()
    add, read, table = through_json(original)
    add()
    assert (read(), table["new"], original[1]()) == (2, 102, 0)


def test_two_classes_of_one_name_stay_apart() -> None:
    kinds = [type("Twin", (), {"__module__": __name__}) for _ in range(2)]
    assert list(map(type, through_json([kind() for kind in kinds]))) == kinds


def test_locks_and_queues_work_after_a_load() -> None:
    async def use(lock: asyncio.Lock, orders: asyncio.Queue[int]) -> int:
        async with lock:
            return await orders.get()

    orders: asyncio.Queue[int] = asyncio.Queue()
    mail: queue.Queue[int] = queue.Queue()
    orders.put_nowait(1)
    mail.put(2)
    lock, orders, mail, own = through_json([asyncio.Lock(), orders, mail, threading.RLock()])
    with own, own:
        assert (asyncio.run(use(lock, orders)), mail.get()) == (1, 2)


@pytest.mark.parametrize(("make", "what"), [
    (socket.socket, "a socket.socket"), (threading.Thread, "a threading.Thread"),
    (lambda: (each for each in "ab"), "a generator")])
def test_what_cannot_be_saved_is_named_with_its_path(make: Callable[[], Any], what: str) -> None:
    value = make()
    saved = state.save({"gold": 5, "bags": {7: (0, Plain(line=value))}}).reply
    assert saved["unsaved"] == f"state.bags[7][1].line: {what} cannot be saved"
    assert saved["state"]["gold"] == 5 and hash_of([value, 1]) != hash_of([value, 2])
    getattr(value, "close", int)()


def test_an_object_that_cannot_be_read_fails_neither_a_save_nor_a_hash() -> None:
    class Lazy:
        def __getattribute__(self, name: str) -> Any:
            raise OSError("not connected")

    assert "not connected" in state.save([Lazy()]).reply["unsaved"] and hash_of([Lazy()])


@pytest.mark.parametrize("node", [
    {"$class": f"{tempfile.__name__}:TemporaryDirectory"}, {"$class": "this:x"},
    {"$type": "reference", "name": "os:system"}, {"$type": "reference", "name": "os:"},
    {"$type": "reference", "name": f"{__name__}:tempfile.mkdtemp"},
    {"$type": "reduced", "by": "builtins:eval", "new": False, "parts": [["1"], None, [], []]},
    {"$type": "method", "name": "__reduce__", "self": []},
    {"$type": "function", "name": "f", "code": "os:makedirs:200#0"}])
def test_a_strangers_state_reaches_no_code_that_the_game_never_held(node: Json) -> None:
    with pytest.raises(ValueError, match="cannot hold|no state in this process"):
        state.load(node)


def test_a_tree_has_the_hash_that_stored_logs_hold() -> None:
    shared = {"a": [1.5, None, "é"]}
    tree = {"dice": cairn.Dice(1), "start": cairn.Start(2), "twice": [shared, shared], 3: {2, 1},
            "kinds": [(1, b"a"), collections.deque([1], 2), random.Random(1), 2**70],
            "day": datetime.date(2020, 1, 2), "counts": collections.defaultdict(int, a=1)}
    assert hash_of(tree) == "bb567ec5bfb41c3e"


GAME = """
import collections, dataclasses, sys, cairn_adapter as cairn
sys.path.insert(0, sys.argv[-1])
import wave
ITEMS = {"axe": wave.Wave(), "use": lambda: "used"}
@dataclasses.dataclass
class Account:
    gold: int = 3
    items: list = dataclasses.field(default_factory=list)
class State:
    def __init__(self, start):
        self.hand, self.cache = [], object()
        self.tables = [collections.defaultdict(factory) for factory in (
            int, lambda: 100, Account, lambda: collections.defaultdict(list))]
    def take(self, tick, player):
        self.hand += [*ITEMS.values(), wave.Wave(), lambda: len(self.hand)]
    def read(self, tick, player):
        [table[player] for table in self.tables], self.tables[3][player][0]
    def write(self, tick, player): self.tables[2][player].items.append(1)
    def look(self, player):
        return [self.hand[0] is ITEMS["axe"], self.hand[1] is ITEMS["use"], self.hand[3](),
                type(self.cache).__name__]
game = cairn.Game("g", State, observe=State.look, transient=["cache"])
for verb in State.take, State.read, State.write: game.verb(verb)
cairn.serve(game)
"""


@pytest.fixture
def game(tmp_path: pathlib.Path) -> list[str]:
    (tmp_path / "wave.py").write_text("class Wave: pass")
    return ["-c", GAME, str(tmp_path)]


def test_another_process_loads_the_games_own_globals_and_closures(game: list[str]) -> None:
    with talking(*game) as ask:
        *_, saved, then = map(ask, (START, step(act("take")), SAVE, step(act("take"))))
    with talking(*game) as ask:
        *_, again, seen = map(ask, (START, {"op": "load", **saved}, step(act("take")),
                                    {"op": "observe", "player": 1}))
    assert again == then and seen["view"] == [True, True, 8, "object"]


def test_reading_a_default_changes_no_hash(game: list[str]) -> None:
    with talking(*game) as ask:
        hello, _, idle, read, written = map(
            ask, ({"op": "hello"}, START, step(), step(act("read")), step(act("write"))))
    assert idle["hash"] == read["hash"] != written["hash"]
    assert (hello["hash_scheme"], hello["automatic_save"]) == ("python-blake2b-2", True)


def test_a_store_and_its_folder_are_no_part_of_a_hash_or_a_save() -> None:
    program = """
import os, cairn_adapter as cairn
def start(given):
    store = {"noise": os.urandom(8)}
    return [given, given.folder / "a", f"{given.folder}/b", store, cairn.fallible(store)]
cairn.serve(cairn.Game("g", start))
"""
    first, second = (replies(program, START, step(), SAVE) for _ in range(2))
    assert first == second and "store" in first[2]["unsaved"]


def test_the_schema_follows_fields_even_inside_an_empty_list() -> None:
    def schema(*fields: str) -> str:
        item: Any = dataclasses.make_dataclass("Item", [(field, int) for field in fields])
        item.__module__ = __name__
        bag = dataclasses.make_dataclass("Bag", [("items", list[item])])
        bag.__module__ = __name__
        return cairn.Game[Any]("g", bag).state_schema

    assert schema("gold") == schema("gold") != schema("gold", "ore")


def test_the_schema_of_a_plain_dict_follows_its_keys() -> None:
    def schema(opening: Json) -> str:
        return cairn.Game[Json]("g", lambda start: opening).state_schema

    assert schema({"gold": 1}) == schema({"gold": 2}) != schema({"gold": 1, "ore": 0})


def test_after_a_load_a_global_can_point_into_the_state_again() -> None:
    game = """
import cairn_adapter as cairn
def point_into(state):
    global purse
    purse = state["purse"]
    return state
def earn(state, tick, player): purse.append(1)
game = cairn.Game("g", lambda start: point_into({"purse": []}), after_load=point_into,
                  observe=lambda state, player: state)
game.verb(earn)
cairn.serve(game)
"""
    with talking("-c", game) as ask:
        *_, saved = map(ask, (START, step(act("earn")), SAVE))
        *_, seen = map(ask, ({"op": "load", **saved}, step(act("earn")),
                             {"op": "observe", "player": 1}))
    assert seen["view"] == {"purse": [1, 1]}
