"""Values that stand for data which lies elsewhere: queries that have not run, and connections to databases."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from .variables_text import base_among, cut, quoted_if_unclear

Json = dict[str, Any]
Columns = list[tuple[str, str]]

MAX_MEMBERS = 100
COLUMNS_LENGTH = 600
#: A server is asked for each table's columns in turn.
MAX_REFLECTED_TABLES = 20


class Source:
    def __init__(self, value: Any) -> None:
        self.value = value

    def describe(self, room: int, in_depth: bool) -> Json:
        """Gives a `value`, and in depth `members` too. No row of data is read."""
        raise NotImplementedError


class Query(Source):
    def columns(self) -> Columns:
        raise NotImplementedError

    def describe(self, room: int, in_depth: bool) -> Json:
        try:
            columns = self.columns()
        except Exception as error:
            return {"value": cut(f"<no schema: {_reason(error)}>", room)}
        members = [{"name": quoted_if_unclear(name), "type": kind} for name, kind in columns]
        return _described("column", members, room, in_depth)


class LazyFrame(Query):
    def columns(self) -> Columns:
        return [(name, str(kind)) for name, kind in self.value.collect_schema().items()]


class Relation(Query):
    """Its `repr` would run the query."""

    def columns(self) -> Columns:
        return list(zip(self.value.columns, map(str, self.value.types), strict=True))


class Database(Source):
    def tables(self, in_depth: bool) -> dict[str, Columns]:
        """The columns are needed only in depth."""
        raise NotImplementedError

    def describe(self, room: int, in_depth: bool) -> Json:
        try:
            tables = self.tables(in_depth)
        except Exception as error:
            return {"value": cut(f"<no tables: {_reason(error)}>", room)}
        members = [{"name": quoted_if_unclear(name), "type": "table"} for name in tables]
        for member, columns in zip(members, tables.values(), strict=True):
            if in_depth and columns:
                texts = (f"{quoted_if_unclear(name)} {kind}".rstrip() for name, kind in columns)
                member["value"] = cut(", ".join(texts), COLUMNS_LENGTH)
        return _described("table", members, room, in_depth)


class Sqlite(Database):
    def tables(self, in_depth: bool) -> dict[str, Columns]:
        tables: dict[str, Columns] = {}
        for _, schema, _ in self._ask("PRAGMA database_list"):
            found = self._ask(
                f"SELECT name FROM {_quoted(schema)}.sqlite_master WHERE type IN ('table', 'view')"
                " AND name NOT GLOB 'sqlite_*' ORDER BY name"
            )
            for [name] in found:
                columns = self._columns(schema, name) if in_depth and len(tables) < MAX_MEMBERS else []
                tables[name if schema == "main" else f"{schema}.{name}"] = columns
        return tables

    def _columns(self, schema: str, table: str) -> Columns:
        try:
            return [(row[1], row[2]) for row in self._ask(f"PRAGMA {_quoted(schema)}.table_info({_quoted(table)})")]
        except sys.modules["sqlite3"].OperationalError:
            # A view has outlived its table.
            return []

    def _ask(self, query: str) -> list[list[Any]]:
        """A cursor of its own has no `row_factory`, and leaves the user's cursors and transaction as they are."""
        with closing(sys.modules["sqlite3"].Cursor(self.value)) as cursor:
            return [[part.decode() if type(part) is bytes else part for part in row] for row in cursor.execute(query)]


class DuckDb(Database):
    def tables(self, in_depth: bool) -> dict[str, Columns]:
        # A query on the connection itself would take the place of a result that the user has yet to fetch.
        with closing(self.value.cursor()) as cursor:
            default = cursor.execute("SELECT current_database(), current_schema()").fetchone()
            rows = cursor.execute("SHOW ALL TABLES").fetchall()
        return {
            name if (database, schema) == default else f"{database}.{schema}.{name}": list(
                zip(columns, kinds, strict=True)
            )
            for database, schema, name, columns, kinds, *_ in rows
        }


class SqlAlchemy(Database):
    """An engine or a connection. Whatever is given back to a pool is rolled back, so the user's own never is."""

    def describe(self, room: int, in_depth: bool) -> Json:
        url = self.value.engine.url
        if in_depth or self.value.engine.driver == "pysqlite":
            return super().describe(room, in_depth)
        # A list of variables is no reason to call a server.
        return {"value": cut(url.render_as_string(hide_password=True), room)}

    def tables(self, in_depth: bool) -> dict[str, Columns]:
        engine, pools = self.value.engine, sys.modules["sqlalchemy.pool"]
        is_shared = not isinstance(engine.pool, pools.QueuePool | pools.NullPool)
        if engine.driver == "pysqlite":
            with self._sqlite_connection(is_shared) as connection:
                return Sqlite(connection).tables(in_depth) if connection else {}
        if is_shared:
            raise RuntimeError("its only connection may be in use")
        with engine.connect() as connection:
            inspector = sys.modules["sqlalchemy"].inspect(connection)
            return {
                name: [(one["name"], str(one["type"])) for one in inspector.get_columns(name)]
                if at < MAX_REFLECTED_TABLES
                else []
                for at, name in enumerate(sorted(inspector.get_table_names() + inspector.get_view_names()))
            }

    @contextmanager
    def _sqlite_connection(self, is_shared: bool) -> Iterator[Any]:
        """None where there is no database yet, since connecting would make one."""
        engine = self.value.engine
        if self.value is not engine:
            yield self.value.connection.dbapi_connection
        elif is_shared:
            # StaticPool keeps the one connection in the first place, and SingletonThreadPool in the second.
            own = vars(engine.pool)
            record = own.get("connection") or getattr(own.get("_conn"), "current", lambda: None)()
            yield record and record.dbapi_connection
        elif not (engine.url.query or os.path.exists(engine.url.database or "")):
            yield None
        else:
            with closing(engine.raw_connection()) as pooled:
                yield pooled.dbapi_connection


KINDS: list[tuple[str, str, type[Source]]] = [
    ("polars", "LazyFrame", LazyFrame),
    ("duckdb", "DuckDBPyRelation", Relation),
    ("sqlite3", "Connection", Sqlite),
    ("duckdb", "DuckDBPyConnection", DuckDb),
    ("sqlalchemy.engine", "Engine", SqlAlchemy),
    ("sqlalchemy.engine", "Connection", SqlAlchemy),
]


def as_source(value: Any) -> Source | None:
    for library, name, source in KINDS:
        base = getattr(sys.modules.get(library), "__dict__", {}).get(name)
        if base and base_among(value, [base]):
            return source(value)
    return None


def _described(noun: str, members: list[dict[str, str]], room: int, in_depth: bool) -> Json:
    count = f"{len(members)} {noun}{'s' * (len(members) != 1)}"
    if in_depth:
        return {"value": count, "members": members[:MAX_MEMBERS], "memberCount": len(members)}
    names = (one["name"] if one["type"] == noun else f"{one['name']} {one['type']}" for one in members[:room])
    return {"value": cut(f"{count}: {', '.join(names)}" if members else count, room)}


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
