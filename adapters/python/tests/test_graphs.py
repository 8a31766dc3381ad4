"""Random graphs of objects, and large ones, through a save and a load."""
import collections
import json
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cairn_adapter import state
from cairn_adapter.objects import attributes
from cairn_adapter.snapshots import Snapshot
from cairn_adapter.wire import to_line


class Node:
    pass


class Slotted:
    __slots__ = ("a", "b", "c", "d")


class Bag(list[Any]):
    pass


MUTABLE = [list, dict, set, collections.deque, collections.OrderedDict, Node, Slotted, Bag]
SCALARS = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False),
                    st.text("aé$", max_size=2), st.binary(max_size=2), st.decimals(0, 9, places=1))
PARTS = st.lists(st.one_of(st.tuples(st.integers(0, 30)), st.tuples(st.integers(0, 30)), SCALARS),
                 max_size=4)
Plan = list[tuple[type, list[Any]]]
PLANS = st.lists(st.tuples(st.sampled_from([*MUTABLE, tuple]), PARTS), min_size=1, max_size=12)
thorough = settings(max_examples=200, deadline=None, database=None, derandomize=True,
                    suppress_health_check=list(HealthCheck))


def build(plan: Plan) -> list[Any]:
    """A part that is a tuple stands for the object at that place. Each Node has a number."""
    def resolved(parts: list[Any]) -> list[Any]:
        return [made[part[0] % len(made)] if type(part) is tuple else part for part in parts]

    made = [kind() for kind, _ in plan]
    for place, (kind, parts) in enumerate(plan):
        if kind is tuple:
            made[place] = tuple(resolved(parts))
    for place, (each, (kind, parts)) in enumerate(zip(made, plan)):
        values = resolved(parts)
        nodes = [value for value in values if type(value) is Node]
        if isinstance(each, dict):
            each.update(zip(["a", "$b", *nodes, 3, 4], values))
        elif kind is set:
            each.update(nodes)
        elif kind in (Node, Slotted):
            for key, value in zip("abcd", [place, *values]):
                setattr(each, key, value)
        elif kind is not tuple:
            each.extend(values)
    return made


def parts_of(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, set):
        return sorted(value, key=lambda node: int(node.a))
    if isinstance(value, (Node, Slotted)):
        return parts_of(attributes(value))
    return list(value) if isinstance(value, (list, tuple, collections.deque)) else None


def assert_alike(original: Any, copy: Any) -> None:
    """Each mutable object of the one stands for exactly one new object of the other."""
    pairs, todo = set(), [(original, copy)]
    mutable: dict[int, int] = {}
    while todo:
        one, other = todo.pop()
        assert type(one) is type(other)
        ones, others = parts_of(one), parts_of(other)
        if ones is None or others is None:
            assert repr(one) == repr(other)
        elif (id(one), id(other)) not in pairs:
            pairs.add((id(one), id(other)))
            if type(one) is not tuple:
                assert one is not other and mutable.setdefault(id(one), id(other)) == id(other)
            todo += zip(ones, others, strict=True)
    assert len(set(mutable.values())) == len(mutable)


def depth_of(saved: Any) -> int:
    parts = saved.values() if isinstance(saved, dict) else saved
    return 1 + max(map(depth_of, parts), default=0) if isinstance(saved, (dict, list)) else 0


def round_trip(original: Any) -> bytes:
    line = to_line(state.save(original).reply)
    saved = json.loads(line)
    assert "unsaved" not in saved and depth_of(saved) <= 60
    copy = state.load(saved["state"])[0]
    assert_alike(original, copy)
    assert state.hash_of(copy) == state.hash_of(original)
    assert to_line(state.save(copy).reply) == line
    return line


@thorough
@given(PLANS)
def test_any_graph_comes_back_with_what_it_shares(plan: Plan) -> None:
    round_trip(build(plan)[0])


@thorough
@given(PLANS)
def test_a_snapshot_puts_back_all_that_was_changed(plan: Plan) -> None:
    made = build(plan)
    saved = state.save(made)
    snapshot = Snapshot.of(saved.objects())
    assert (snapshot is None) == any(kind is Bag for kind, _ in plan)
    for each in made * 2 if snapshot else ():
        if isinstance(each, (Node, Slotted)):
            delattr(each, "a")
            setattr(each, "d", [])
        elif type(each) is not tuple:
            each.clear()
        assert snapshot
        snapshot.restore()
        assert state.save(made).reply == saved.reply


@thorough
@given(PLANS)
def test_a_change_of_any_object_changes_the_hash(plan: Plan) -> None:
    made = build(plan)
    hashes = [state.hash_of(made)]
    for each in made:
        if isinstance(each, (Node, Slotted)):
            setattr(each, "a", -1)
        elif isinstance(each, list):
            each.append(0)
        else:
            continue
        hashes.append(state.hash_of(made))
    assert len(set(hashes)) == len(hashes)


def linked(inner: object) -> Node:
    node = Node()
    vars(node).update(a=0, next=inner)
    return node


@pytest.mark.parametrize("wrap", [
    linked, lambda inner: [inner], lambda inner: (1, inner), lambda inner: {1: inner},
    lambda inner: [inner, inner], lambda inner: Bag([inner, inner])])
def test_a_long_chain_is_flat_and_takes_room_in_step_with_its_length(wrap: Any) -> None:
    chain: object = None
    for _ in range(3000):
        chain = wrap(chain)
    assert len(round_trip(chain)) < 3000 * 120


def test_sharing_that_doubles_at_each_level_is_hashed_at_once() -> None:
    chain: object = None
    for _ in range(60):
        chain = [chain, chain]
    assert len(json.dumps(state.for_hash(chain))) < 10_000


def test_a_set_of_objects_that_differ_only_far_inside_has_one_hash() -> None:
    def hashed(order: range) -> str:
        root = Node()
        made = [linked(linked(linked(linked([number, root])))) for number in order]
        vars(root).update(members=set(made))
        return state.hash_of(root)

    assert hashed(range(20)) == hashed(range(19, -1, -1))
