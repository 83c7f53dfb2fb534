"""The tree that a cell is boiled down to. server/staleness/effects.ts says what each kind of node means."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

# None stands for code that touches no name and gives nothing that can be changed.
Node = list[Any] | None

ANYTHING: Node = ["anything"]
INERT = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.Load)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def group(kind: str, nodes: Iterable[Node]) -> Node:
    """Leaves out what makes no difference, so that a literal of a million items is one node."""
    kept = [node for node in nodes if node and not (node == ["new"] and kind in ("new", "plain"))]
    return [kind, *kept] if kept or kind == "new" else None


def plain(*nodes: Node) -> Node:
    return group("plain", nodes)


def maybe(*nodes: Node) -> Node:
    node = plain(*nodes)
    return node and ["branch", node, None]


def constant_text(node: ast.AST) -> str | None:
    """The spelling of a short literal that cannot be changed, and is therefore the same value whenever it runs."""
    if not isinstance(node, INERT) or not all(isinstance(part, INERT) for part in ast.walk(node)):
        return None
    text = ast.unparse(node)
    return text if len(text) <= 500 else None


def is_literal(node: ast.AST) -> bool:
    """Whether it is a list, set or dict of nothing but constants and more such."""
    containers = (ast.List, ast.Set, ast.Dict)
    inert = (*containers, *INERT)
    return isinstance(node, containers) and all(isinstance(part, inert) for part in ast.walk(node))


def spelled(name: str, value: Node, node: ast.AST) -> Node:
    return ["spell", name, value, str(hash(ast.dump(node)))]


def own_nodes(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Walks a scope without entering the functions, classes and comprehension targets in it."""
    pending = list(body)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(node)


def bound_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    name = getattr(node, "rest" if isinstance(node, ast.MatchMapping) else "name", None)
    return name if isinstance(name, str) else None


class Scope:
    """A function, class body or comprehension. Only a function's names live in a frame of their own."""

    def __init__(self, kind: str, body: Iterable[ast.AST], parameters: Iterable[str] = ()) -> None:
        self.kind = kind
        self.names = set(parameters)
        self.globals: set[str] = set()
        self.yields = False
        enclosed: set[str] = set()
        for node in own_nodes(body):
            if isinstance(node, ast.Global):
                self.globals.update(node.names)
            elif isinstance(node, ast.Nonlocal):
                enclosed.update(node.names)
            elif isinstance(node, (ast.Yield, ast.YieldFrom)):
                self.yields = True
            elif name := bound_name(node):
                self.names.add(name)
        self.names -= self.globals | enclosed


def locate(scopes: list[Scope], name: str) -> str:
    """Whether a name is "local", in a "closure" or "global"."""
    place = "local"
    for scope in reversed(scopes):
        if name in scope.globals:
            break
        if name in scope.names and (scope.kind != "class" or scope is scopes[-1]):
            return place
        if scope.kind == "function":
            place = "closure"
    return "global"
