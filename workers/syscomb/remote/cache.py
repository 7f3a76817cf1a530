"""Keeps engines' outputs on disk, so that none is paid for twice."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from time import time
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.remote.cache_folder import default_folder

_log = logging.getLogger(__name__)

FILE_NAME = "outputs.sqlite"
MAX_SHARED_BYTES = 256 * 2**20  # of the cache in the default folder
_VERSION = 2
_MOST_UNRECORDED_USES = 1000
_as_json = json.JSONEncoder(sort_keys=True).encode


def cache_key(*parts: object) -> bytes:
    """Only this digest is stored of the settings and the source."""
    return hashlib.sha256(_as_json(parts).encode()).digest()


class StoredOutput(NamedTuple):
    text: str
    is_checked: bool


class OutputCache:
    """Processes may share a folder. Use an instance from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.is_shared = folder == default_folder()  # by all of a user's projects
        self._path = folder / FILE_NAME
        self._has_failed = False
        self._used: list[bytes] = []
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._connect()
            except sqlite3.DatabaseError as error:
                if not self.is_shared or error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                    raise
                for file in folder.glob(f"{FILE_NAME}*"):
                    file.unlink()
                self._connect()
        except (OSError, sqlite3.Error) as error:
            raise SyscombError(f"{folder}: cannot serve as the cache ({error}); choose another folder") from None

    def get(self, key: bytes) -> StoredOutput | None:
        try:
            row = self._database.execute("SELECT text, checked FROM outputs WHERE key = ?", [key]).fetchone()
        except sqlite3.Error as error:
            self._warn(error)
            return None
        if row and self.is_shared:
            self._used.append(key)
            if len(self._used) >= _MOST_UNRECORDED_USES:
                self._record_uses()
        return row and StoredOutput(row[0], bool(row[1]))

    def put(self, entries: Iterable[tuple[bytes, str]], is_checked: bool = False) -> None:
        rows = [(*entry, time(), is_checked) for entry in entries]
        self._write("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?, ?)", rows)
        if self.is_shared:
            self._evict()

    def approve(self, entries: Iterable[tuple[bytes, str]]) -> None:
        self._write("UPDATE outputs SET checked = 1 WHERE key = ? AND text = ?", list(entries))

    def remove(self, keys: Iterable[bytes]) -> None:
        self._write("DELETE FROM outputs WHERE key = ?", [(key,) for key in keys])

    def close(self) -> None:
        self._record_uses()
        self._database.close()

    def _connect(self) -> None:
        self._path.touch(mode=0o600)  # SQLite gives its journals the same mode
        self._database = database = sqlite3.connect(self._path, check_same_thread=False)
        try:
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
            with database:
                database.execute("BEGIN IMMEDIATE")  # another process may be about to migrate it too
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > _VERSION:
                    raise SyscombError(f"{self._path}: has version {version}, after {_VERSION}; upgrade syscomb")
                if version < _VERSION:
                    database.execute(
                        "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, text TEXT NOT NULL) WITHOUT ROWID"
                    )
                    database.execute("ALTER TABLE outputs ADD COLUMN used REAL NOT NULL DEFAULT 0")  # Unix time
                    database.execute("ALTER TABLE outputs ADD COLUMN checked INTEGER NOT NULL DEFAULT 0")
                    database.execute(f"PRAGMA user_version = {_VERSION}")
        except BaseException:
            database.close()
            raise

    def _write(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        try:
            with self._database:
                self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            self._warn(error)

    def _record_uses(self) -> None:
        keys, self._used = self._used, []
        self._write("UPDATE outputs SET used = ? WHERE key = ?", [(time(), key) for key in keys])

    def _evict(self) -> None:
        """A quarter at a time, the least recently used, since giving the space back rewrites the file."""
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        oldest = "SELECT key FROM outputs ORDER BY used LIMIT (SELECT count(*) / 4 + 1 FROM outputs)"
        with suppress(sqlite3.Error):  # the next batch tries again
            while self._database.execute(size).fetchone()[0] > MAX_SHARED_BYTES:
                self._record_uses()
                with self._database:
                    self._database.execute(f"DELETE FROM outputs WHERE key IN ({oldest})")
                self._database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _warn(self, error: sqlite3.Error) -> None:
        """A full disk must not cost the outputs that have just been paid for."""
        if not self._has_failed:
            _log.warning("%s: the cache fails (%s), so some outputs are not kept", self._path, error)
        self._has_failed = True


def open_cache(folder: Path) -> OutputCache | None:
    """Nobody asked for the default cache, so a run goes on without it if need be."""
    try:
        return OutputCache(folder)
    except SyscombError as error:
        if folder != default_folder():
            raise
        _log.warning("outputs are not kept in this run: %s", error)
        return None
