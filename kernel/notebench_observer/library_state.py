"""Guesses from a statement's form that it changes state which cannot be read: a library's, or a database's."""

from __future__ import annotations

import ast
import re
import sys
from types import ModuleType
from typing import Any

from .places import source_of
from .syntax import Statement
from .traits import Traits

SETTER = re.compile(r"set(?!diff|xor|p$)|(use|enable|disable|register|reset|configure|basicConfig)(_|$|[A-Z])")
SEEDING = re.compile(r"seed|set_?(rng_)?state")
DRAWING = re.compile(r"rand|sample|shuffle", re.IGNORECASE)
#: The calls and targets whose whole effect settings.py reads, by library.
SEEN = re.compile(
    r"(matplotlib:.*rcParams|(numpy|pandas):.*option|numpy:.*seterr|sklearn:.*set_config|(numpy|random|torch):.*seed)"
)
SEEN_LIBRARIES = frozenset(("matplotlib", "numpy", "pandas", "random", "sklearn"))
FILLING_CALLS = frozenset("add append clear extend insert pop remove setdefault update".split())
SETTING_MAGICS = ("config", "precision", "xmode")
STATEMENT_START = r"(?:^|;|\))\s*(?:--.*\n\s*)*"
SQL_CHANGE = re.compile(
    STATEMENT_START + r"(alter|attach|begin|call|commit|copy|create|delete|detach|drop|import|insert|load|merge|replace"
    r"|reset|rollback|set|truncate|update|use|pragma(?=\s+[\w.]+\s*=))\b\s",
    re.IGNORECASE,
)
SQL_QUERY = re.compile(STATEMENT_START + r"(describe|explain|from|pragma|select|show|summarize|with)\b", re.IGNORECASE)
SQL_REPLACEMENT = re.compile(r"^replace$|\b(drop table|or replace)\b", re.IGNORECASE)
CHANGING_CALLS = frozenset(
    "backup commit create create_function create_view executemany executescript insert_into register rollback "
    "to_sql to_table to_view unregister write_database".split()
)


def changes_database(traits: Traits) -> bool:
    if traits.words & CHANGING_CALLS or any(map(SQL_CHANGE.search, traits.strings)):
        return True
    # SQLite shows whether a connection is closed, so there a cursor's `close` is not taken for that.
    if "close" in traits.words and not traits.packages.isdisjoint(("_duckdb", "duckdb", "sqlalchemy")):
        return True
    return bool(traits.words & {"append", "execute", "sql"}) and not any(map(SQL_QUERY.search, traits.strings))


def replaces_tables(traits: Traits) -> bool:
    return any(map(SQL_REPLACEMENT.search, traits.strings))


def hidden_settings(statement: Statement, namespace: dict[str, Any]) -> list[str]:
    """The keys of the settings that it seems to make, such as `plotly:templates.default`."""
    keys = [key for target in statement.targets if (key := _key(target, namespace, through_calls=True))]
    for call in statement.commands:
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        first, *rest = [getattr(one, "value", None) for one in call.args] or [None]
        if name == "run_line_magic" and first in SETTING_MAGICS:
            keys.append(f"IPython:{first} {str(rest[0]).rpartition('=')[0].strip()}".strip())
        elif name in FILLING_CALLS and _is_table(call.func, namespace):
            keys.extend(filter(None, [_key(call.func, namespace, through_calls=False)]))
        elif name == "setattr" and rest and (key := _key(call.args[0], namespace, through_calls=True)):
            keys.append(f"{key}.{rest[0] if type(rest[0]) is str else '*'}")
        elif (SETTER.match(name) or SEEDING.search(name)) and (key := _key(call.func, namespace, through_calls=False)):
            # A call that sets other things leaves the first call's in force.
            subjects = [first] if rest and type(first) is str else []
            keys.append(f"{key}({', '.join([*subjects, *sorted(one.arg or '' for one in call.keywords)])})")
    return keys


def settings_in_functions(traits: Traits, namespace: dict[str, Any]) -> list[str]:
    """The same for the notebook's functions that it calls, of whose code only the words are kept."""
    setters = sorted(filter(SETTER.match, traits.words))
    modules = [(name, namespace.get(name)) for name in sorted(traits.uses)] if setters else []
    return [
        f"{package}:{name}.{word}()"
        for name, module in modules
        if isinstance(module, ModuleType) and not source_of(module.__name__)
        if (package := module.__name__.partition(".")[0]) not in SEEN_LIBRARIES
        for word in setters
        if word in vars(module)
    ]


def _is_table(method: ast.expr, namespace: dict[str, Any]) -> bool:
    """Whether it is a method of a list, set or dictionary that a module has."""
    root, *names = ast.unparse(method).split(".")[:-1] or [""]
    value = namespace.get(root)
    for name in names:
        value = vars(value).get(name) if isinstance(value, ModuleType) else None
    return bool(names) and value is not sys.path and isinstance(value, (dict, list, set))


def _key(node: ast.expr, namespace: dict[str, Any], through_calls: bool) -> str | None:
    root = node
    while isinstance(root, (ast.Attribute, ast.Subscript)) or (through_calls and isinstance(root, ast.Call)):
        root = root.func if isinstance(root, ast.Call) else root.value
    value = namespace.get(root.id) if isinstance(root, ast.Name) else None
    if isinstance(value, ModuleType):
        module = value.__name__
    elif type(value).__name__ in ("function", "builtin_function_or_method", "type"):
        module = str(value.__module__)
    else:
        return None
    if module == "__main__" or source_of(module):
        return None
    return f"{module.partition('.')[0]}:{ast.unparse(node)[:200]}"
