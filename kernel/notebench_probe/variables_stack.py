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
    return not (
        is_kernels or path.startswith(("<", STANDARD_LIBRARY)) or PACKAGE_FOLDERS & set(path.split(os.sep))
    ) and (os.path.isabs(path))


def is_function(frame: FrameType) -> bool:
    """The others are the bodies of cells, modules and classes."""
    return bool(frame.f_code.co_flags & CO_OPTIMIZED)
