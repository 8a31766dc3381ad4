"""Two walks that turn a state into JSON, each in time that is linear in the state's size."""
import collections
import itertools
import json
import math
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from . import references
from .forms import STORE, Form, form_of
from .objects import attributes
from .wire import Json

_DEEPEST_TREE = 220
_DEEPEST_NODE = 44
"""Its values, a table of deeper nodes and the reply around them stay within 60 levels."""

_MOST_GROWTH = 32
_SHORT = 32
_FLAGS_AND_NONE = {bool, type(None)}
_NUMBERS_AND_NONE = {int, float, *_FLAGS_AND_NONE}


class Options(NamedTuple):
    transient: Collection[str] = ()
    hidden: Collection[str] = ()
    stores: Collection[int] = ()
    is_for_hash: bool = False
    forgets_defaults: bool = False


def _json_holds(number: Any) -> bool:
    return not number or (math.isfinite(number) if type(number) is float
                          else -2**63 <= number < 2**64)


class Walk:
    is_a_tree = lacks_a_part = _sorts_members = False

    def __init__(self, root: object, options: Options) -> None:
        self.root, self.options = root, options
        self._hidden = tuple(options.hidden)

    def node(self, value: Any, depth: int) -> Any:
        raise NotImplementedError

    def copy(self, value: Any, depth: int) -> Any:
        """The node of a value that nothing else refers to."""
        kind: type = type(value)
        return self.node(value, depth) if kind in (int, float) else form_of(kind)[0](
            self, value, depth)

    def unordered(self, values: Iterable[Any], depth: int) -> list[Any]:
        raise NotImplementedError

    def elements(self, values: Iterable[Any], depth: int) -> list[Any]:
        nodes = list(values)
        for place, value in enumerate(nodes):
            kind = type(value)
            if not (0 <= value < 2**30 if kind is int else
                    value.isascii() if kind is str else kind in _FLAGS_AND_NONE):
                nodes[place] = self.node(value, depth + 2)
        return nodes

    def members(self, node: Json, owner: Any, members: Mapping[str, Any], depth: int) -> Json:
        node |= {key: members[key] for key in sorted(members)} if self._sorts_members else members
        if self._hidden or owner is self.root:
            for key in self.left_out_of(owner):
                node.pop(key, None)
        for key, value in node.items():
            kind = type(value)
            if not (0 <= value < 2**30 if kind is int else
                    value.isascii() if kind is str else kind in _FLAGS_AND_NONE):
                node[key] = self.node(value, depth + 1)
        return node

    def unsaved(self, what: str) -> Json:
        self.lacks_a_part = True
        return {"$unsaved": what}

    def left_out_of(self, owner: Any) -> Collection[str]:
        return (*self._hidden, *self.options.transient) if owner is self.root else self._hidden

    def name(self, thing: Any) -> str:
        """Of a class, a function or a module."""
        return references.name_of(thing)


class NoTree(Exception):
    """The state has a cycle, is very deep, or would be far larger with nothing shared."""


class TreeWalk(Walk):
    """What is shared appears at each of its places, so sharing does not show."""

    is_a_tree = True

    def tree(self) -> Any:
        self._nodes = self._repeats = 0
        # Each value is kept, since a form may make one whose id would be used again.
        self._seen: dict[int, tuple[Any, Any, int]] = dict.fromkeys(
            self.options.stores, (None, STORE, 1))
        node = self.node(self.root, 0)
        if self._nodes > _MOST_GROWTH * (len(self._seen) + self._repeats):
            raise NoTree
        return node

    def node(self, value: Any, depth: int) -> Any:
        kind: type = type(value)
        if kind is list and not value:
            return []
        if kind in _NUMBERS_AND_NONE and _json_holds(value):
            return value
        form, has_identity = form_of(kind)
        if not has_identity:
            return form(self, value, depth)
        seen, key, before = self._seen, id(value), self._nodes
        if key in seen:
            _, node, size = seen[key]
            if size == 0:
                raise NoTree
            self._nodes += size
            self._repeats += 1
            return node
        if depth > _DEEPEST_TREE:
            raise NoTree
        seen[key] = _IN_PROGRESS
        node = form(self, value, depth)
        # A constant tuple is shared by chance, and must not tip the choice of a walk.
        if kind is tuple and _is_a_constant(value):
            del seen[key]
        else:
            self._nodes += 1
            seen[key] = value, node, self._nodes - before + len(node) // _SHORT
        return node

    def unordered(self, values: Iterable[Any], depth: int) -> list[Any]:
        return sorted(self.elements(values, depth), key=json.dumps)


_IN_PROGRESS = None, None, 0


def _is_a_constant(value: tuple[Any, ...], depth: int = 2) -> bool:
    return len(value) <= _SHORT and all(
        depth and _is_a_constant(each, depth - 1) if type(each) is tuple
        else each is None or type(each) in (int, str, float, bool) for each in value)


class GraphWalk(Walk):
    """Each object appears once, at the nearest of its places, and `$ref` stands at the others."""

    def __init__(self, root: object, options: Options, shared_lists: Collection[int] = (),
                 outer: "GraphWalk | None" = None) -> None:
        super().__init__(root, options)
        # The order of members is no part of a hash, so it must not decide where objects appear.
        self._sorts_members = options.is_for_hash
        self._shared_lists, self._outer, self._stores = shared_lists, outer, options.stores
        self._global_names = {} if options.is_for_hash else references.global_names
        self._seen: dict[int, tuple[Any, Any, int]] = {}
        self._queue: collections.deque[tuple[Any, Form, Any, int]] = collections.deque()
        self._sets: collections.deque[tuple[list[Any], list[Any], int]] = collections.deque()
        self._deep: list[Json] = []
        self._unmarked: set[int] = set()
        self._names: dict[int, tuple[Any, str]] = {}
        self._namesakes: collections.Counter[str] = collections.Counter()

    def graph(self, beside: Json) -> Any:
        """`beside` has further members for the root, whose keys start with `$`."""
        node = self.node(self.root, 1)
        self._fill()
        more = {key: self.node(value, 2) for key, value in beside.items()}
        self._fill()
        if self._unmarked and not self.options.is_for_hash:
            return GraphWalk(self.root, self.options, {*self._shared_lists, *self._unmarked}).graph(
                beside)
        if self._deep:
            more["$deep"] = self._deep
        return {**node, **more} if type(node) is dict else {"$root": node, **more} if more else node

    def node(self, value: Any, depth: int) -> Any:
        kind: type = type(value)
        if kind in _NUMBERS_AND_NONE and _json_holds(value):
            return value
        form, has_identity = form_of(kind)
        if not has_identity:
            return form(self, value, depth)
        key, seen = id(value), self._seen
        if key in seen:
            return self._reference(key)
        if key in self._stores:
            return STORE
        if self._outer and key in self._outer._seen:
            return {"$outer": self._outer._label(key)}
        is_deep = depth > _DEEPEST_NODE
        if kind is tuple and not is_deep and _is_a_constant(value):
            return form(self, value, depth)
        node: Any
        if key in self._global_names:
            node = {"$global": self._global_names[key]}
            references.globals_in_states.add(node["$global"])
        else:
            node = [] if kind is list and not (is_deep or key in self._shared_lists) else {}
        seen[key] = value, node, len(seen)
        self._queue.append((value, form, node, 3 if is_deep else depth))
        if not is_deep:
            return node
        self._deep.append(node)
        return self._reference(key)

    def objects(self) -> list[Any]:
        """All that it has met and that may change."""
        return [value for value, _, _ in self._seen.values()]

    def _label(self, key: int) -> str:
        return f"#{self._seen[key][2]}"

    def _reference(self, key: int) -> Json:
        node, label = self._seen[key][1], self._label(key)
        if type(node) is dict:
            node["$id"] = label
        else:
            self._unmarked.add(key)
        return {"$ref": label}

    def name(self, thing: Any) -> str:
        """Two of one name are told apart, except in a hash."""
        if id(thing) not in self._names:
            name = references.name_of(thing)
            if not self.options.is_for_hash:
                self._namesakes[name] += 1
                name += f"#{self._namesakes[name]}" if self._namesakes[name] > 1 else ""
                references.remember(name, thing)
            self._names[id(thing)] = thing, name
        return self._names[id(thing)][1]

    def unordered(self, values: Iterable[Any], depth: int) -> list[Any]:
        """Sets come last, when most of their objects have their places."""
        nodes: list[Any] = []
        self._sets.append((list(values), nodes, depth))
        return nodes

    def _fill(self) -> None:
        while self._queue or self._sets:
            if not self._queue:
                values, nodes, depth = self._sets.popleft()
                nodes += self.elements(self._in_order(values), depth)
                continue
            value, form, node, depth = self._queue.popleft()
            made = form(self, value, depth)
            if type(node) is list:
                node += made
            else:
                node |= {"$type": "list", "items": made} if type(made) is list else made

    def _in_order(self, values: list[Any]) -> list[Any]:
        """By what they hold, since the order of a set may follow addresses."""
        ordered = []
        looks = sorted(((self._look(value, 3), value) for value in values), key=lambda x: x[0])
        for _, group in itertools.groupby(looks, key=lambda x: x[0]):
            alike = [value for _, value in group]
            ordered += sorted(alike, key=self._whole) if alike[1:] and not self._outer else alike
        return ordered

    def _look(self, value: Any, depth: int) -> str:
        kind: type = type(value)
        if kind in (int, str, float, bool) or value is None:
            return repr(value)
        for walk in (self, self._outer):
            if walk and id(value) in walk._seen:
                return walk._label(id(value))
        form, has_identity = form_of(kind)
        if not has_identity:
            return json.dumps(form(self, value, 0))
        if depth == 0:
            return kind.__name__
        if isinstance(value, (list, tuple)):
            return str([self._look(each, depth - 1) for each in value[:_SHORT]])
        return kind.__name__ + str(sorted(
            (key, self._look(member, depth - 1)) for key, member in attributes(value).items()
            if key not in self._hidden))

    def _whole(self, value: Any) -> str:
        options = Options(hidden=self._hidden, stores=self.options.stores, is_for_hash=True,
                          forgets_defaults=self.options.forgets_defaults)
        return json.dumps(GraphWalk(value, options, outer=self).graph({}), sort_keys=True)
