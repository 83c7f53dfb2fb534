"""`input()`, `getpass()` and the debugger's prompt, answered by the host."""

import builtins
import sys
from importlib import import_module
from typing import Any

from IPython.core.error import StdinNotImplementedError

from .import_hooks import when_imported
from .inbox import Inbox
from .outlet import Outlet

DEBUGGER = "IPython.core.debugger"


class Prompts:
    def __init__(self, inbox: Inbox, outlet: Outlet) -> None:
        self.allowed = False
        self._inbox = inbox
        self._outlet = outlet
        builtins.input = self.input
        when_imported("getpass", self._replace_getpass)
        when_imported(DEBUGGER, _replace_debugger)
        when_imported("pdb", lambda _: import_module(DEBUGGER))

    def input(self, prompt: object = "") -> str:
        """Read a line from whoever runs the notebook."""
        return self._ask("raw_input", prompt, password=False)

    def getpass(self, prompt: object = "Password: ", stream: object = None, **_: object) -> str:
        """Read a line from whoever runs the notebook, without showing it."""
        return self._ask("getpass", prompt, password=True)

    def _replace_getpass(self, module: Any) -> None:
        module.getpass = self.getpass

    def _ask(self, function: str, prompt: object, password: bool) -> str:
        # As Python's own does. An import that is done ahead must not go on without its answer.
        sys.audit("builtins.input", prompt)
        if not self.allowed or self._outlet.forked:
            # Word for word what ipykernel says, since notebooks store it.
            raise StdinNotImplementedError(f"{function} was called, but this frontend does not support input requests.")
        self._inbox.drop_answers()
        self._outlet.send("input_request", {"prompt": str(prompt), "password": password})
        answer = self._inbox.next_answer()
        # A front end sends Ctrl-D for the end of input.
        if answer is None or (value := str(answer["content"].get("value", ""))) == "\x04":
            raise EOFError
        return value


def _replace_debugger(module: Any) -> None:
    """ipykernel too puts IPython's in place of Python's, which answers an interrupt with another prompt."""
    stock_interaction = module.InterruptiblePdb.interaction

    def interaction(debugger: Any, *arguments: Any, **options: Any) -> None:
        stock_interaction(debugger, *arguments, **options)
        # That is all that IPython leaves of an interrupt. The cell would run on, and %debug would never stop again.
        if vars(debugger).pop("stop_here", None):
            raise KeyboardInterrupt

    module.InterruptiblePdb.interaction = interaction
    pdb: Any = sys.modules["pdb"]
    pdb.Pdb = module.Pdb = module.InterruptiblePdb
    pdb.set_trace = module.set_trace
