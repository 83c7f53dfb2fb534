"""The requests that ask about code or the kernel and run no cell. Each gives its reply's content."""

import sys
from typing import Any

from IPython.core import release

from .framing import Json
from .quick_import import restore_jedi

LANGUAGE_INFO = {
    "name": "python",
    "version": sys.version.split()[0],
    "mimetype": "text/x-python",
    "codemirror_mode": {"name": "ipython", "version": 3},
    "pygments_lexer": "ipython3",
    "nbconvert_exporter": "python",
    "file_extension": ".py",
}


def kernel_info(shell: Any, content: Json) -> Json:
    return {
        "protocol_version": "5.3",
        "implementation": "ipython",
        "implementation_version": release.version,
        "language_info": LANGUAGE_INFO,
        "banner": f"Python {sys.version}\nIPython {release.version}\n",
        "help_links": [],
    }


def complete(shell: Any, content: Json) -> Json:
    from IPython.core.completer import provisionalcompleter, rectify_completions

    code, cursor = _code_and_cursor(content)
    restore_jedi(shell.Completer)
    with provisionalcompleter():
        found = list(rectify_completions(code, shell.Completer.completions(code, cursor)))
    details = [{key: getattr(one, key) for key in ("start", "end", "text", "type", "signature")} for one in found]
    return {
        "matches": [one.text for one in found],
        "cursor_start": found[0].start if found else cursor,
        "cursor_end": found[0].end if found else cursor,
        "metadata": {"_jupyter_types_experimental": details},
    }


def inspect(shell: Any, content: Json) -> Json:
    from IPython.utils.tokenutil import token_at_cursor

    name = token_at_cursor(*_code_and_cursor(content))
    try:
        bundle = shell.object_inspect_mime(name, detail_level=content.get("detail_level", 0))
    except KeyError:
        return {"found": False, "data": {}, "metadata": {}}
    if not shell.enable_html_pager:
        bundle.pop("text/html", None)
    return {"found": True, "data": bundle, "metadata": {}}


def is_complete(shell: Any, content: Json) -> Json:
    status, indent = shell.input_transformer_manager.check_complete(content["code"])
    return {"status": status, "indent": " " * indent} if status == "incomplete" else {"status": status}


def evaluate(shell: Any, content: Json) -> Json:
    """A silent `execute_request` with no code asks only for its expressions."""
    return {"user_expressions": shell.user_expressions(content.get("user_expressions", {})), "payload": []}


def _code_and_cursor(content: Json) -> tuple[str, int]:
    code, cursor = content["code"], content.get("cursor_pos")
    return code, len(code) if cursor is None else cursor


HANDLERS = {
    "complete_request": complete,
    "execute_request": evaluate,
    "inspect_request": inspect,
    "is_complete_request": is_complete,
    "kernel_info_request": kernel_info,
}
