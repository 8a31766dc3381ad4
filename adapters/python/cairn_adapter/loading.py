"""Makes a state again from its JSON, which may come from anyone: see `references`."""
import collections
import enum
import functools
import importlib
import json
import random
import sys
import threading
import types
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from . import forms, references
from .objects import attributes, has_slots, is_a_record, is_the_games, set_attributes
from .start import Start
from .wire import Json

_MARKS = frozenset(("$id", "$global", "$class", "$base", "$generator"))
_NOT_OF_A_MERE_RECORD = _MARKS - {"$class"} | {"$ref", "$type", "$date", "$unsaved"}
_FIXED = (tuple, frozenset, bytes, str, int, float)


def nodes_within(saved: Any) -> Iterator[Json]:
    stack = [saved]
    while stack:
        node = stack.pop()
        if type(node) is dict:
            yield node
            node = node.values()
        stack += [each for each in node if type(each) is dict or type(each) is list]


def _listed(node: Any) -> list[Any]:
    if type(node) is not list:
        raise ValueError(f"the state has a {type(node).__name__} where a list belongs")
    return node


class Loader:
    """Objects are made empty and filled later, so that neither cycles nor depth matter."""

    def __init__(self, saved: Any, start: Start) -> None:
        self._saved, self._start = saved, start
        self._made: dict[str, Any] = {}
        self._nodes: dict[str, Json] = {}
        self._fills: collections.deque[Callable[[], object]] = collections.deque()
        self._hashed_fills: list[Callable[[], object]] = []
        self._kept: list[Any] = []
        self._root: Any = None
        self._started: Any = None
        self._transient: Collection[str] = ()

    def load(self, started: object, transient: Collection[str]) -> tuple[Any, Any]:
        """The state, and what was saved as `$simulation`.

        Where it can be, the state is `started` itself, to which the game may have other ways.
        """
        root, deep, beside = self._saved, [], None
        if type(root) is dict:
            root = dict(root)
            deep, beside = _listed(root.pop("$deep", [])), root.pop("$simulation", None)
            root = root.get("$root", root)
        self._root, self._started, self._transient = root, started, transient
        for node in reversed(deep):
            self._make(node)
        made = self._make(root), self._make(beside)
        self._fill()
        return made

    def _fill(self) -> None:
        while self._fills or self._hashed_fills:
            (self._fills.popleft() if self._fills else self._hashed_fills.pop())()

    def _make(self, node: Any) -> Any:
        if type(node) is list:
            return self._container(list, node, node) if node is self._root else self._list(node)
        if type(node) is not dict:
            return node
        if _NOT_OF_A_MERE_RECORD.isdisjoint(node) and node is not self._root and (
                record := self._mere_record(node)) is not None:
            return record
        label = node.get("$ref") or node.get("$id")
        if label in self._made:
            return self._made[label]
        if "$ref" in node:
            return self._make(self._node_of(node["$ref"]))
        name = node.get("$global", "")
        is_global = name in references.globals_by_name
        if is_global and name not in references.globals_in_states:
            # Only what a state is known to hold may be written to.
            made = references.globals_by_name[name]
        else:
            made = self._make_new(node)
            if is_global and isinstance(made, (tuple, types.FunctionType)):
                made = references.globals_by_name[name]
        return made if label is None else self._made.setdefault(label, made)

    def _list(self, nodes: list[Any]) -> list[Any]:
        made = nodes[:]
        self._replace_nodes(made, enumerate(nodes))
        return made

    def _mere_record(self, node: Json) -> Any:
        """Most nodes are a dict or a simple object that nothing refers to. None for any other."""
        made: Any = {}
        members = made
        if "$class" in node:
            kind = node["$class"] != forms.START_CLASS and references.find_class(node["$class"])
            if not (kind and _is_a_simple_record(kind)):
                return None
            made = object.__new__(kind)
            members = vars(made)
        members |= node
        members.pop("$class", None)
        self._replace_nodes(members, node.items())
        return made

    def _replace_nodes(self, made: Any, nodes: Iterable[tuple[Any, Any]]) -> None:
        for key, node in nodes:
            if type(node) is dict or type(node) is list:
                made[key] = None
                self._fills.append(functools.partial(self._set_item, made, key, node))

    def _set_item(self, made: Any, key: object, node: Any) -> None:
        made[key] = self._make(node)

    def _node_of(self, label: str) -> Json:
        if not self._nodes:
            self._nodes = {node["$id"]: node for node in nodes_within(self._saved) if "$id" in node}
            if type(self._root) is dict and "$id" in self._root:
                self._nodes[self._root["$id"]] = self._root
        return self._nodes[label]

    def _make_all(self, nodes: Any) -> list[Any]:
        make = self._make
        return [make(node) if type(node) is dict or type(node) is list else node
                for node in _listed(nodes)]

    def _make_whole(self, nodes: Any) -> list[Any]:
        """For what looks into its parts as it is made."""
        outer = self._fills, self._hashed_fills
        self._fills, self._hashed_fills = collections.deque(), []
        made = self._make_all(nodes)
        self._fill()
        self._fills, self._hashed_fills = outer
        return made

    def _in_place(self, kind: type, node: Any) -> Any:
        """The object that is there already, if there is one."""
        if node is self._root:
            there = self._started
        else:
            there = type(node) is dict and references.globals_by_name.get(node.get("$global", ""))
        return there if type(there) is kind else None

    def _make_new(self, node: Json) -> Any:
        if "$class" in node:
            return self._object(node)
        if "$date" in node:
            from . import dates
            return dates.from_parts(node["$date"], self._make_all(node["parts"]))
        if "$unsaved" in node:
            raise ValueError(f"the state lacks {node['$unsaved']}, which could not be saved")
        name = node.get("$type", "dict")
        kind = forms.SEQUENCES.get(name) or forms.SETS.get(name) or forms.MAPPINGS.get(name)
        if kind:
            return self._container(kind, node, node)
        if name in forms.SPELLED:
            return getattr(importlib.import_module(forms.SPELLED[name]), name)(node["text"])
        return self._special(name, node)

    def _container(self, kind: Any, node: Any, content: Any, base: Any = None) -> Any:
        base = base or kind
        if base in _FIXED:
            return base.__new__(kind, self._fixed_content(base, content))
        made = self._in_place(kind, node)
        if made is None:
            made = base.__new__(kind) if base is not kind else kind()
        if base is collections.deque:
            base.__init__(made, (), content["most"])
        elif base is collections.defaultdict:
            self._fills.append(functools.partial(self._set_factory, made, content.get("factory")))
        kept = {key: made[key] for key in self._transient if key in made} if (
            node is self._root and isinstance(made, dict)) else {}
        self._fills.append(functools.partial(self._fill_container, made, base, content, kept))
        return made

    def _fixed_content(self, base: type, content: Any) -> Any:
        if base in (str, int, float):
            return self._make(content)
        return (self._make_whole if base is frozenset else self._make_all)(content["items"])

    def _set_factory(self, made: Any, node: Any) -> None:
        made.default_factory = forms.FACTORIES[node] if type(node) is str else self._make(node)

    def _fill_container(self, made: Any, base: Any, content: Any, kept: Json) -> None:
        base.clear(made)
        if type(content) is list or base in forms.SEQUENCES.values():
            items = content if type(content) is list else content["items"]
            base.extend(made, self._make_all(items))
        elif base in forms.SETS.values():
            items = self._make_all(content["items"])
            self._kept.append(items)
            self._hashed_fills.append(functools.partial(base.update, made, items))
        elif "$type" in content:
            pairs = [*map(self._make_all, _listed(content["pairs"])), *kept.items()]
            self._kept.append(pairs)
            self._hashed_fills.append(
                lambda: [base.__setitem__(made, key, value) for key, value in pairs])
        else:
            base.update(made, self._members(content) | kept)

    def _members(self, node: Json) -> Json:
        make = self._make
        return {key: make(member) if type(member) is dict or type(member) is list else member
                for key, member in node.items() if key not in _MARKS}

    def _object(self, node: Json) -> Any:
        if node["$class"] == forms.START_CLASS:
            made = self._start.again()
            self._fills.append(lambda: vars(made).update(self._members(node)))
            return made
        kind = references.find_class(node["$class"])
        if issubclass(kind, enum.Enum):
            return kind[node["$name"]] if "$name" in node else kind(
                self._make_whole([node["$value"]])[0])
        if issubclass(kind, tuple) and hasattr(kind, "_asdict"):
            fields = getattr(kind, "_fields")
            made = tuple.__new__(kind, self._make_all([node[field] for field in fields]))
            node = {key: member for key, member in node.items() if key not in fields}
        else:
            made = self._empty_object(kind, node)
        self._fill_object(made, node)
        return made

    def _empty_object(self, kind: Any, node: Json) -> Any:
        made = self._in_place(kind, node)
        if issubclass(kind, random.Random):
            version, words, gauss = json.loads(node["$generator"])
            made = random.Random.__new__(kind) if made is None else made
            random.Random.setstate(made, (version, tuple(words), gauss))
            return made
        if _is_saved_by_attributes(kind):
            maker: Any = kind if not is_a_record(kind) or issubclass(
                kind, types.SimpleNamespace) else object
            return maker.__new__(kind) if made is None else made
        base = forms.base_of(kind)
        if base is None:
            raise ValueError(f"a state cannot hold a {kind.__qualname__}")
        if base is not BaseException:
            return self._container(kind, node, node["$base"], base)
        builtin = next(each for each in kind.__mro__ if not is_the_games(each))
        made = builtin.__new__(kind)
        self._fills.append(lambda: setattr(made, "args", self._make_all(node["$base"])))
        return made

    def _fill_object(self, made: Any, node: Json) -> None:
        """Plain members are there at once, since a hash of the object may be asked for early."""
        if node is self._root or "$global" in node:
            for key in attributes(made).keys() - node.keys() - {"gauss_next"}:
                if not (node is self._root and key in self._transient):
                    object.__delattr__(made, key)
        members = {key: member for key, member in node.items() if key not in _MARKS}
        later = {key: member for key, member in members.items()
                 if type(member) is dict or type(member) is list}
        set_attributes(made, members | dict.fromkeys(later))
        if later:
            self._fill_later(made, later)

    def _fill_later(self, made: Any, nodes: Json) -> None:
        self._fills.append(lambda: set_attributes(made, self._members(nodes)))

    def _set(self, made: object, key: str, node: Any) -> None:
        setattr(made, key, self._make(node))

    def _special(self, name: str, node: Json) -> Any:
        if name == "function":
            return self._function(node)
        if name == "cell":
            cell = types.CellType()
            if "value" in node:
                self._fills.append(lambda: self._set(cell, "cell_contents", node["value"]))
            return cell
        if name == "method":
            return self._method(node)
        if name == "reduced":
            return self._reduced(node)
        if name in _MAKERS:
            return _MAKERS[name](*self._make_all(node.get("parts", [])))
        if name == "reference":
            return references.find(node["name"])
        if name == "surrogates":
            return "".join(map(chr, node["items"]))
        if name == "logger":
            return sys.modules["logging"].getLogger(node["name"])
        if name == "tick":
            return self._start.again().tick
        raise ValueError(f"a state cannot hold a {name}")

    def _function(self, node: Json) -> Any:
        code, namespace = references.find_code(node["code"])
        cells = node.get("cells", {})
        cells = self._node_of(cells["$ref"]) if "$ref" in cells else cells
        made = types.FunctionType(code, namespace, node["name"].rpartition(".")[2], None,
                                  tuple(self._make(cells[name]) for name in code.co_freevars))
        made.__qualname__ = node["name"]
        for key, member in (("defaults", "__defaults__"), ("named_defaults", "__kwdefaults__"),
                            ("attributes", "__dict__")):
            if key in node:
                self._fills.append(functools.partial(self._set, made, member, node[key]))
        return made

    def _method(self, node: Json) -> Any:
        owner = self._make(node["self"])
        if "function" in node:
            return types.MethodType(self._make(node["function"]), owner)
        if not forms.may_bind(owner, node["name"]):
            raise ValueError(f"a state cannot hold the method {node['name']}")
        return getattr(owner, node["name"])

    def _reduced(self, node: Json) -> Any:
        name = node["by"]
        maker = (references.look_up(name) if forms.is_a_standard_reducer(name)
                 else forms.reducers.get(name))
        if maker is None or references.name_of(maker) != name:
            raise references.Unknown(name)
        given, *rest = _listed(node["parts"])
        arguments = _listed(self._make_whole([given])[0])
        made = maker.__new__(maker, *arguments) if node["new"] else maker(*arguments)
        self._fills.append(lambda: _restore(made, *self._make_whole(rest)))
        return made


def _restore(made: Any, state: Any, items: list[Any], pairs: list[Any]) -> None:
    if state is not None and hasattr(made, "__setstate__"):
        made.__setstate__(state)
    elif state is not None:
        for members in state if type(state) is tuple else [state]:
            set_attributes(made, members or {})
    for item in _listed(items):
        made.append(item)
    for key, member in _listed(pairs):
        made[key] = member


def _partial(function: Any, given: tuple[Any, ...], named: Json) -> Any:
    made = functools.partial(function)
    getattr(made, "__setstate__")((function, given, named, None))  # `named` is filled later.
    return made


def _weak(target: object) -> Any:
    return weakref.ref(set() if target is None else target)


@functools.cache
def _is_a_simple_record(kind: type) -> bool:
    return (is_the_games(kind) and forms.is_saved_by_attributes(kind) and not has_slots(kind)
            and bool(kind.__dictoffset__)
            and not issubclass(kind, (enum.Enum, types.SimpleNamespace)))


_is_saved_by_attributes = functools.cache(forms.is_saved_by_attributes)
_MAKERS: dict[str, Callable[..., Any]] = {
    "Lock": threading.Lock, "RLock": threading.RLock, "partial": _partial, "weakref": _weak,
    "mappingproxy": types.MappingProxyType, "stream": lambda: sys.stdout,
    "event loop": lambda: sys.modules["asyncio"].get_running_loop()}
