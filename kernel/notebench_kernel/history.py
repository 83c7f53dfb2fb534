"""Bounds what IPython remembers of past executions, which it would keep for the life of the kernel."""

import linecache
from binascii import crc32
from collections import OrderedDict, deque
from collections.abc import Iterator
from types import CodeType
from typing import Any
from weakref import ref

from IPython.core.compilerop import CachingCompiler

KEPT_EXECUTIONS = 10_000
KEPT_CHARACTERS = 50_000_000


class Compiler(CachingCompiler):
    """Every source passes through here, so this knows which are old, and whether any of their code is still alive."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        # Each has a source's file name, execution count and length.
        self._recent: deque[tuple[str, int, int]] = deque()
        self._characters = 0
        # The names of older sources whose code was alive when last looked at, as a queue without repeats.
        self._old: OrderedDict[str, None] = OrderedDict()
        # Without callbacks, in which an interrupt would be lost.
        self._code: dict[str, list[ref[CodeType]]] = {}
        self._first_count = 1

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        # IPython's own digest would load OpenSSL, which takes 3 MB.
        return f"<ipython-input-{number}-{crc32(transformed_code.encode()):08x}{len(transformed_code) % 0x10000:04x}>"

    def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
        name: str = super().cache(transformed_code, number, raw_code)
        self._code[name] = self._living(name)
        self._recent.append((name, number, len(transformed_code)))
        self._characters += len(transformed_code)
        return name

    def __call__(self, source: Any, filename: str, *arguments: Any, **options: Any) -> CodeType:
        code = super().__call__(source, filename, *arguments, **options)
        if filename in self._code:
            self._code[filename].extend(map(ref, _with_nested(code)))
        return code

    def forget_old(self, shell: Any) -> None:
        """Called after each execution."""
        # It waits for a database, and there is none.
        shell.history_manager.db_input_cache.clear()
        while len(self._recent) > KEPT_EXECUTIONS or (self._characters > KEPT_CHARACTERS and len(self._recent) > 1):
            name, count, length = self._recent.popleft()
            self._characters -= length
            for earlier in range(self._first_count, count):
                _forget_execution(shell, earlier)
            self._first_count = max(self._first_count, count)
            self._release(name)
            if self._old:
                self._release(self._old.popitem(last=False)[0])

    def _release(self, name: str) -> None:
        """Tracebacks and `inspect.getsource` need a source for as long as a function from it lives."""
        if self._living(name):
            self._old[name] = None
        else:
            for table in (self._code, self._filename_map, linecache.cache):
                table.pop(name, None)

    def _living(self, name: str) -> list[ref[CodeType]]:
        return [code for code in self._code.get(name, ()) if code()]


def forget_result(shell: Any, count: int) -> None:
    """Drops the copies of a result that IPython keeps besides `Out` and `_N`."""
    shell.user_ns_hidden.pop(f"_{count}", None)
    shell.history_manager.output_hist_reprs.pop(count, None)
    getattr(shell.history_manager, "outputs", {}).pop(count, None)


def _forget_execution(shell: Any, count: int) -> None:
    history = shell.history_manager
    # An empty slot stays, since `In[n]` counts from the start.
    for inputs in (history.input_hist_raw, history.input_hist_parsed):
        if count < len(inputs):
            inputs[count] = ""
    source = shell.user_ns_hidden.pop(f"_i{count}", None)
    if shell.user_ns.get(f"_i{count}") is source:
        shell.user_ns.pop(f"_i{count}", None)
    getattr(history, "exceptions", {}).pop(count, None)
    if count not in history.output_hist:
        forget_result(shell, count)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
