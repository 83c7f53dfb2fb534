"""The magics that ipykernel adds to IPython's, so far as notebooks use them."""

import os
from typing import Any

from IPython.core.error import UsageError


def register_magics(shell: Any) -> None:
    def autosave(line: str) -> None:
        """Accepted for notebooks that call it. Every change is saved anyway."""
        try:
            seconds = int(line)
        except ValueError:
            raise UsageError(f"%autosave requires an integer, got {line!r}") from None
        print(f"Autosaving every {seconds} seconds" if seconds else "Autosave disabled")

    def clear(line: str) -> None:
        """Clear the cell's output."""
        shell.display_pub.clear_output()

    def edit(line: str) -> None:
        """Not available: a notebook has no terminal for an editor."""
        raise UsageError("%edit needs a terminal. Use %load to read a file and %%writefile to write one.")

    def less(line: str) -> None:
        """Show a file."""
        with open(os.path.expanduser(line), encoding="utf-8", errors="replace") as file:
            print(file.read(), end="")

    def man(line: str) -> None:
        """Show the manual page of a command."""
        shell.system(f"man {line} | col -b")

    for magic in (autosave, clear, edit, less, man):
        shell.register_magic_function(magic)
    shell.register_magic_function(less, magic_name="more")
    # IPython 8.0 cannot put off loading an extension.
    if hasattr(shell.magics_manager, "lazy_magics"):
        shell.magics_manager.lazy_magics["store"] = "IPython.extensions.storemagic"
    else:
        shell.extension_manager.load_extension("IPython.extensions.storemagic")
