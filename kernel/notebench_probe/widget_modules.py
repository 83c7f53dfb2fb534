"""Finds the JavaScript that a widget's package has installed for Jupyter, as one AMD module."""

from __future__ import annotations

import base64
import mimetypes
import os
import re
import site
import sys
from pathlib import Path

#: How webpack refers to an image or font beside its bundle.
ASSET = re.compile(r"""(?<![\w$])[\w$]+\.p\s*\+\s*["']([\w./-]+\.(?:png|gif|jpe?g|svg|webp|woff2?|ttf))["']""")


def read(name: str) -> str | None:
    for folder in _data_folders():
        if path := _find(Path(folder, "nbextensions"), name):
            return _with_assets(path)
    return None


def _data_folders() -> list[str]:
    """The kernel's own environment comes first, since that code goes with its Python package."""
    prefixes = [sys.prefix, sys.base_prefix, site.getuserbase(), "/usr/local", "/usr"]
    named = os.environ.get("JUPYTER_PATH", "").split(os.pathsep)
    return [*filter(None, named), *(os.path.join(prefix, "share", "jupyter") for prefix in prefixes)]


def _find(extensions: Path, name: str) -> Path | None:
    """An extension maps the name to a file for RequireJS. Most often that is `index.js` in a folder of that name."""
    mapping = re.compile(rf"""(?<![\w/@-])["']?{re.escape(name)}["']?\s*:\s*["']nbextensions/([\w@./-]+)["']""")
    mapped = (mapping.search(one.read_text("utf-8", "replace")) for one in extensions.glob("*/extension.js"))
    for relative in [*(match[1] for match in mapped if match), f"{name}/index"]:
        path = extensions / f"{relative}.js"
        if ".." not in relative and not os.path.isabs(relative) and path.is_file():
            return path
    return None


def _with_assets(path: Path) -> str:
    """A widget's frame can fetch nothing, so files such as a map's markers go into the code."""

    def inline(match: re.Match[str]) -> str:
        asset = path.parent / match[1]
        if ".." in match[1] or not asset.is_file():
            return match[0]
        return f'"data:{mimetypes.guess_type(asset.name)[0]};base64,{base64.b64encode(asset.read_bytes()).decode()}"'

    return ASSET.sub(inline, path.read_text("utf-8", "replace"))
