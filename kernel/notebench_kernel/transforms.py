"""Spares plain Python IPython's search for its own syntax, which takes a quarter of a short cell's run."""

import re
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

# Of magics, commands, help and pasted prompts.
MARKS = ("%", "!", "?", ">>>", "]:", "...:")
# IPython turns a line that starts so into a call, and empties one that has only spaces.
SPECIAL_LINE = re.compile(r"\n(?:[ \t]*[,;/]|[ \t]+(?:\n|$))")
PLAIN_START = re.compile(r"[^\s,;/]")


class Transforms(TransformerManager):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._stock_steps = self._steps()

    def transform_cell(self, cell: str) -> str:
        is_plain = PLAIN_START.match(cell) and not any(mark in cell for mark in MARKS)
        if not is_plain or SPECIAL_LINE.search(cell) or self._steps() != self._stock_steps:
            return super().transform_cell(cell)
        return cell if cell.endswith("\n") else cell + "\n"

    def _steps(self) -> list[Any]:
        """Extensions add their own."""
        return [*self.cleanup_transforms, *self.line_transforms, *self.token_transformers]
