"""What using a value or a piece of code may bring into play, beyond the value itself."""

from __future__ import annotations

import dis
from dataclasses import dataclass, field
from types import CodeType
from weakref import WeakKeyDictionary

LONGEST_STRING = 100_000


@dataclass
class Traits:
    #: The globals that its functions read and bind when they are called.
    uses: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)
    #: The names of the functions and attributes in its code.
    words: set[str] = field(default_factory=set)
    #: These may name files and variables, or be SQL.
    strings: set[str] = field(default_factory=set)
    #: The top-level names of the libraries, and the full names of the user's own modules, that it comes from.
    packages: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    #: Files that it may read later, as a lazy frame or a connection does.
    paths: set[str] = field(default_factory=set)
    #: Any of the constants below.
    kinds: set[str] = field(default_factory=set)

    def add(self, other: Traits) -> None:
        for name, items in vars(other).items():
            if items:
                getattr(self, name).update(items)


#: Two such values may differ though their digests are equal.
PARTIAL = "partial"
#: Using it may change it in a way that its digest does not show.
VOLATILE = "volatile"
DATABASE = "database"
#: A query that is evaluated when it is looked at.
LAZY = "lazy"
#: It talks to another process.
REMOTE = "remote"

_known: WeakKeyDictionary[CodeType, Traits] = WeakKeyDictionary()


def traits_of_code(code: CodeType) -> Traits:
    """Of this code and of the functions within it. The result is shared, so leave it as it is."""
    if (traits := _known.get(code)) is None:
        traits = _known[code] = traits_of_nested(code)
        traits.words.update(code.co_names)
        traits.strings.update(one for one in code.co_consts if type(one) is str and len(one) <= LONGEST_STRING)
        for instruction in dis.get_instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                traits.uses.add(instruction.argval)
            elif instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                traits.stores.add(instruction.argval)
            elif instruction.opname == "IMPORT_NAME":
                imported = instruction.argval
                traits.modules.add(imported)
                traits.packages.add(imported.partition(".")[0])
            elif instruction.opname == "IMPORT_FROM":
                traits.modules.add(f"{imported}.{instruction.argval}")
    return traits


def stored_first(code: CodeType) -> set[str]:
    """The names that code from a string binds before it reads them."""
    loaded, stored = set(), set()
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_NAME":
            loaded.add(instruction.argval)
        elif instruction.opname == "STORE_NAME" and instruction.argval not in loaded:
            stored.add(instruction.argval)
    return stored


def traits_of_nested(code: CodeType) -> Traits:
    traits = Traits()
    for constant in code.co_consts:
        if type(constant) is CodeType:
            traits.add(traits_of_code(constant))
    return traits
