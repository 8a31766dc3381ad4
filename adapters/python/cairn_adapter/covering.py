"""Tells which of the game's lines have run, in accepted and in rejected actions."""
import builtins
import contextlib
import gc
import importlib.machinery
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import CodeType, FunctionType
from typing import Any

from .life import Turn
from .places import COUNTER, is_the_games_file, is_the_librarys
from .references import codes_within
from .sources import Source, constants_of
from .wire import Json

_UNREADABLE = (OSError, SyntaxError, ValueError, RecursionError)


class _Accepted(dict[int, None]):
    """The lines that have run in an accepted action. Only another costs a call when it runs."""

    def __init__(self, hits: set[int]) -> None:
        self._hits = hits

    def __missing__(self, number: int) -> None:
        self._hits.add(number)


class Coverage:
    def __init__(self, more: str) -> None:
        """`more` has further paths and names of packages, with `:` between them."""
        named = list(filter(None, more.split(":")))
        self._packages = tuple(f"{name}." for name in named)
        self._paths = tuple(os.path.abspath(path) + os.sep for path in named)
        self.sources: dict[str, Source] = {}
        self._compiled: dict[tuple[str, bool], CodeType] = {}
        self._lines: list[tuple[str, int]] = []
        self._hits: set[int] = set()
        self._untold: list[tuple[Turn | None, set[int]]] = []
        self._told: dict[str, dict[int, None]] = {"ran": _Accepted(self._hits), "ran_rejected": {}}
        setattr(builtins, COUNTER, self._told["ran"])
        self._swap_code()
        sys.meta_path.insert(0, _Finder(self))

    def covers(self, module: str, file: object) -> bool:
        if not isinstance(file, str) or not file.endswith(".py"):
            return False
        path = os.path.abspath(file)
        return not is_the_librarys(path) and (
            is_the_games_file(path) or f"{module}.".startswith(self._packages)
            or (path + os.sep).startswith(self._paths))

    def compile(self, file: str, has_run: bool = False) -> CodeType:
        """A start may import a module anew, to reset it."""
        if (file, has_run) not in self._compiled:
            self._compiled[file, has_run] = self._compile(file, has_run)
        return self._compiled[file, has_run]

    def _compile(self, file: str, has_run: bool) -> CodeType:
        path, numbers = os.path.abspath(file), {}
        source = Source(file, has_run)
        for line in source.lines:
            numbers[line] = len(self._lines)
            self._lines.append((path, line))
        code = source.compile(numbers.__getitem__)
        self.sources[path] = source
        return code

    def credit(self, turn: Turn | None) -> None:
        """What has run since the last call was that turn's."""
        if self._hits:
            self._untold.append((turn, self._hits.copy()))
            self._hits.clear()

    def news(self, running: Turn | None) -> Json:
        self.credit(running)
        news: Json = {}
        untold, self._untold = self._untold, []
        for turn, hits in untold:
            if turn and turn.action and not (turn.ended or turn.life.over):
                self._untold.append((turn, hits))
                continue
            key = "ran_rejected" if turn and turn.rejected else "ran"
            for number in sorted(hits):
                if number not in self._told[key]:
                    self._told[key][number] = None
                    path, line = self._lines[number]
                    news.setdefault(key, {}).setdefault(path, []).append(line)
        return news

    def describe(self, paths: Iterable[str]) -> Json:
        sources = dict(self.sources)
        for path in paths:
            if path not in sources and path.endswith(".py"):
                with contextlib.suppress(*_UNREADABLE):
                    sources[path] = Source(path)
        sources = dict(sorted(sources.items()))
        return {"files": [{"path": path, "lines": source.lines, "functions": source.functions}
                          for path, source in sources.items()],
                "constants": constants_of(sources.values())}

    def _swap_code(self) -> None:
        files = {file for name, module in list(sys.modules.items())
                 if self.covers(name, file := getattr(module, "__dict__", {}).get("__file__"))}
        codes: dict[object, CodeType] = {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The game's own import has given them.
            for file in sorted(map(str, files)):
                with contextlib.suppress(*_UNREADABLE):
                    codes |= {_key(code): code for code in codes_within(self.compile(file, True))
                              if code.co_name[0] != "<"}
        for each in gc.get_objects():
            if type(each) is FunctionType and each.__code__.co_filename in files:
                each.__code__ = codes.get(_key(each.__code__), each.__code__)


def _key(code: CodeType) -> object:
    return code.co_filename, code.co_name, code.co_firstlineno, code.co_freevars, code.co_varnames


class _Loader(importlib.machinery.SourceFileLoader):
    coverage: Coverage

    def get_code(self, fullname: str) -> CodeType:
        return self.coverage.compile(self.path)


class _Finder:
    """Gives counters to what the game imports later."""

    def __init__(self, coverage: Coverage) -> None:
        self._coverage = coverage

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        for finder in sys.meta_path:
            if finder is self or not hasattr(finder, "find_spec"):
                continue
            if spec := finder.find_spec(name, path, target):
                if type(spec.loader) is importlib.machinery.SourceFileLoader and (
                        self._coverage.covers(name, spec.origin)):
                    spec.loader = loader = _Loader(name, str(spec.origin))
                    loader.coverage = self._coverage
                return spec
        return None
