"""Keeps engines' outputs on disk, so that none is paid for twice."""

import hashlib
import json
import logging
import os
import sqlite3
import sys
from collections.abc import Iterable
from pathlib import Path

from syscomb.errors import SyscombError

_log = logging.getLogger(__name__)

FILE_NAME = "outputs.sqlite"
_VERSION = 1
_as_json = json.JSONEncoder(sort_keys=True).encode


def default_folder() -> Path:
    """The user's cache folder. XDG says to ignore a relative path."""
    if (named := Path(os.environ.get("XDG_CACHE_HOME", ""))).is_absolute():
        return named / "syscomb"
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, since Path.home() raises for a user who has none
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local", "syscomb")
    return home / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "syscomb"


def cache_key(*parts: object) -> bytes:
    """Only this digest is stored of the settings and the source."""
    return hashlib.sha256(_as_json(parts).encode()).digest()


class OutputCache:
    """Processes may share a folder. Use an instance from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._has_failed = False
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)  # SQLite gives its journals the same mode
            self._database = sqlite3.connect(self._path, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise SyscombError(f"{self._path}: the cache has version {version}, after {_VERSION}; upgrade syscomb")
            self._database.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = {_VERSION};"
                "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, text TEXT NOT NULL) WITHOUT ROWID;"
            )
        except (OSError, sqlite3.Error) as error:
            raise SyscombError(f"{folder}: cannot serve as the cache ({error}); choose another folder") from None

    def get(self, key: bytes) -> str | None:
        try:
            row = self._database.execute("SELECT text FROM outputs WHERE key = ?", [key]).fetchone()
        except sqlite3.Error as error:
            self._warn(error)
            return None
        return row and row[0]

    def put(self, entries: Iterable[tuple[bytes, str]]) -> None:
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", entries)
        except sqlite3.Error as error:
            self._warn(error)

    def close(self) -> None:
        self._database.close()

    def _warn(self, error: sqlite3.Error) -> None:
        """A full disk must not cost the outputs that have just been paid for."""
        if not self._has_failed:
            _log.warning("%s: the cache fails (%s), so some outputs are not kept", self._path, error)
        self._has_failed = True
