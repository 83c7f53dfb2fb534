"""The kernel's environment, in which the host looks for secrets to mask."""

import os


def variables() -> dict[str, str]:
    return dict(os.environ)
