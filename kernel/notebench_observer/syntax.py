"""Which names one top-level statement may read and bind. What it then does to their values is observed."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from .traits import LONGEST_STRING

#: Passing a variable to these cannot use it up.
LOOKERS = frozenset(("display", "id", "isinstance", "len", "print", "repr", "str", "type"))
NAMESPACE_VIEWS = frozenset(("dir", "globals", "locals", "vars"))
NAMESPACE_ATTRIBUTES = ("user_ns", "user_global_ns")
MAGIC_CALLS = frozenset(("getoutput", "run_cell_magic", "run_line_magic", "system"))
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement:
    """The bodies of functions are left out, since their code objects say what they use."""

    def __init__(self, nodes: Sequence[ast.stmt]) -> None:
        #: Names that may be read before the statement has bound them, and those of them that are not just shown.
        self.reads: set[str] = set()
        self.handled: set[str] = set()
        #: Names that are sure to be bound if it ends well, and all that it may bind or delete.
        self.binds: set[str] = set()
        self.may_bind: set[str] = set()
        self.deletes: set[str] = set()
        #: Those that it binds within a loop, or assigns to a slice of.
        self.rewrites: set[str] = set()
        self._loops = 0
        #: The variables of `for` and `with`.
        self.incidental: set[str] = set()
        self.words: set[str] = set()
        self.calls: set[str] = set()
        self.strings: set[str] = set()
        #: For each string, the names that are sure to be bound wherever it stands.
        self.bound_at: dict[str, set[str]] = {}
        self.templates: list[ast.JoinedStr] = []
        self.imports: set[str] = set()
        self.star_imports: set[str] = set()
        self.sees_namespace = False
        #: The attributes and items that it assigns to, and the calls whose result it drops.
        self.targets: list[ast.expr] = []
        self.commands: list[ast.Call] = []
        self.is_import = all(isinstance(node, (ast.Import, ast.ImportFrom)) for node in nodes)
        self.is_definition = all(map(_is_definition, nodes))
        self._block(nodes)

    @property
    def is_magic(self) -> bool:
        return "get_ipython" in self.calls and bool(self.calls & MAGIC_CALLS)

    @property
    def is_inert(self) -> bool:
        """Whether it calls nothing, and so cannot reach a file or a setting."""
        return not (self.calls or self.imports or self.targets)

    def _block(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                getattr(self, f"_{type(node).__name__}", self._children)(node)

    def _children(self, node: ast.AST) -> None:
        self._block(ast.iter_child_nodes(node))

    def _branch(self, nodes: Iterable[ast.AST | None]) -> set[str]:
        """Follows code that may not run, and gives what is bound if it does."""
        before = self.binds
        self.binds = set(before)
        self._block(nodes)
        after, self.binds = self.binds, before
        return after

    def _loop(self, nodes: Iterable[ast.AST]) -> None:
        self._loops += 1
        self._branch(nodes)
        self._loops -= 1

    def _bind(self, name: str | None) -> None:
        if name:
            self.binds.add(name)
            self.may_bind.add(name)
            if self._loops:
                self.rewrites.add(name)

    def _read(self, name: str, is_handled: bool = True) -> None:
        self.words.add(name)
        if name not in self.binds:
            self.reads.add(name)
            if is_handled:
                self.handled.add(name)

    def _look(self, node: ast.expr) -> None:
        if isinstance(node, ast.Name):
            self._read(node.id, is_handled=False)
        elif isinstance(node, ast.Attribute):
            self.words.add(node.attr)
            self.sees_namespace |= node.attr in NAMESPACE_ATTRIBUTES
            self._look(node.value)
        else:
            self._block([node])

    def _Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            return self._bind(node.id)
        self._read(node.id)
        if isinstance(node.ctx, ast.Del):
            self.deletes.add(node.id)
        return None

    def _Constant(self, node: ast.Constant) -> None:
        if type(node.value) is str and len(node.value) <= LONGEST_STRING:
            self.strings.add(node.value)
            self.bound_at[node.value] = self.binds & self.bound_at.get(node.value, self.binds)

    def _JoinedStr(self, node: ast.JoinedStr) -> None:
        self.templates.append(node)
        self._children(node)

    def _Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if isinstance(node, ast.Attribute):
            self.words.add(node.attr)
            self.sees_namespace |= node.attr in NAMESPACE_ATTRIBUTES
        if not isinstance(node.ctx, ast.Load):
            self.targets.append(node)
            if any(isinstance(part, ast.Slice) for part in ast.walk(node)):
                self.rewrites.update(part.id for part in ast.walk(node.value) if isinstance(part, ast.Name))
        self._children(node)

    _Subscript = _Attribute

    def _Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.commands.append(node.value)
        self._look(node.value)

    def _Call(self, node: ast.Call) -> None:
        name = getattr(node.func, "id", None)
        self.calls.add(name or getattr(node.func, "attr", ""))
        self.sees_namespace |= name in NAMESPACE_VIEWS and not node.args
        self._block([node.func, *node.keywords])
        for argument in node.args:
            self._look(argument) if name in LOOKERS else self._block([argument])

    def _Assign(self, node: ast.Assign) -> None:
        self._block([node.value, *node.targets])

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        self._block([node.value, node.value and node.target])

    def _AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            self._read(node.target.id)
        self._block([node.value, node.target])

    def _NamedExpr(self, node: ast.NamedExpr) -> None:
        self._block([node.value, node.target])

    def _If(self, node: ast.If) -> None:
        self._block([node.test])
        self.binds = self._branch(node.body) & self._branch(node.orelse)

    def _IfExp(self, node: ast.IfExp) -> None:
        self._block([node.test])
        self.binds = self._branch([node.body]) & self._branch([node.orelse])

    def _BoolOp(self, node: ast.BoolOp) -> None:
        self._block(node.values[:1])
        self._branch(node.values[1:])

    def _For(self, node: ast.For) -> None:
        self._block([node.iter])
        self.incidental.update(_names_in(node.target))
        self._loop([node.target, *node.body])
        self._branch(node.orelse)

    _AsyncFor = _For

    def _While(self, node: ast.While) -> None:
        self._block([node.test])
        self._loop(node.body)
        self._branch(node.orelse)

    def _withitem(self, node: ast.withitem) -> None:
        self.incidental.update(_names_in(node.optional_vars) if node.optional_vars else ())
        self._children(node)

    def _Try(self, node: ast.Try) -> None:
        outcomes = [self._branch([*node.body, *node.orelse]), *(self._branch([one]) for one in node.handlers)]
        self.binds = set.intersection(*outcomes)
        self._block(node.finalbody)

    _TryStar = _Try

    def _ExceptHandler(self, node: ast.ExceptHandler) -> None:
        self._block([node.type])
        self._bind(node.name)
        self._block(node.body)
        if node.name:
            self.binds.discard(node.name)
            self.deletes.add(node.name)

    def _match_case(self, node: ast.match_case) -> None:
        self._branch([node.pattern, node.guard, *node.body])

    def _MatchAs(self, node: ast.AST) -> None:
        self._children(node)
        self._bind(getattr(node, "name", None) or getattr(node, "rest", None))

    _MatchStar = _MatchMapping = _MatchAs

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self.imports.add(alias.name)
            self._bind(alias.asname or alias.name.partition(".")[0])

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        module = node.module or ""
        self.imports.add(module)
        for alias in node.names:
            if alias.name == "*":
                self.star_imports.add(module)
            else:
                self.imports.add(f"{module}.{alias.name}")
                self._bind(alias.asname or alias.name)

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        self._Lambda(node)
        self._block(node.decorator_list)
        self._decorate(node.decorator_list)
        self._bind(node.name)

    _AsyncFunctionDef = _FunctionDef

    def _decorate(self, decorators: list[ast.expr]) -> None:
        """A decorator may be there only to register what it is given."""
        self.commands += [one for one in decorators if isinstance(one, ast.Call)]

    def _Lambda(self, node: ast.Lambda | ast.FunctionDef) -> None:
        self._block([*node.args.defaults, *node.args.kw_defaults])

    def _ClassDef(self, node: ast.ClassDef) -> None:
        self._block([*node.decorator_list, *node.bases, *node.keywords])
        self._decorate(node.decorator_list)
        outer = set(self.may_bind)
        self._branch(node.body)
        self.may_bind = outer
        self._bind(node.name)

    def _ListComp(self, node: ast.ListComp) -> None:
        loops = node.generators
        own = {name for loop in loops for name in _names_in(loop.target)} - self.may_bind
        results = [getattr(node, part, None) for part in ("elt", "key", "value")]
        self._branch([*(part for loop in loops for part in (loop.iter, loop.target, *loop.ifs)), *results])
        self.may_bind -= own

    _SetComp = _DictComp = _GeneratorExp = _ListComp


def _names_in(target: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _is_definition(node: ast.stmt) -> bool:
    """Whether it makes functions without calling them. ipywidgets' decorator calls its function at once."""
    if isinstance(node, DEFINITIONS):
        return not any("interact" in ast.unparse(one) for one in node.decorator_list)
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
