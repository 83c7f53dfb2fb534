"""Helps IPython to show tracebacks."""

import linecache
import os
import re
import sys
from contextlib import suppress
from functools import cache
from types import CodeType, FrameType, TracebackType
from typing import Any

OWN_FOLDER = os.path.dirname(__file__)
HEADER = (
    r"(?P<indent>[ \t]*)"
    r"(?:(?P<function>(?:async )?def )|(?P<class>class \w+)|(?:(?:el)?if|else|try|except|finally|with|for)\b.*[:(]$)"
)


def end_outside_kernel(traceback: TracebackType | None) -> None:
    """Ends an interrupt's traceback at the user's call into the kernel, such as a print, or before the handler."""
    last_foreign = None
    while traceback:
        if traceback.tb_next:
            traceback.tb_next = _with_line(traceback.tb_next)
        if not traceback.tb_frame.f_code.co_filename.startswith((OWN_FOLDER, "<notebench ")):
            last_foreign = traceback
        traceback = traceback.tb_next
    if last_foreign:
        last_foreign.tb_next = None


def _with_line(entry: TracebackType) -> TracebackType:
    """The jump at the end of a loop may belong to no line, and IPython fails on such an entry."""
    if (entry.tb_lineno or 0) > 0:
        return entry
    code = entry.tb_frame.f_code
    earlier = [code.co_firstlineno, *(line for start, _, line in code.co_lines() if line and start <= entry.tb_lasti)]
    return TracebackType(entry.tb_next, entry.tb_frame, entry.tb_lasti, earlier[-1])


def parse_functions_alone(stack_data: Any) -> None:
    """To find the lines around a call, this package would parse the whole file, which in pandas has 10,000 lines."""
    whole_file = stack_data.Source.for_frame

    def for_frame(frame: FrameType, *arguments: Any, **options: Any) -> Any:
        code = frame.f_code
        # Older releases of the package may take other arguments.
        with suppress(Exception):
            if code.co_filename.startswith("<ipython-input-"):
                return _parsed(code.co_filename, *linecache.getlines(code.co_filename))
            linecache.checkcache(code.co_filename)
            source = _parsed(code.co_filename, *_excerpt(code, linecache.getlines(code.co_filename)))
            name = source.code_qualname(code)
            is_alike = code.co_name.startswith("<") or name == getattr(code, "co_qualname", name)
            if is_alike and source.statements_at_line(frame.f_lineno):
                return source
        return whole_file(frame, *arguments, **options)

    stack_data.Source.for_frame = staticmethod(for_frame)


@cache
def _parsed(filename: str, *lines: str) -> Any:
    """Many frames of one traceback may be in the same long cell."""
    return sys.modules["stack_data"].Source(filename, lines)


def forget_parsed() -> None:
    """The caches would keep the code and syntax tree of every cell that has ever failed."""
    _parsed.cache_clear()
    with suppress(KeyError, AttributeError):
        source = sys.modules["stack_data"].Source
        source.statements_at_line.cache_clear()
        getattr(source, "__executing_cache").clear()
        sys.modules["executing.executing"].statement_containing_node.cache_clear()


def _excerpt(code: CodeType, lines: list[str]) -> list[str]:
    """Blanks all but the outermost function around the code and the headers above that. Empty if there is none."""
    import inspect

    first = code.co_firstlineno - 1
    start = None if code.co_name.startswith("<") else first
    depth = len(lines[first]) - len(lines[first].lstrip())
    headers: dict[int, str] = {}
    match = re.compile(HEADER).match
    for at in reversed(range(first)):
        if depth == 0:
            break
        if (header := match(lines[at])) and len(header["indent"]) < depth:
            depth = len(header["indent"])
            if header["function"]:
                start, headers = at, {}
            else:
                headers[at] = f"{header['indent']}{header['class'] or 'if True'}:\n"
    if start is None:
        return []
    while start > 0 and lines[start - 1].lstrip().startswith("@"):
        start -= 1
    above = ["\n"] * start
    for at, text in headers.items():
        above[at] = text
    return above + inspect.getblock(lines[start:])
