"""What a column holds, in a few figures. `ColumnSummary` in server/live/variables.ts has the shape."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .variables_frames import Frame
from .variables_text import preview

BARS = 12
COMMONEST = 4
# Counting more numbers that all differ would use up the time for the other figures.
MAX_TALLIED_NUMBERS = 2_000_000


def summarise(frame: Frame, at: int, kept: Any) -> dict[str, Any]:
    """`kept` are the positions of the rows to look at, or None for all."""
    series = frame.take(frame.table.column(at)[1], kept)
    values, kind = frame.present(series), frame.kind(series)
    summary: dict[str, Any] = {"nulls": len(series) - len(values)}
    # Lists and the like cannot be counted.
    with suppress(Exception):
        if kind in ("text", "boolean") or len(values) <= MAX_TALLIED_NUMBERS:
            summary["distinct"], commonest = frame.tally(values, COMMONEST)
        if kind in ("text", "boolean"):
            summary["commonest"] = [{"value": preview.cell(value), "count": int(count)} for value, count in commonest]
    if kind in ("text", "boolean") or len(values := frame.present(frame.numbers(values))) == 0:
        return summary
    summary.update(min=preview.cell(values.min()), max=preview.cell(values.max()))
    if kind == "number" and len(finite := frame.finite_floats(values)) > 0:
        # An infinite value is part of the mean, but has no place on the histogram.
        whole = finite if len(finite) == len(values) else values
        summary.update(median=f"{float(whole.median()):.15g}", mean=_rounded(float(whole.mean())))
        low, high = finite.min(), finite.max()
        if low < high:
            below = [int((finite < low + (high - low) * bar / BARS).sum()) for bar in range(BARS)] + [len(finite)]
            summary["histogram"] = [below[bar + 1] - below[bar] for bar in range(BARS)]
    return summary


def _rounded(number: float) -> str:
    """To six digits, but with all of those before the point."""
    return f"{number:.0f}" if 1e6 <= abs(number) < 1e15 else f"{number:.6g}"
