"""Where syscomb keeps what it can make again."""

import os
import sys
from pathlib import Path


def default_folder() -> Path:
    """The user's cache folder. XDG says to ignore a relative path."""
    if (named := Path(os.environ.get("XDG_CACHE_HOME", ""))).is_absolute():
        return named / "syscomb"
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, since Path.home() raises for a user who has none
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local", "syscomb")
    return home / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "syscomb"
