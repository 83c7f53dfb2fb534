"""The user's IPython profile: its configuration and start-up files apply as they do under ipykernel."""

import os
import sys
from typing import Any

from IPython.core.profiledir import ProfileDir
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader


class Profile:
    def __init__(self, spare_folder: str) -> None:
        """`spare_folder` takes what IPython writes where the user's own folder is not writable."""
        self.ipython_folder = os.path.expanduser(os.environ.get("IPYTHONDIR") or os.path.join("~", ".ipython"))
        self._location = os.path.join(self.ipython_folder, "profile_default")
        try:
            self.directory = _writable_profile(self.ipython_folder)
        except OSError:
            self.ipython_folder = spare_folder
            self.directory = _writable_profile(spare_folder)
        self.config = Config()
        for name in ("ipython_config.py", "ipython_kernel_config.py"):
            if os.path.exists(path := os.path.join(self._location, name)):
                try:
                    self.config.merge(PyFileConfigLoader(path).load_config())
                except Exception as error:
                    print(f"Skipped {path}: {error!r}", file=sys.stderr)

    def run_startup(self, shell: Any) -> None:
        """What these steps print belongs to no cell. If one fails, the rest still run."""
        settings = {**self.config.get("InteractiveShellApp", {}), **self.config.get("IPKernelApp", {})}
        startup = os.path.join(self._location, "startup")
        names = sorted(os.listdir(startup)) if os.access(startup, os.R_OK) else []
        for extension in _as_list(settings.get("extensions")):
            shell.run_cell(f"%load_ext {extension}", silent=True)
        for path in (os.path.join(startup, name) for name in names):
            if path.endswith(".py"):
                shell.safe_execfile(path, shell.user_ns)
            elif path.endswith(".ipy"):
                shell.safe_execfile_ipy(path)
        for line in _as_list(settings.get("exec_lines")):
            shell.run_cell(line, silent=True)
        shell.user_ns_hidden.update(shell.user_ns)


def _writable_profile(ipython_folder: str) -> ProfileDir:
    location = os.path.join(ipython_folder, "profile_default")
    if not os.path.isabs(location):
        raise OSError(f"{location} would be made in the notebook's folder")
    os.makedirs(location, exist_ok=True)
    if not os.access(location, os.W_OK):
        raise PermissionError(location)
    return ProfileDir(location=location)


def _as_list(setting: Any) -> list[str]:
    # `c.X.extensions.append(...)` leaves a record of the call in place of a list.
    return list(setting.get_value([]) if hasattr(setting, "get_value") else setting or ())
