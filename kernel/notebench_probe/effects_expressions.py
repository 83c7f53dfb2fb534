"""Translates expressions: which names they read, and what their values may share with those names' values."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from .effects_magics import ipython_call
from .effects_nodes import Node, Scope, constant_text, group, locate, maybe, plain

# pandas looks these up in the caller's namespace.
QUERY_NAME = re.compile(r"@([^\W\d]\w*)")
# Subscripts through these write to the frame itself, not to something that it holds.
INDEXERS = ("loc", "iloc", "at", "iat")
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Expressions(ast.NodeVisitor, ABC):
    def __init__(self) -> None:
        self.scopes: list[Scope] = []

    @abstractmethod
    def code(self, source: str) -> Node: ...

    @abstractmethod
    def function_of(self, source: str) -> Node: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Node, kind: str = "bind") -> Node: ...

    def each(self, nodes: Iterable[ast.AST | None]) -> list[Node]:
        return [self.visit(node) for node in nodes if node]

    def generic_visit(self, node: ast.AST) -> Node:
        return group("plain", self.each(ast.iter_child_nodes(node)))

    def visit_Constant(self, node: ast.Constant) -> Node:
        return None

    def read(self, name: str) -> Node:
        return [locate(self.scopes, name), name]

    def visit_Name(self, node: ast.Name) -> Node:
        return self.read(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Node:
        return ["attribute", node.attr, self.visit(node.value)]

    def container(self, node: ast.expr) -> Node:
        is_indexer = isinstance(node, ast.Attribute) and node.attr in INDEXERS
        return self.visit(node.value if is_indexer else node)  # type: ignore[attr-defined, no-any-return]

    def visit_Subscript(self, node: ast.Subscript) -> Node:
        whole, index = self.container(node.value), plain(self.visit(node.slice))
        # A mask or a list of labels selects a copy.
        is_mask = isinstance(getattr(node.slice, "op", None), (ast.BitAnd, ast.BitOr, ast.Invert))
        if is_mask or isinstance(node.slice, (ast.Compare, ast.List)):
            return group("new", [plain(whole), index])
        return group("part", [whole, index])

    def visit_Starred(self, node: ast.Starred | ast.Await) -> Node:
        return group("part", [self.visit(node.value)])

    visit_Await = visit_Starred

    def visit_List(self, node: ast.List | ast.Set | ast.Dict) -> Node:
        return group("new", self.each(ast.iter_child_nodes(node)))

    visit_Set = visit_Dict = visit_List

    def visit_Tuple(self, node: ast.Tuple) -> Node:
        return group("combine", self.each(node.elts))

    def visit_BinOp(self, node: ast.BinOp) -> Node:
        operands = self.each([node.left, node.right])
        joins = isinstance(node.op, (ast.Add, ast.BitOr)) and all(operands)
        if joins or isinstance(node.op, ast.Mult):
            return group("combine", operands)
        return group("compute", operands)

    def visit_Compare(self, node: ast.Compare | ast.UnaryOp) -> Node:
        return group("compute", self.each(ast.iter_child_nodes(node)))

    visit_UnaryOp = visit_Compare

    def visit_BoolOp(self, node: ast.BoolOp) -> Node:
        first, *rest = self.each(node.values)
        return group("either", [first, ["branch", group("either", rest), None]])

    def visit_IfExp(self, node: ast.IfExp) -> Node:
        return group("either", [plain(self.visit(node.test)), ["branch", *self.each([node.body, node.orelse])]])

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Node:
        return group("either", [self.assign(node.target, self.visit(node.value)), self.visit(node.target)])

    def visit_Return(self, node: ast.Return | ast.Yield | ast.YieldFrom) -> Node:
        return group("return", self.each([node.value]))

    visit_Yield = visit_YieldFrom = visit_Return

    def visit_ListComp(self, node: Comprehension) -> Node:
        first: Node = self.visit(node.generators[0].iter)
        self.scopes.append(Scope("comprehension", [clause.target for clause in node.generators]))
        steps = []
        for position, clause in enumerate(node.generators):
            items = self.visit(clause.iter) if position else first
            steps += [self.assign(clause.target, group("part", [items])), maybe(*self.each(clause.ifs))]
        item = group("either", self.each([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]))
        self.scopes.pop()
        return group("new", [plain(*steps), item and ["branch", item, None]])

    visit_SetComp = visit_DictComp = visit_ListComp

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Node:
        # Only the first iterable is evaluated now. The rest runs as a generator function would, when it is consumed.
        first, *rest = node.generators
        clauses = [ast.comprehension(first.target, ast.Name(".0", ast.Load()), first.ifs, 0), *rest]
        items = self.visit(first.iter)
        self.scopes.append(Scope("function", [], [".0"]))
        body = ["return", self.visit_ListComp(ast.ListComp(node.elt, clauses))]
        self.scopes.pop()
        return ["call", ["function", "", [".0"], "generator", body, None], False, [None], items]

    def visit_Call(self, node: ast.Call, is_discarded: bool = False) -> Node:
        magic = ipython_call(node, self)
        if magic is not None:
            return group("either", [*magic, None if is_discarded else ["new"]])
        keywords = [one for one in node.keywords if (one.arg, getattr(one.value, "value", None)) != ("inplace", False)]
        labels = ["*" if isinstance(argument, ast.Starred) else None for argument in node.args]
        labels += [keyword.arg or "*" for keyword in keywords]
        values = [self.value(argument) for argument in [*node.args, *(keyword.value for keyword in keywords)]]
        call: Node = ["call", self.visit(node.func), is_discarded, labels, *values]
        match node:
            case ast.Call(func=ast.Attribute(attr="query" | "eval"), args=[ast.Constant(value=str(text)), *_]):
                return group("either", [plain(*map(self.read, QUERY_NAME.findall(text))), call])
        return call

    def value(self, node: ast.expr) -> Node:
        text = constant_text(node)
        return self.visit(node) if text is None else ["constant", text]
