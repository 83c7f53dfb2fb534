"""Reads what a person typed under a column's heading. It only ever becomes a value to compare with, never code."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
SIGN = re.compile(r"(!=|==?|>=|<=|>|<)?\s*(.*)", re.DOTALL)
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?|inf)", re.IGNORECASE)
DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,6})0*)?)?)?)?)?")
UNIT_SECONDS = {
    "w(?:eeks?)?": 604_800,
    "d(?:ays?)?": 86_400,
    "h(?:ours?)?": 3_600,
    "m(?:in(?:ute)?s?)?": 60,
    "s(?:ec(?:ond)?s?)?": 1,
    "ms": 1e-3,
    "[uµ]s": 1e-6,
}
DURATION = re.compile(
    "(-?)"
    + "".join(rf"(?:(\d+(?:\.\d+)?) ?{unit},? ?)?" for unit in UNIT_SECONDS)
    + r"(?:\+?(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?)?",
    re.IGNORECASE,
)
ESCAPE = re.compile(r'\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|[tnr"\\])')


class Refusal(Exception):
    """`TableRefusal` in server/live/variables.ts has the reasons."""

    def __init__(self, reason: str, column: int | None = None) -> None:
        self.reason, self.column = reason, column


class Condition(NamedTuple):
    """`sign` is one of COMPARISONS, "null" or "contains"."""

    sign: str
    value: Any = None


def parse_filter(text: str, kind: str) -> tuple[list[Condition], bool]:
    """The conditions that must all hold for a column of that kind, and whether the rows wanted are the others."""
    sign, rest = SIGN.fullmatch(text.strip()).groups()  # type: ignore[union-attr]
    is_negated = sign == "!="
    if sign in ("!=", "=="):
        sign = "="
    if not rest:
        raise Refusal("no value")
    if rest == "null" and sign in (None, "="):
        return [Condition("null")], is_negated
    if kind == "text":
        is_quoted = len(rest) > 1 and rest[0] == rest[-1] == '"'
        value = ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), rest[1:-1]) if is_quoted else rest
        return [Condition(sign or ("=" if is_quoted else "contains"), value)], is_negated
    if kind == "boolean":
        # So that "t" and "fal" filter as they are typed.
        return [Condition(sign or "contains", rest.lower())], is_negated
    low, dots, high = rest.partition("..")
    pairs = [(">=", low.strip()), ("<=", high.strip())] if dots and sign in (None, "=") else [(sign or "=", rest)]
    compare = {"number": _with_number, "duration": _with_duration, "date": _with_period}[kind]
    return [condition for pair in pairs for condition in compare(*pair)], is_negated


def _with_number(sign: str, text: str) -> list[Condition]:
    """Commas are refused, since 1,234 is two different numbers in two countries."""
    if not NUMBER.fullmatch(text):
        raise Refusal("not a number")
    return [Condition(sign, Decimal(text))]


def _with_duration(sign: str, text: str) -> list[Condition]:
    """As in "-1 days +23:00:00", a minus does not reach a clock that follows units. A bare number is refused."""
    minus, *amounts = found.groups() if (found := DURATION.fullmatch(text)) else [""]
    if not any(amounts):
        raise Refusal("not a duration")
    sizes = [*UNIT_SECONDS.values(), 3_600, 60, 1]
    seconds = [float(amount or 0) * size for amount, size in zip(amounts, sizes, strict=True)]
    units, clock = sum(seconds[:-3]), sum(seconds[-3:])
    if minus:
        units, clock = -units, clock if units else -clock
    return [Condition(sign, timedelta(seconds=units + clock))]


def _with_period(sign: str, text: str) -> list[Condition]:
    """A date stands for all of its year, month, day, minute or second, so `<= 2024-03-31` takes in that evening."""
    found = DATE.fullmatch(text)
    given = [part for part in found.groups() if part] if found else []
    with suppress(ValueError, OverflowError, TypeError):
        numbers: list[Any] = [int(part.ljust(6, "0") if at == 6 else part) for at, part in enumerate(given)]
        start = datetime(*numbers, *[1, 1][len(numbers) - 1 :])
        if len(given) <= 2:
            months = start.year * 12 + start.month - 1 + (12 if len(given) == 1 else 1)
            end = datetime(months // 12, months % 12 + 1, 1)
        else:
            end = start + timedelta(seconds={3: 86_400, 5: 60, 6: 1, 7: 1e-6}[len(given)])
        since, until = Condition(">=", start), Condition("<", end)
        after, before = Condition(">=", end), Condition("<", start)
        return {"=": [since, until], ">=": [since], "<=": [until], ">": [after], "<": [before]}[sign]
    raise Refusal("not a date")
