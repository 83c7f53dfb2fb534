"""The C library, for the two calls that Python does not offer."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def libc_function(name: str) -> "Any":
    """A function that keeps the GIL while it runs, or None in a Python built without ctypes."""
    try:
        import ctypes

        return getattr(ctypes.PyDLL(None), name)
    except (ImportError, OSError, AttributeError):
        return None
