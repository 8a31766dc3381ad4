"""Reads a file of the game's: its functions and constants, and its code with counters."""
import ast
import math
import types
from collections.abc import Callable, Iterable, Iterator

from .places import COUNTER
from .wire import Json

_MOST_CONSTANTS = 2000
_LONGEST_TEXT = 64
_COMPARING_METHODS = ("startswith", "endswith")

Function = ast.FunctionDef | ast.AsyncFunctionDef


def _has_no_code(node: ast.AST) -> bool:
    return (isinstance(node, (ast.Global, ast.Nonlocal))
            or isinstance(node, ast.AnnAssign) and node.value is None
            or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _is_a_function(node: ast.AST) -> bool:
    return isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for name in ("body", "orelse", "finalbody"):
            if block := getattr(part, name, None):
                yield block


class Source:
    """Only the statements of functions count, since the rest may have run already."""

    def __init__(self, file: str, has_run: bool = False) -> None:
        self._file = file
        with open(file, "rb") as text:
            self._tree = ast.parse(text.read(), file)
        self.functions: list[Json] = []
        self._counted: list[tuple[list[ast.stmt], ast.stmt]] = []
        self._unseen = self._called_by_the_top_alone() if has_run else set()
        self._read(self._tree, "", counts=False)
        self.lines = sorted({statement.lineno for _, statement in self._counted})

    def compile(self, number_of: Callable[[int], int]) -> types.CodeType:
        """Every node keeps its place, so traces read as they do without counters."""
        counted = {statement for _, statement in self._counted}
        blocks = {id(block): (block, block[:]) for block, _ in self._counted}.values()
        for block, statements in blocks:
            block[:] = [each for statement in statements for each in (
                [_counter(statement, number_of(statement.lineno)), statement]
                if statement in counted else [statement])]
        try:
            code: types.CodeType = compile(self._tree, self._file, "exec", dont_inherit=True)
        finally:
            for block, statements in blocks:
                block[:] = statements
        return code

    def compared(self) -> Iterator[object]:
        named = {target.id: node.value for node in self._tree.body if isinstance(node, ast.Assign)
                 for target in node.targets if isinstance(target, ast.Name)}
        for node in ast.walk(self._tree):
            if isinstance(node, (ast.Compare, ast.MatchValue)) or isinstance(node, ast.Call) and (
                    getattr(node.func, "attr", "") in _COMPARING_METHODS):
                yield from _constants(node)
                for name in ast.walk(node):
                    if isinstance(name, ast.Name) and name.id in named:
                        yield from _constants(named.pop(name.id))

    def constants(self) -> Iterator[object]:
        return _constants(self._tree)

    def _read(self, node: ast.AST, scope: str, counts: bool) -> None:
        for block in _blocks(node):
            for statement in block:
                if counts and not _has_no_code(statement):
                    self._counted.append((block, statement))
                if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)):
                    self._read_function(statement, scope + statement.name)
                elif isinstance(statement, ast.ClassDef):
                    self._read(statement, f"{scope}{statement.name}.", counts=False)
                else:
                    self._read(statement, scope, counts)

    def _read_function(self, function: Function, name: str) -> None:
        first = next((each for each in function.body if not _has_no_code(each)), None)
        if first and name not in self._unseen:
            self.functions.append({"name": name, "line": function.lineno, "first": first.lineno,
                                   "last": function.end_lineno})
        self._read(function, f"{name}.", counts=name not in self._unseen)

    def _called_by_the_top_alone(self) -> set[str]:
        """Such as `main`, or what builds a table: they ran before there were counters."""
        called, others = set(), set()
        nodes: list[ast.AST] = [self._tree]
        while nodes:
            node = nodes.pop()
            calls = [node.func] if isinstance(node, ast.Call) else getattr(
                node, "decorator_list", [])
            called |= {each.id for each in calls if isinstance(each, ast.Name)}
            if isinstance(node, ast.Name):
                others.add(node.id)
            elif _is_a_function(node) or isinstance(node, ast.Lambda):
                others |= {each.id for part in ast.iter_child_nodes(node) if part not in calls
                           for each in ast.walk(part) if isinstance(each, ast.Name)}
                nodes += [each for each in calls if not isinstance(each, ast.Name)]
            else:
                nodes += [each for each in ast.iter_child_nodes(node)
                          if not (each in calls and isinstance(each, ast.Name))]
        return called - others


def _counter(before: ast.stmt, number: int) -> ast.stmt:
    place = {"lineno": before.lineno, "end_lineno": before.lineno, "col_offset": 0,
             "end_col_offset": 0}
    return ast.Expr(ast.Subscript(ast.Name(COUNTER, ast.Load(), **place),
                                  ast.Constant(number, **place), ast.Load(), **place), **place)


def _constants(root: ast.AST) -> Iterator[object]:
    nodes = [root]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Constant):
            yield node.value
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            yield from (-each for each in _constants(node.operand)
                        if isinstance(each, (int, float)))
        elif not _has_no_code(node):
            nodes += reversed(list(ast.iter_child_nodes(node)))


def _is_worth_trying(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_TEXT and value != "__main__"
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and -2**63 <= value < 2**63


def constants_of(sources: Iterable[Source]) -> list[object]:
    """Those that are compared with something come first."""
    listed = list(sources)
    found = [value for read in (Source.compared, Source.constants) for source in listed
             for value in read(source) if _is_worth_trying(value)]
    return list(dict.fromkeys(found))[:_MOST_CONSTANTS]
