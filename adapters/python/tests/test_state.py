import collections
import dataclasses
import enum
import json
import math
import random
import tempfile
import uuid
from typing import Any, NamedTuple

import pytest

import cairn_adapter as cairn
from cairn_adapter import state
from cairn_adapter.dice import trace_draws
from cairn_adapter.wire import Json, plain, to_line


class Rarity(enum.Enum):
    RARE = 2


class Spot(NamedTuple):
    x: float
    y: float


@dataclasses.dataclass(frozen=True, slots=True)
class Item:
    rarity: Rarity
    id: uuid.UUID


def through_json(value: Any) -> Any:
    return state.load(json.loads(to_line({"state": state.save(value)}))["state"])


@pytest.mark.parametrize("value", [
    {2: (1, b"a"), (0, 1): {3}}, {"$class": "x"}, 2**70, math.inf, collections.Counter("aab"),
    collections.defaultdict(list, a=[1]), collections.deque([1], 3), Spot(0.5, 2.0),
    [Item(Rarity.RARE, uuid.UUID(int=7))]])
def test_a_state_comes_back_with_its_types(value: Any) -> None:
    assert repr(through_json(value)) == repr(value)


def test_a_generator_goes_on_where_it_was_and_is_traced() -> None:
    ours, standard = cairn.TracedRandom(5), random.Random(5)
    assert ours.random() == standard.random()
    draws: list[Json] = []
    trace_draws(draws)
    assert through_json(ours).randrange(10**9) == standard.randrange(10**9)
    trace_draws(None)
    assert draws[0]["at"].startswith("test_state.py:")


def test_a_saved_state_cannot_name_a_class_of_the_standard_library() -> None:
    with pytest.raises(TypeError, match="cannot hold"):
        state.load({"$class": f"{tempfile.__name__}:TemporaryDirectory"})


def test_what_json_lacks_is_sent_as_text() -> None:
    assert to_line(plain({"a": math.inf, "b": "\ud800"})) == b'{"a":"inf","b":"?"}\n'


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
