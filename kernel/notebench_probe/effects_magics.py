"""What IPython's magics and shell escapes do to names. One that is not known here may do anything."""

import ast
import re
from typing import Protocol

from .effects_nodes import ANYTHING, Node, plain


class Translator(Protocol):
    def code(self, source: str) -> Node: ...
    def function_of(self, source: str) -> Node: ...


RUN_THEIR_CODE = {"time", "timeit", "prun", "debug", "capture", "memit"}
LEAVE_NAMES_ALONE = re.compile(
    "aimport|alias|autoawait|autoreload|autosave|bash|cat|cd|clear|colors|conda|config|cp|dirs|env|file|gui|history|"
    "html|HTML|javascript|js|latex|less|ll|load_ext|ls|lsmagic|magic|mamba|markdown|matplotlib|micromamba|mkdir|more|"
    "mv|pdb|pdef|pdoc|perl|pfile|pinfo2?|pip|popd|pprint|precision|psearch|psource|pushd|pwd|pycat|python[23]?|"
    "quickref|reload_ext|rm|rmdir|ruby|script|set_env|sh|svg|SVG|sx|system|tb|uv|watermark|whos?|who_ls|writefile|xmode"
)
OPTIONS = re.compile(r"^(?:\s*(?:-[nrp]\s*\d+|-[lsTD]\s*\S+|--?[a-z][\w-]*)(?=\s|$))*\s*")
EXPANSION = re.compile(r"\$(\w+)|\{([^{}]+)\}")
CAPTURED_STREAM = re.compile(r"--(?:out|err|proc)[ =](\w+)")


def ipython_call(node: ast.Call, translator: Translator) -> list[Node] | None:
    """The effects of a call that IPython wrote in place of its own syntax, or None if this is another call."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython")), attr=method)):
            texts = [part.value for part in node.args if isinstance(part, ast.Constant) and isinstance(part.value, str)]
        case _:
            return None
    if not texts or len(texts) < len(node.args):
        return [ANYTHING]
    if method in ("system", "getoutput"):
        return _expansions(texts[0], translator)
    if method == "magic":
        texts = texts[0].lstrip("%").split(" ", 1)
    elif method not in ("run_line_magic", "run_cell_magic"):
        return [ANYTHING]
    name, line, body = [*texts, "", ""][:3]
    return _magic(name, line, body, translator)


def _magic(name: str, line: str, body: str, translator: Translator) -> list[Node]:
    if name == "pylab":
        return [translator.code("import numpy as np, matplotlib.pyplot as plt\nfrom pylab import *")]
    if LEAVE_NAMES_ALONE.fullmatch(name):
        captured: list[Node] = [["bind", stream, None] for stream in CAPTURED_STREAM.findall(line)]
        return _expansions(line, translator) + captured
    if name not in RUN_THEIR_CODE:
        return [ANYTHING]
    line = OPTIONS.sub("", line)
    if name == "capture":
        return [translator.code(body), ["bind", line.strip(), ["new"]] if line.strip() else None]
    if name == "timeit":
        # It runs the code inside a function, so what that binds is not kept.
        return [["call", translator.function_of(f"{line}\n{body}"), False, []]]
    return [translator.code(body), translator.code(line)]


def _expansions(line: str, translator: Translator) -> list[Node]:
    return [plain(translator.code(f"({name or expression})")) for name, expression in EXPANSION.findall(line)]
