"""Boils cells down to what they do to names and values, without running them."""

import ast
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import IPython

from .effects_expressions import Expressions
from .effects_nodes import (
    ANYTHING,
    Node,
    Scope,
    bound_name,
    constant_text,
    group,
    is_literal,
    locate,
    maybe,
    own_nodes,
    plain,
    spelled,
)

NO_PARAMETERS = ast.arguments([], [], None, [], [], None, [])


def analyse(sources: list[str]) -> list[Node]:
    return [_analyse(source) for source in sources]


def _analyse(source: str) -> Node:
    try:
        return Statements().code(source)
    except (RecursionError, MemoryError):
        return ANYTHING


def _parse(source: str) -> list[ast.stmt]:
    """Code that does not parse does nothing."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # IPython's transforms take longer than all the rest, and leave valid Python as it is.
            return ast.parse(source).body
        except (SyntaxError, ValueError):
            pass
        shell: Any = IPython.get_ipython()  # type: ignore[attr-defined, no-untyped-call, unused-ignore]
        try:
            transformed: str = shell.transform_cell(source)
            return ast.parse(transformed).body
        except Exception:
            return []


def _items(node: ast.expr) -> list[ast.expr]:
    """Those of a tuple whose length is known."""
    items = node.elts if isinstance(node, ast.Tuple) else []
    return [] if any(isinstance(item, ast.Starred) for item in items) else items


class Statements(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self._temporaries = 0

    def code(self, source: str) -> Node:
        """The value is that of a last expression, which `x = %time f()` keeps."""
        body = _parse(source)
        nodes = self.each(body)
        return group("either", [plain(*nodes[:-1]), *nodes[-1:]])

    def function_of(self, source: str) -> Node:
        return self._function("", NO_PARAMETERS, _parse(source))

    def block(self, body: Iterable[ast.AST]) -> Node:
        return group("plain", self.each(body))

    def bind(self, name: str, value: Node, kind: str = "bind") -> Node:
        place = locate(self.scopes, name)
        if place == "closure":
            return ["change", ["closure", name], value, name]
        return [kind if place == "global" else "keep", name, value]

    def keep(self, value: Node) -> tuple[Node, Node]:
        """A node that evaluates a value once, and one that gives it again."""
        if not value or value[0] == "constant":
            return None, value
        self._temporaries += 1
        name = f".kept{self._temporaries}"
        return ["keep", name, value], ["local", name]

    def assign(self, target: ast.expr, value: Node, kind: str = "bind") -> Node:
        match target:
            case ast.Name():
                return self.bind(target.id, value, kind)
            case ast.Starred():
                return self.assign(target.value, group("new", [value]), kind)
            case ast.Tuple() | ast.List():
                first, again = self.keep(value)
                return plain(first, *(self.assign(item, group("part", [again]), kind) for item in target.elts))
            case ast.Subscript():
                change: Node = ["change", self.container(target.value), value, ast.unparse(target)]
                return plain(self.visit(target.slice), change)
            case ast.Attribute():
                return ["change", self.visit(target.value), value, ast.unparse(target)]
        return ANYTHING

    def visit_Expr(self, node: ast.Expr) -> Node:
        if isinstance(node.value, ast.Call):
            return self.visit_Call(node.value, is_discarded=True)
        return self.each([node.value])[0]

    def visit_Assign(self, node: ast.Assign) -> Node:
        match node.targets:
            case [ast.Name(id=name)] if not self.scopes and is_literal(node.value):
                return spelled(name, ["new"], node.value)
        if len(node.targets) == 1:
            targets, values = _items(node.targets[0]), _items(node.value)
            if not targets or len(targets) != len(values):
                return self.assign(node.targets[0], self.value(node.value))
            firsts, agains = zip(*(self.keep(self.value(item)) for item in values), strict=True)
            return plain(*firsts, *map(self.assign, targets, agains))
        first, again = self.keep(self.value(node.value))
        return plain(first, *(self.assign(target, again) for target in node.targets))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Node:
        annotation = self.visit(node.annotation)
        return plain(annotation, self.assign(node.target, self.value(node.value)) if node.value else None)

    def visit_AugAssign(self, node: ast.AugAssign) -> Node:
        first, operand = self.keep(self.visit(node.value))
        # A list or an array is changed in place, and a number is replaced.
        in_place: Node = ["update", self.visit(node.target), operand]
        return plain(first, self.assign(node.target, group("either", [in_place, group("combine", [operand])])))

    def visit_Delete(self, node: ast.Delete) -> Node:
        return plain(*map(self._delete, node.targets))

    def _delete(self, target: ast.expr) -> Node:
        if isinstance(target, (ast.Tuple, ast.List)):
            return plain(*map(self._delete, target.elts))
        if isinstance(target, ast.Name):
            return plain(self.visit(target), self.bind(target.id, None, "delete"))
        return self.assign(target, None)

    def visit_Import(self, node: ast.Import) -> Node:
        origins = [alias.name if alias.asname else alias.name.partition(".")[0] for alias in node.names]
        return plain(*map(self._import, node.names, origins))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Node:
        return plain(*(self._import(alias, f"{node.module}.{alias.name}") for alias in node.names))

    def _import(self, alias: ast.alias, origin: str) -> Node:
        return ["star", origin] if alias.name == "*" else self.bind(bound_name(alias) or "", ["import", origin])

    def visit_If(self, node: ast.If) -> Node:
        return plain(self.visit(node.test), ["branch", self.block(node.body), self.block(node.orelse)])

    def visit_For(self, node: ast.For | ast.AsyncFor) -> Node:
        first, items = self.keep(self.visit(node.iter))
        step = self.assign(node.target, group("part", [items]), "step")
        return plain(first, ["loop", plain(step, self.block(node.body))], maybe(self.block(node.orelse)))

    visit_AsyncFor = visit_For

    def visit_While(self, node: ast.While) -> Node:
        return plain(self.visit(node.test), ["loop", self.block(node.body)], maybe(self.block(node.orelse)))

    def visit_withitem(self, node: ast.withitem) -> Node:
        manager: Node = self.visit(node.context_expr)
        return self.assign(node.optional_vars, manager, "step") if node.optional_vars else manager

    def visit_Try(self, node: ast.Try) -> Node:
        # A handler may start from any point of the body, so it can count on nothing that the body binds.
        ways = [self.block([*node.body, *node.orelse]), *self.each(node.handlers)]
        return plain(["branch", *ways], self.block(node.finalbody))

    def visit_TryStar(self, node: Any) -> Node:
        return self.visit_Try(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Node:
        caught = self.bind(node.name, None, "step") if node.name else None
        return plain(*self.each([node.type]), caught, self.block(node.body))

    def visit_Match(self, node: ast.Match) -> Node:
        first, subject = self.keep(self.visit(node.subject))
        ways = []
        for case in node.cases:
            captures = [name for part in own_nodes([case.pattern]) if (name := bound_name(part))]
            bindings = [self.bind(name, group("part", [subject])) for name in captures]
            ways.append(plain(self.visit(case.pattern), *bindings, *self.each([case.guard, *case.body])))
        return plain(first, ["branch", *ways, None])

    def visit_TypeAlias(self, node: Any) -> Node:
        return self.assign(node.name, self._function("", NO_PARAMETERS, [node.value]))

    def visit_Lambda(self, node: ast.Lambda) -> Node:
        return self._function("", node.args, [ast.Return(node.body)])

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
        marks = {getattr(one, "id", getattr(one, "attr", "")) for one in node.decorator_list}
        is_method = bool(self.scopes) and self.scopes[-1].kind == "class"
        role = "method" if is_method and "staticmethod" not in marks else "function"
        if is_method and marks & {"property", "cached_property", "setter"}:
            role = "property"
        function = self._function(node.name, node.args, node.body, role)
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        if self.scopes or node.decorator_list or not all(map(constant_text, defaults)):
            return plain(*self.each([node.returns]), self.bind(node.name, self._decorate(node, function)))
        return plain(*self.each([node.returns]), spelled(node.name, function, node))

    visit_AsyncFunctionDef = visit_FunctionDef

    def _function(self, name: str, arguments: ast.arguments, body: Sequence[ast.AST], role: str = "function") -> Node:
        named = [*arguments.posonlyargs, *arguments.args]
        rest = [one for one in (arguments.vararg, *arguments.kwonlyargs, arguments.kwarg) if one]
        annotations = plain(*self.each(one.annotation for one in named + rest))
        defaults = group("either", [annotations, *self.each([*arguments.defaults, *arguments.kw_defaults])])
        scope = Scope("function", body, [one.arg for one in named + rest])
        self.scopes.append(scope)
        code = self.block(body)
        self.scopes.pop()
        parameters = [one.arg for one in named] + [f"*{one.arg}" for one in rest]
        kind = "generator" if scope.yields and role == "function" else role
        return ["function", name, parameters, kind, code, defaults]

    def visit_ClassDef(self, node: ast.ClassDef) -> Node:
        bases = self.each([*node.bases, *node.keywords])
        scope = Scope("class", node.body)
        self.scopes.append(scope)
        body = self.block(node.body)
        self.scopes.pop()
        # `size = size` in a class reads the global.
        loads = {one.id for one in own_nodes(node.body) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)}
        outer = plain(*map(self.read, sorted(loads & scope.names)))
        members: list[Node] = [["local", name] for name in sorted(scope.names)]
        return self.bind(node.name, self._decorate(node, ["class", outer, *bases, body, *members]))

    def _decorate(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, value: Node) -> Node:
        for decorator in reversed(node.decorator_list):
            value = ["decorate", self.visit(decorator), value]
        return value
