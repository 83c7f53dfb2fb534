"""Tells the frames of the user's own code from those of libraries."""

from __future__ import annotations

import os
from inspect import CO_OPTIMIZED
from types import FrameType

from .variables import current_shell

STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_users(frame: FrameType) -> bool:
    """A cell, or a module that is neither installed nor part of Python or of the kernel."""
    if frame.f_globals is current_shell().user_ns:
        return True
    path = frame.f_code.co_filename
    is_kernels = str(frame.f_globals.get("__name__")).startswith("notebench_kernel")
    is_library = path.startswith(STANDARD_LIBRARY) or not PACKAGE_FOLDERS.isdisjoint(path.split(os.sep))
    return os.path.isabs(path) and not is_kernels and not is_library


def is_function(frame: FrameType) -> bool:
    """The others are the bodies of cells, modules and classes."""
    return bool(frame.f_code.co_flags & CO_OPTIMIZED)
