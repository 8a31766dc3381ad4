"""Saves, loads and hashes a state: any graph of objects."""
import collections
import functools
import gc
import hashlib
import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, ParamSpec, TypeVar

from . import references
from .life import Life, stores
from .start import Start
from .walks import GraphWalk, NoTree, Options, TreeWalk
from .wire import Json

P = ParamSpec("P")
T = TypeVar("T")

_SORTING = json.JSONEncoder(sort_keys=True, check_circular=False)
_MOST_STEPS = 12


@functools.cache
def uses_defaultdict() -> bool:
    """Its first call, which must come before any start, also notes what the modules hold."""
    modules = references.games_modules()
    references.note_globals(modules)
    return references.code_mentions("defaultdict") or any(
        member is collections.defaultdict for module in modules for member in vars(module).values())


def hash_scheme() -> str:
    """The second leaves out what reading a defaultdict has made."""
    return "python-blake2b-2" if uses_defaultdict() else "python-blake2b-1"


def _uncollected(work: Callable[P, T]) -> Callable[P, T]:
    """A walk makes many objects and no garbage, so collections would only make it superlinear."""
    @functools.wraps(work)
    def without_collections(*given: P.args, **named: P.kwargs) -> T:
        was_on = gc.isenabled()
        gc.disable()
        try:
            return work(*given, **named)
        finally:
            if was_on:
                gc.enable()

    return without_collections


def _stores() -> Collection[int]:
    return {id(each._cairn_target) for each in stores} if Life.has_had_a_store else ()


def _without_folder(text: str, folder: str | None) -> str:
    return text.replace(json.dumps(folder)[1:-1], "$folder") if folder else text


def for_hash(state: object, transient: Collection[str] = (), hidden: Collection[str] = ()) -> Any:
    """`transient` names members of the state itself, and `hidden` those at any depth."""
    options = Options(transient, hidden, _stores(), True, uses_defaultdict())
    try:
        return TreeWalk(state, options).tree()
    except (NoTree, RecursionError):
        return GraphWalk(state, options).graph({})


@_uncollected
def hash_of(state: object, transient: Collection[str] = (), hidden: Collection[str] = (),
            folder: str | None = None) -> str:
    try:
        return digest(for_hash(state, transient, hidden), folder)
    except Exception:  # No step fails for it. `save` names the error.
        return digest(None)


def digest(saved: Any, folder: str | None = None) -> str:
    text = _without_folder(_SORTING.encode(saved), folder)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


class Saved(NamedTuple):
    reply: Json
    """It has `state`, and `unsaved` if a part is missing."""
    objects: Callable[[], list[object]] = list
    simulation: Json | None = None


@_uncollected
def save(state: object, transient: Collection[str] = (), simulation: Json | None = None,
         folder: str | None = None) -> Saved:
    beside = {"$simulation": simulation} if simulation else {}
    walk = GraphWalk(state, Options(transient, stores=_stores()))
    try:
        saved = walk.graph(beside)
    except Exception as error:
        return Saved({"state": None, "unsaved": f"state: reading it raised {error!r}"})
    reply = {"state": json.loads(_without_folder(json.dumps(saved), folder)) if folder else saved}
    if walk.lacks_a_part:
        reply["unsaved"] = _first_unsaved(saved)
    return Saved(reply, walk.objects, simulation)


def _first_unsaved(saved: Any) -> str:
    queue: collections.deque[tuple[list[str], Any]] = collections.deque([([], saved)])
    while True:
        path, node = queue.popleft()
        if type(node) is dict and "$unsaved" in node:
            place = "".join(path[:_MOST_STEPS]) + "..." * (len(path) > _MOST_STEPS)
            return f"state{place}: {node['$unsaved']} cannot be saved"
        queue.extend(([*path, step] if step else path, part) for step, part in _steps(node)
                     if type(part) in (dict, list))


def _steps(node: Any) -> list[tuple[str, Any]]:
    if type(node) is list:
        return [(f"[{place}]", part) for place, part in enumerate(node)]
    if "$type" in node and "pairs" in node:
        return [(f"[{key!r}]" if type(key) in (int, str) else "[...]", part)
                for key, member in node["pairs"] for part in (key, member)
                ] + [(".default_factory", node.get("factory"))]
    own = ("items", "parts", "cells", "value") if "$type" in node else ("$base", "$root")
    return [("" if key in own else f".{key}", part) for key, part in node.items()]


@_uncollected
def load(saved: Any, started: object = None, transient: Collection[str] = (),
         start: Start = Start(0)) -> tuple[Any, Any]:
    """The state, and what was saved of the simulation."""
    from .loading import Loader
    _learn_from(started, transient)
    return Loader(saved, start).load(started, transient)


_has_learned = False


def _learn_from(started: object, transient: Collection[str]) -> None:
    """A process that has saved nothing knows only what the opening state refers to."""
    global _has_learned
    if not _has_learned:
        _has_learned = True
        save(started, transient)
