"""Remembers, in the user's cache, the targets that had nothing to do, so that the next run need not parse them."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from syscomb import __version__
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes, write_atomically
from syscomb.project.config import Config
from syscomb.project.lock import Lock
from syscomb.project.paths import Target
from syscomb.remote.cache_folder import default_folder

_WAIT_SECONDS = 2


def _state_file(config: Config, suffix: str) -> Path:
    return (
        default_folder() / "projects" / (hashlib.sha256(os.fsencode(config.path.resolve())).hexdigest()[:32] + suffix)
    )


@contextmanager
def exclusively(config: Config) -> Iterator[None]:
    """Two writers would each store a lock that lacks the other's work."""
    guard = FileLock(_state_file(config, ".writing"), timeout=_WAIT_SECONDS)
    try:
        guard.acquire()
    except Timeout:
        raise SyscombError("another syscomb is writing to this project; wait for it to end") from None
    except OSError:  # a user with no cache folder goes without
        pass
    try:
        yield
    finally:
        guard.release()


class Stamps:
    def __init__(self, config: Config) -> None:
        self._path, self._settings = _state_file(config, ".json"), config.settings.model_dump_json() + __version__
        self._stamps: dict[str, tuple[str, list[str]]] = {}
        with suppress(OSError, ValueError):
            self._stamps = json.loads(self._path.read_bytes())

    def outdated_if_settled(self, target: Target, lock: Lock) -> list[str] | None:
        """The ids of its outdated units, or None if it must be read."""
        stamp, outdated = self._stamps.get(target.name, ("", []))
        return outdated if stamp and target.path.is_file() and stamp == self._stamp(target, lock) else None

    def settle(self, target: Target, lock: Lock, source: bytes, written: bytes, outdated: list[str]) -> None:
        self._stamps[target.name] = self._digest(source, written, lock.section(target.name)), outdated

    def save(self) -> None:
        with suppress(OSError, SyscombError), write_atomically(self._path) as stream:  # only speed is at stake
            stream.write(json.dumps(self._stamps).encode())

    def _stamp(self, target: Target, lock: Lock) -> str:
        return self._digest(read_bytes(target.source), read_bytes(target.path), lock.section(target.name))

    def _digest(self, *parts: bytes) -> str:
        own = (hashlib.sha256(part).digest() for part in (self._settings.encode(), *parts))
        return hashlib.sha256(b"".join(own)).hexdigest()
